"""Refinement: from a finished recording to the workflows in it."""

from collections.abc import Callable, Sequence
from uuid import UUID

from django.db import transaction
from django.db.models import F
from django.utils import timezone

from core import limits
from infra.jobs.models import Queue
from infra.jobs.services import JobKind, keep_lease, wait_until
from infra.llm import gateway
from recorder import prompts
from recorder.mining.segments import segment
from recorder.models import BoundaryOverride, RawWorkflow, Recording, RefinedStep, RefinedWorkflow
from recorder.services import videos, workflows
from recorder.services.anchors import anchor_event
from recorder.services.descriptions import reworded
from recorder.services.duplicate_events import merge_echoes
from recorder.services.limited_sources import require_editor_of
from recorder.services.merging import refresh_steps
from recorder.services.occurrences import build_raw_workflow, load_with_screens, team_screen_index, to_actions
from teams.models import Membership

REFINE = JobKind("recorder.refine", Queue.MINING)
REFINE_AGAIN = JobKind("recorder.refine_workflow", Queue.MODEL)
# The number of workflows in one prompt. A small model's answer has no room for more.
WORDED_AT_ONCE = 10


def refine(recording_id: UUID, *, use_model: bool = True) -> None:
    """Mine a stopped recording. If two calls overlap, the first to finish wins."""
    waiting = Recording.objects.filter(pk=recording_id, status=Recording.Status.REFINING)
    if (recording := waiting.first()) is None:
        return

    def report_progress(start: int, end: int, done: int, total: int) -> None:
        waiting.update(progress=start + (end - start) * done // total)
        keep_lease()

    merge_echoes(recording)
    # Unless in a hurry, add the OCR anchors first, so that the steps' wording can use them.
    unread = list(recording.events.filter(summary="").values_list("pk", flat=True)) if use_model else []
    for done, event_id in enumerate(unread, 1):
        anchor_event(event_id)
        report_progress(0, 20, done, len(unread))
    for clip_id in recording.clips.values_list("pk", flat=True) if use_model else []:
        videos.read_clip(clip_id, keep_lease)
    _create_raw_workflows(recording)
    found = recording.workflows
    use_model = use_model and gateway.is_configured()
    if found and use_model and recording.stopped_at:
        left = limits.SUMMARY_GRACE_SECONDS - (timezone.now() - recording.stopped_at).total_seconds()
        wait_until(lambda: not recording.events.filter(summary="").exists(), left)
    for done, workflow in enumerate(found):
        report_progress(40, 80, done, len(found))
        refresh_steps(workflow.pk)
    for done in range(0, len(found) if use_model else 0, WORDED_AT_ONCE):
        report_progress(80, 100, done, len(found))
        _reword(found[done : done + WORDED_AT_ONCE], waiting.exists)
    waiting.update(status=Recording.Status.FINALIZED, progress=100)


@transaction.atomic
def refine_again(member: Membership, workflow: RefinedWorkflow) -> None:
    """Queue a new merge and wording, as after a model has been set up. A name given by an editor stays."""
    require_editor_of(member, workflow)
    RefinedWorkflow.objects.filter(pk=workflow.pk).update(revision=F("revision") + 1, worded_by_model=False)
    workflow.steps.update(example=None)
    REFINE_AGAIN.enqueue(workflow)


def refine_workflow(workflow_id: UUID) -> None:
    refresh_steps(workflow_id)
    if gateway.is_configured() and (found := list(RefinedWorkflow.objects.filter(pk=workflow_id))):
        _reword(found, lambda: True)


def _create_raw_workflows(recording: Recording) -> None:
    """Segment the recording. This happens only once, so that an editor's corrections stand."""
    if recording.raw_workflows.exists():
        return
    rows = load_with_screens(recording.events.all())
    overrides = dict(BoundaryOverride.objects.filter(team=recording.team_id).values_list("seam", "is_a_cut"))
    with team_screen_index(recording.team_id) as index:
        segments = segment(to_actions(rows, index), overrides)
        screens = [*(row.screen_before for row in rows), None]
        raws = [
            build_raw_workflow(recording, places, [rows[at] for at in places], index, screens[places[-1] + 1])
            for places, _ in segments
        ]
    with transaction.atomic():
        workflows.lock(recording.team_id)
        if Recording.objects.filter(pk=recording.pk, raw_workflows=None, deleted_at=None).exists():
            RawWorkflow.objects.bulk_create(raws)
            RawWorkflow.events.through.objects.bulk_create(
                RawWorkflow.events.through(rawworkflow=raw, recordedevent=rows[at])
                for raw in raws
                for at in raw.places
            )
            workflows.assign(recording.team_id, raws, [each.task for each in segments])


def _reword(found: Sequence[RefinedWorkflow], is_wanted: Callable[[], bool]) -> None:
    """Have the model reword the workflows. It cannot add, remove or reorder steps."""
    current = RefinedWorkflow.objects.filter(pk__in=[each.pk for each in found])
    kept = RefinedStep.objects.exclude(role="variant").exclude(example=None).select_related("example")
    steps = {each: list(kept.filter(workflow=each)) for each in current}
    if not (steps and is_wanted()):
        return
    plain = [
        prompts.WordedWorkflow(
            number=number,
            name=workflow.name[:120],
            description=workflow.description,
            steps=[prompts.WordedStep(number=n, action=step.action) for n, step in enumerate(own, 1)],
        )
        for number, (workflow, own) in enumerate(steps.items(), 1)
    ]
    controls = [list(map(_control_label, own)) for own in steps.values()]
    worded = gateway.ask(found[0].team_id, prompts.word_workflows(prompts.Wording(workflows=plain), controls))
    if worded is None or not is_wanted():
        return
    with transaction.atomic():
        for (workflow, own), words in zip(steps.items(), worded.workflows, strict=True):
            # Name a workflow only once, so that a name that people know stays.
            unworded = current.filter(pk=workflow.pk, worded_by_model=False)
            unworded.filter(named_by_editor=False).update(name=" ".join(words.name.split()))
            unworded.update(
                description=reworded(workflow.description, words.description), worded_by_model=True
            )
            for step, new in zip(own, words.steps, strict=True):
                unchanged = RefinedStep.objects.filter(pk=step.pk, action=step.action)
                unchanged.update(action=reworded(step.action, new.action))


def _control_label(step: RefinedStep) -> str:
    target = step.example.event.target if step.example else None
    return target.label if target and not step.bound.record else ""
