"""Undoing of editors' corrections to what mining found."""

from typing import Any
from uuid import UUID

from core.errors import Conflict
from core.messages import say
from recorder.models import Correction, RawWorkflow, Recording, RefinedWorkflow
from recorder.services import corrections, workflows
from recorder.services.limited_sources import require_editor_of
from teams.models import Membership

OUTDATED = say("This has been changed again since. Undo the later corrections first.")


def undo(member: Membership, correction: Correction) -> None:
    before = correction.before
    with corrections.correcting(member, correction.recording) as changed:
        if not Correction.objects.filter(pk=correction.pk).delete()[0]:
            raise Conflict(say("This has been undone already."))
        if correction.kind in (Correction.Kind.SEPARATE, Correction.Kind.RENAME):
            own = before["workflow"]["id"] if correction.kind == Correction.Kind.RENAME else before["new"]
            require_editor_of(member, *RefinedWorkflow.objects.filter(pk=own))
        if correction.recording:
            changed += _undo_recut(correction.recording, before)
        elif correction.kind == Correction.Kind.MERGE:
            corrections.undo_merge(member, _find(before["workflow"]), UUID(before["other"]))
        elif correction.kind == Correction.Kind.SEPARATE:
            changed.append(_undo_separation(before))
        elif not RefinedWorkflow.objects.filter(pk=before["workflow"].pop("id"), name=before["name"]).update(
            **before["workflow"]
        ):
            raise Conflict(OUTDATED)


def _undo_recut(recording: Recording, before: dict[str, Any]) -> list[RefinedWorkflow]:
    if recording.deleted_at or recording.raw_workflows.filter(pk__in=before["new"]).count() < len(
        before["new"]
    ):
        raise Conflict(OUTDATED)
    taken = {at for raw in recording.raw_workflows.exclude(pk__in=before["new"]) for at in raw.places}
    if any(taken.intersection(each["places"]) for each in before["old"]):
        raise Conflict(OUTDATED)
    changed = corrections.remove_raws(recording, before["new"])
    raws = corrections.create_raws(recording, [(UUID(each["id"]), each["places"]) for each in before["old"]])
    for raw, was in zip(raws, before["old"], strict=True):
        # A workflow that had no other occurrence has gone with the correction.
        fields = dict(was["workflow"], team_id=recording.team_id)
        workflow, _ = RefinedWorkflow.objects.get_or_create(pk=fields.pop("id"), defaults=fields)
        if workflow.merged_into_id:
            raise Conflict(OUTDATED)
        raw.is_corrected = was["is_corrected"]
        workflows.attach([raw], workflow)
        changed.append(workflow)
    if before["override"]:
        corrections.set_override(recording.team_id, before["override"][0], is_a_cut=before["override"][1])
    return changed


def _undo_separation(before: dict[str, Any]) -> RefinedWorkflow:
    """Move the occurrences back, with those that have joined them since."""
    workflow, new = _find(before["workflow"]), _find(before["new"])
    if new.absorbed.exists():
        raise Conflict(OUTDATED)
    raws = list(new.sources.order_by("started_at"))
    new.procedures.update(source=workflow)
    workflows.withdraw(workflow.team_id, RawWorkflow.objects.filter(pk__in=[each.pk for each in raws]))
    for raw in raws:
        raw.is_corrected = before["raws"].get(str(raw.pk), raw.is_corrected)
    workflows.attach(raws, workflow)
    return workflow


def _find(pk: str) -> RefinedWorkflow:
    if (found := RefinedWorkflow.objects.filter(pk=pk, merged_into=None).first()) is None:
        raise Conflict(OUTDATED)
    return found
