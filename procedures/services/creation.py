"""Creation and updating of a draft procedure from a refined workflow."""

from uuid import UUID

from django.db import transaction

from core.errors import Conflict, NotFound
from core.messages import say
from core.screen.events import MOVES
from core.screen.urls import origin_of
from infra.languages import accepted_language
from procedures.folder_limits import require_editor_of
from procedures.models import Procedure, Step, Version
from procedures.services import drafts, relearning, search
from procedures.services.editing import require_text
from recorder.mining.merging import MergedStep
from recorder.mining.wording import app_name
from recorder.models import RecordedEvent, Redaction, RefinedWorkflow
from recorder.services.merging import Merged, merge_occurrences, refresh_steps
from teams.models import Membership, Team
from teams.services.sites import get_or_create_site


def create_procedure(member: Membership, workflow: RefinedWorkflow) -> Procedure:
    """Create a draft from a workflow, or return its existing procedure, so a double click is harmless."""
    member.require_editor()
    if workflow.procedures.hidden_from(member).exists():
        raise NotFound(say("There is no workflow with this id."), field="workflow")
    if existing := workflow.procedures.filter(deleted_at=None).first():
        return existing
    merged = _latest_steps(workflow)
    with transaction.atomic():
        workflow = RefinedWorkflow.objects.select_for_update().get(pk=workflow.pk)
        if existing := workflow.procedures.filter(deleted_at=None).first():
            return existing
        procedure = Procedure.objects.create(team=member.team, source=workflow, owner=member.user)
        procedure.draft = procedure.versions.create(
            team=member.team, title=workflow.name, description=workflow.description
        )
        procedure.draft.authors.add(member.user)
        steps = Step.objects.bulk_create(_build_steps(procedure.draft, workflow, merged))
        # Its title and its labels are the app's words.
        spoken = (each.parsed_target.language or "" for each in steps if each.parsed_target)
        procedure.language = accepted_language(next(spoken, "")) or procedure.language
        _record_source(procedure, workflow, steps)
        search.reindex(procedure)
    return procedure


@transaction.atomic
def create_empty(member: Membership, title: str) -> Procedure:
    """Create a draft with no steps, to be written by hand."""
    member.require_editor()
    title = require_text(" ".join(title.split()), "title", 200)
    procedure = Procedure.objects.create(team=member.team, owner=member.user)
    procedure.draft = procedure.versions.create(team=member.team, title=title)
    procedure.draft.authors.add(member.user)
    procedure.save()
    search.reindex(procedure)
    return procedure


def relearn(member: Membership, procedure: Procedure) -> None:
    """Update the draft with the workflow's current steps and conditions, keeping editors' changes."""
    require_editor_of(member, procedure)
    if (workflow := procedure.source) is None:
        raise Conflict(say("The recordings that this procedure was made from have been deleted."))
    merged = _latest_steps(workflow)
    with drafts.locked_update(member, procedure, say("learning from the recordings")) as draft:
        learnt, present = _build_steps(draft, workflow, merged), list(draft.steps.all())
        known = procedure.learnt or _infer_digests(procedure, workflow)
        relearning.restore_keys(learnt, known)
        drafts.set_steps(draft, relearning.combine_steps(present, learnt, known))
        procedure.learnt = known
        _record_source(procedure, workflow, learnt)


def _infer_digests(procedure: Procedure, workflow: RefinedWorkflow) -> relearning.Learnt:
    """Make up the digests that 0.1.0 did not store. Each step that it may have had counts as edited."""
    older = workflow.steps.filter(created_at__lt=procedure.created_at).values_list("pk", flat=True)
    steps = Step.objects.filter(version__procedure=procedure, kind=Step.Kind.ACTION)
    identities = {str(each.key): [relearning.identity_digest(each)] for each in steps}
    return {str(each): [] for each in older} | identities


def _latest_steps(workflow: RefinedWorkflow) -> list[Merged]:
    refresh_steps(workflow.pk)
    workflow.refresh_from_db()
    if not (merged := merge_occurrences(workflow)):
        raise Conflict(say("The recordings of this workflow have been deleted."))
    return merged


def _build_steps(draft: Version, workflow: RefinedWorkflow, merged: list[Merged]) -> list[Step]:
    words = dict(workflow.steps.values_list("pk", "action"))
    screens = [each.step.example.before for each in merged]
    for origin in dict.fromkeys(origin_of(each.url) for each in screens):
        get_or_create_site(draft.team, origin, app_name([s for s in screens if origin_of(s.url) == origin]))
    steps = [build_recorded_step(draft.team, each) for each in merged]
    for position, step in enumerate(steps):
        step.version, step.position = draft, position
        step.instruction = words.get(step.key) or step.instruction
    steps[-1].result_screenshot_id = _screenshot_after(merged[-1].example)
    return steps


def _screenshot_after(row: RecordedEvent) -> UUID | None:
    """Return the screenshot of what an event led to: the recording's last, or the next event's own."""
    if row.result_screenshot_id or row.screen_after_id is None:
        return row.result_screenshot_id
    following = RecordedEvent.objects.filter(recording=row.recording_id, screen_before=row.screen_after_id)
    return following.exclude(pk=row.pk).values_list("screenshot", flat=True).first()


def _record_source(procedure: Procedure, workflow: RefinedWorkflow, steps: list[Step]) -> None:
    redactions = Redaction.objects.filter(screenshot__events__recording__raw_workflows__workflow=workflow)
    procedure.is_redacted = procedure.is_redacted or redactions.exists()
    procedure.site = procedure.site or next((step.site for step in steps if step.site), None)
    procedure.source_revision = workflow.revision
    procedure.learnt = relearning.add_digests(steps, procedure.learnt)
    procedure.save()


def build_recorded_step(team: Team, source: Merged) -> Step:
    step = build_step(team, source.step)
    step.screenshot_id = source.example.screenshot_id
    return step


def build_step(team: Team, step: MergedStep[str]) -> Step:
    example, event = step.example, step.example.event
    url = (example.after.url if event.type in MOVES and example.after else event.url) or ""
    return Step(
        team=team,
        key=UUID(step.step),
        action=event.type,
        instruction=step.instruction,
        is_optional=step.role == "optional",
        binding=step.binding.as_json(),
        example=step.sample,
        value=step.value,
        option=event.option or "",
        site=get_or_create_site(team, url),
        url=url,
        target=step.target.as_json() if step.target else None,
        destination=event.destination.as_json() if event.destination else None,
        preconditions=[each.as_json() for each in step.preconditions],
        success_conditions=[each.as_json() for each in step.success],
        effects=step.effects.as_json(),
    )
