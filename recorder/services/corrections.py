"""Editors' corrections to where tasks begin and which are the same. Later mining follows them."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from uuid import UUID

from django.db import transaction

from core.errors import Conflict, Invalid
from recorder.mining.boundary_overrides import seam
from recorder.mining.moves import to_moves
from recorder.models import BoundaryOverride, RawWorkflow, RecordedEvent, Recording, RefinedWorkflow
from recorder.services import occurrences, workflows
from recorder.services.merging import refresh_steps
from teams.models import Membership

STALE_MESSAGE = "Someone has changed this meanwhile. Reload the page."


def split(member: Membership, event: RecordedEvent) -> None:
    """Split a raw workflow, so that a new one begins with this event."""
    with _correcting(member, event.recording) as changed:
        raw, at = event.raw_workflows.first(), _index_of(event)
        if raw is None or raw.position == at:
            raise Conflict("This is not in the middle of a task.", field="event")
        changed += _recut(event.recording, [raw], [range(raw.position, at), range(at, raw.places.stop)])
        _store_override(event.recording, at - 1, at, is_a_cut=True)


def join(member: Membership, event: RecordedEvent) -> None:
    """Join the raw workflow that begins with this event to the previous one, with all events in between."""
    with _correcting(member, event.recording) as changed:
        second = event.raw_workflows.first()
        first = second and event.recording.raw_workflows.filter(position__lt=second.position).last()
        if first is None or second is None or second.position != _index_of(event):
            raise Conflict("This does not begin a task that follows another.", field="event")
        # Joining two occurrences of one task says nothing about its other occurrences, so store no override.
        is_a_cut = None if first.workflow_id == second.workflow_id else False
        _store_override(event.recording, first.places[-1], second.position, is_a_cut=is_a_cut)
        changed += _recut(event.recording, [first, second], [range(first.position, second.places.stop)])


def adopt(member: Membership, event: RecordedEvent) -> None:
    """Make a raw workflow of the events from this one up to the next raw workflow."""
    recording = event.recording
    with _correcting(member, recording) as changed:
        if event.raw_workflows.exists():
            raise Conflict("This is in a task already.", field="event")
        start = _index_of(event)
        following = recording.raw_workflows.filter(position__gt=start).first()
        stop = following.position if following else recording.events.count()
        changed += _recut(recording, [], [range(start, stop)])


def merge_workflows(member: Membership, workflow: RefinedWorkflow, other: RefinedWorkflow) -> None:
    """Move the occurrences and procedures of `other` into `workflow`."""
    if workflow == other:
        raise Invalid("Choose another workflow.", field="workflow")
    with _correcting(member) as changed:
        if RefinedWorkflow.objects.filter(pk__in=[workflow.pk, other.pk], merged_into=None).count() < 2:
            raise Conflict(STALE_MESSAGE)
        raws = list(other.sources.order_by("started_at"))
        moved = [str(each.pk) for each in (*raws, *other.procedures.all())]
        RefinedWorkflow.objects.filter(pk=other.pk).update(merged_into=workflow, moved=moved, profiles=[])
        other.procedures.update(source=workflow)
        _move(raws, workflow)
        changed.append(workflow)


def undo_merge(member: Membership, workflow: RefinedWorkflow, other_id: UUID) -> RefinedWorkflow:
    """Restore a workflow that was merged into this one, with its name, occurrences and procedures."""
    with _correcting(member) as changed:
        if (other := workflow.absorbed.filter(pk=other_id).first()) is None:
            raise Conflict("No workflow with this id was merged into this one.", field="workflow")
        if not (raws := list(workflow.sources.filter(pk__in=other.moved).order_by("started_at"))):
            raise Conflict("None of its occurrences is in this workflow any more.", field="workflow")
        workflow.procedures.filter(pk__in=other.moved).update(source=other)
        workflow.absorbed.filter(pk=other_id).update(merged_into=None, moved=[])
        _move(raws, other)
        changed += [workflow, other]
    other.refresh_from_db()
    return other


def separate(member: Membership, workflow: RefinedWorkflow, raw_ids: Sequence[UUID]) -> RefinedWorkflow:
    """Move these occurrences into a new workflow, and return it."""
    with _correcting(member) as changed:
        raws = list(workflow.sources.filter(pk__in=raw_ids).order_by("started_at"))
        if not raws or len(raws) != len(set(raw_ids)):
            raise Conflict("These are not all occurrences of this workflow.", field="sources")
        if len(raws) == workflow.sources.count():
            raise Conflict("Leave at least one occurrence in this workflow.", field="sources")
        new = RefinedWorkflow.objects.create(team=member.team)
        _move(raws, new)
        changed += [workflow, new]
    new.refresh_from_db()
    return new


def rename(member: Membership, workflow: RefinedWorkflow, name: str) -> None:
    member.require_editor()
    if not 0 < len(name := " ".join(name.split())) <= 200:
        raise Invalid("Write between 1 and 200 characters.", field="name")
    workflow.name, workflow.named_by_editor = name, True
    workflow.save(update_fields=["name", "named_by_editor"])


@contextmanager
def _correcting(member: Membership, recording: Recording | None = None) -> Iterator[list[RefinedWorkflow]]:
    """Lock the team's workflows. Those put in the yielded list are merged again, by a job if that fails."""
    member.require_editor()
    if recording and recording.status != Recording.Status.FINALIZED:
        raise Conflict("Wait until the recording has been finalized.")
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


def _recut(recording: Recording, old: list[RawWorkflow], stretches: list[range]) -> list[RefinedWorkflow]:
    replaced = RawWorkflow.objects.filter(pk__in=[each.pk for each in old])
    changed = workflows.withdraw(recording.team_id, replaced)
    replaced.delete()
    raws = []
    with occurrences.team_screen_index(recording.team_id) as index:
        for stretch in stretches:
            rows = occurrences.load_with_screens(recording.events.all()[stretch.start : stretch.stop + 1])
            ends_on = rows.pop().screen_before if len(rows) > len(stretch) else None
            raws.append(raw := occurrences.build_raw_workflow(recording, stretch.start, rows, index, ends_on))
            raw.save()
            raw.events.set(rows)
    unlike = [occurrences.read_profile(each.profile) for each in old]
    for raw in raws:
        raw.is_corrected = True
        changed += workflows.assign(recording.team_id, [raw], [0], unlike)
    return changed


def _store_override(recording: Recording, last: int, first: int, *, is_a_cut: bool | None) -> None:
    rows = [occurrences.load_with_screens(recording.events.all()[at : at + 1])[0] for at in (last, first)]
    with occurrences.team_screen_index(recording.team_id) as index:
        moves = to_moves(occurrences.to_actions(rows, index))
    BoundaryOverride.objects.filter(team=recording.team_id, seam=seam(*moves)).delete()
    if is_a_cut is not None:
        BoundaryOverride.objects.create(team_id=recording.team_id, seam=seam(*moves), is_a_cut=is_a_cut)


def _index_of(event: RecordedEvent) -> int:
    return list(event.recording.events.values_list("pk", flat=True)).index(event.pk)
