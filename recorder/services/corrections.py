"""Editors' corrections to where tasks begin and which are the same. Later mining follows them."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import takewhile
from typing import Any
from uuid import UUID, uuid4

from django.db import transaction

from core import limits
from core.errors import Conflict, Invalid
from core.messages import say
from recorder.mining.boundary_overrides import seam
from recorder.mining.moves import to_moves
from recorder.models import (
    BoundaryOverride,
    Correction,
    RawWorkflow,
    RecordedEvent,
    Recording,
    RefinedWorkflow,
)
from recorder.services import occurrences, workflows
from recorder.services.limited_sources import require_editor_of
from recorder.services.merging import refresh_steps
from teams.models import Membership

STALE_MESSAGE = say("Someone has changed this meanwhile. Reload the page.")
Kind = Correction.Kind


def split(member: Membership, event: RecordedEvent) -> None:
    """Split a raw workflow, so that a new one begins with this event."""
    with correcting(member, event.recording) as changed:
        raw, at = event.raw_workflows.first(), _index_of(event)
        if raw is None or raw.position == at:
            raise Conflict(say("This is not in the middle of a task."), field="event")
        first, second = (
            [each for each in raw.places if each < at],
            [each for each in raw.places if each >= at],
        )
        override = _store_override(event.recording, first[-1], at, is_a_cut=True)
        words = say("Split “{name}” in two.", name=raw.workflow)
        changed += _recut(event.recording, [raw], [first, second], words, override)


def join(member: Membership, event: RecordedEvent) -> None:
    """Join the raw workflow that begins with this event to the previous one, with all events in between."""
    with correcting(member, event.recording) as changed:
        second = event.raw_workflows.first()
        first = second and event.recording.raw_workflows.filter(position__lt=second.position).last()
        if first is None or second is None or second.position != _index_of(event):
            raise Conflict(say("This does not begin a task that follows another."), field="event")
        # Joining two occurrences of one task says nothing about its other occurrences, so store no override.
        is_a_cut = None if first.workflow_id == second.workflow_id else False
        last = max(each for each in first.places if each < second.position)
        override = _store_override(event.recording, last, second.position, is_a_cut=is_a_cut)
        places = sorted({*first.places, *_loose_from(event.recording, last + 1), *second.places})
        words = say("Joined “{second}” to “{first}”.", second=second.workflow, first=first.workflow)
        changed += _recut(event.recording, [first, second], [places], words, override)


def adopt(member: Membership, event: RecordedEvent) -> None:
    """Make a raw workflow of the events from this one up to the next raw workflow."""
    recording = event.recording
    with correcting(member, recording) as changed:
        if event.raw_workflows.exists():
            raise Conflict(say("This is in a task already."), field="event")
        changed += _recut(
            recording, [], [_loose_from(recording, _index_of(event))], say("Made a task of some actions.")
        )


def merge_workflows(member: Membership, workflow: RefinedWorkflow, other: RefinedWorkflow) -> None:
    """Move the occurrences and procedures of `other` into `workflow`."""
    if workflow == other:
        raise Invalid(say("Choose another workflow."), field="workflow")
    require_editor_of(member, workflow, other)
    with correcting(member) as changed:
        if RefinedWorkflow.objects.filter(pk__in=[workflow.pk, other.pk], merged_into=None).count() < 2:
            raise Conflict(STALE_MESSAGE)
        raws = list(other.sources.order_by("started_at"))
        moved = [str(each.pk) for each in (*raws, *other.procedures.all())]
        RefinedWorkflow.objects.filter(pk=other.pk).update(merged_into=workflow, moved=moved, profiles=[])
        other.procedures.update(source=workflow)
        _move(raws, workflow)
        changed.append(workflow)
        _note(
            member.team_id,
            Kind.MERGE,
            say("Merged “{other}” into “{name}”.", other=other, name=workflow),
            workflow=str(workflow.pk),
            other=str(other.pk),
        )


def undo_merge(member: Membership, workflow: RefinedWorkflow, other_id: UUID) -> RefinedWorkflow:
    """Restore a workflow that was merged into this one, with its name, occurrences and procedures."""
    require_editor_of(member, workflow)
    with correcting(member) as changed:
        if (other := workflow.absorbed.filter(pk=other_id).first()) is None:
            raise Conflict(say("No workflow with this id was merged into this one."), field="workflow")
        if not (raws := list(workflow.sources.filter(pk__in=other.moved).order_by("started_at"))):
            raise Conflict(say("None of its occurrences is in this workflow any more."), field="workflow")
        workflow.procedures.filter(pk__in=other.moved).update(source=other)
        workflow.absorbed.filter(pk=other_id).update(merged_into=None, moved=[])
        _move(raws, other)
        Correction.objects.filter(team=member.team_id, kind=Kind.MERGE, before__other=str(other_id)).delete()
        changed += [workflow, other]
    other.refresh_from_db()
    return other


def separate(member: Membership, workflow: RefinedWorkflow, raw_ids: Sequence[UUID]) -> RefinedWorkflow:
    """Move these occurrences into a new workflow, and return it."""
    require_editor_of(member, workflow)
    with correcting(member) as changed:
        raws = list(workflow.sources.filter(pk__in=raw_ids).order_by("started_at"))
        if not raws or len(raws) != len(set(raw_ids)):
            raise Conflict(say("These are not all occurrences of this workflow."), field="sources")
        if len(raws) == workflow.sources.count():
            raise Conflict(say("Leave at least one occurrence in this workflow."), field="sources")
        new = RefinedWorkflow.objects.create(team=member.team)
        was = {str(each.pk): each.is_corrected for each in raws}
        _note(
            member.team_id,
            Kind.SEPARATE,
            say("Separated one way of doing “{name}”.", name=workflow),
            workflow=str(workflow.pk),
            new=str(new.pk),
            raws=was,
        )
        _move(raws, new)
        changed += [workflow, new]
    new.refresh_from_db()
    return new


@transaction.atomic
def rename(member: Membership, workflow: RefinedWorkflow, name: str) -> None:
    require_editor_of(member, workflow)
    if not 0 < len(name := " ".join(name.split())) <= 200:
        raise Invalid(say("Write between 1 and 200 characters."), field="name")
    if name != workflow.name:
        _note(
            member.team_id,
            Kind.RENAME,
            say("Renamed “{old}” to “{new}”.", old=workflow, new=name),
            workflow=_describe(workflow),
            name=name,
        )
    workflow.name, workflow.named_by_editor = name, True
    workflow.save(update_fields=["name", "named_by_editor"])


@contextmanager
def correcting(member: Membership, recording: Recording | None = None) -> Iterator[list[RefinedWorkflow]]:
    """Lock the team's workflows. Those put in the yielded list are merged again, by a job if that fails."""
    require_editor_of(member, *filter(None, [recording]))
    if recording and recording.status != Recording.Status.FINALIZED:
        raise Conflict(say("Wait until the recording has been finalized."))
    changed: list[RefinedWorkflow] = []
    with transaction.atomic():
        workflows.lock(member.team_id)
        yield changed
        for workflow in changed:
            workflows.MERGE.enqueue(workflow)
    for workflow in changed:
        refresh_steps(workflow.pk)


def _move(raws: list[RawWorkflow], workflow: RefinedWorkflow) -> None:
    workflows.withdraw(workflow.team_id, RawWorkflow.objects.filter(pk__in=[each.pk for each in raws]))
    for raw in raws:
        raw.is_corrected = True
    workflows.attach(raws, workflow)


def _recut(
    recording: Recording,
    old: list[RawWorkflow],
    stretches: list[list[int]],
    words: str,
    override: object = None,
) -> list[RefinedWorkflow]:
    before = [
        {
            "id": str(each.pk),
            "places": each.places,
            "is_corrected": each.is_corrected,
            "workflow": each.workflow and _describe(each.workflow),
        }
        for each in old
    ]
    changed = remove_raws(recording, [each.pk for each in old])
    raws = create_raws(recording, [(uuid4(), each) for each in stretches])
    unlike = [occurrences.read_profile(each.profile) for each in old]
    for raw in raws:
        raw.is_corrected = True
        changed += workflows.assign(recording.team_id, [raw], [0], unlike)
    _note(
        recording.team_id,
        Kind.RECUT,
        words,
        recording,
        old=before,
        new=[str(each.pk) for each in raws],
        override=override,
    )
    return changed


def remove_raws(recording: Recording, ids: Sequence[UUID]) -> list[RefinedWorkflow]:
    removed = recording.raw_workflows.filter(pk__in=ids)
    changed = workflows.withdraw(recording.team_id, removed)
    removed.delete()
    return changed


def create_raws(recording: Recording, stretches: Sequence[tuple[UUID, list[int]]]) -> list[RawWorkflow]:
    raws = []
    with occurrences.team_screen_index(recording.team_id) as index:
        for pk, places in stretches:
            loaded = occurrences.load_with_screens(recording.events.all()[places[0] : places[-1] + 2])
            rows, following = [loaded[at - places[0]] for at in places], loaded[places[-1] - places[0] + 1 :]
            raw = occurrences.build_raw_workflow(
                recording, places, rows, index, following[0].screen_before if following else None
            )
            raw.pk = pk
            raw.save()
            raw.events.set(rows)
            raws.append(raw)
    return raws


def _loose_from(recording: Recording, start: int) -> list[int]:
    """Return the places from `start` up to the next event that is in a task."""
    taken = {at for raw in recording.raw_workflows.defer("profile", "path") for at in raw.places}
    return list(takewhile(lambda at: at not in taken, range(start, recording.events.count())))


def _store_override(
    recording: Recording, last: int, first: int, *, is_a_cut: bool | None
) -> tuple[str, bool | None]:
    """Store what later recordings do between these two steps. Return the seam, and what they did so far."""
    rows = [occurrences.load_with_screens(recording.events.all()[at : at + 1])[0] for at in (last, first)]
    with occurrences.team_screen_index(recording.team_id) as index:
        own = seam(*to_moves(occurrences.to_actions(rows, index)))
    return own, set_override(recording.team_id, own, is_a_cut=is_a_cut)


def set_override(team_id: UUID, own: str, *, is_a_cut: bool | None) -> bool | None:
    stored = BoundaryOverride.objects.filter(team=team_id, seam=own)
    was = stored.values_list("is_a_cut", flat=True).first()
    stored.delete()
    if is_a_cut is not None:
        BoundaryOverride.objects.create(team_id=team_id, seam=own, is_a_cut=is_a_cut)
    return was


def _note(team_id: UUID, kind: str, words: str, recording: Recording | None = None, **before: Any) -> None:
    """Keep what it takes to undo a correction, and forget the oldest ones."""
    Correction.objects.create(team_id=team_id, kind=kind, words=words, recording=recording, before=before)
    old = Correction.objects.filter(team=team_id).values_list("pk", flat=True)[limits.CORRECTIONS_KEPT :]
    Correction.objects.filter(pk__in=list(old)).delete()


def _describe(workflow: RefinedWorkflow) -> dict[str, object]:
    return {"id": str(workflow.pk), "name": workflow.name, "named_by_editor": workflow.named_by_editor}


def _index_of(event: RecordedEvent) -> int:
    return list(event.recording.events.values_list("pk", flat=True)).index(event.pk)
