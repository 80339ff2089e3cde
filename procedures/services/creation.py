"""A refined workflow becomes a draft procedure."""

from uuid import UUID

from django.db import transaction

from core.errors import Conflict
from core.screen.events import MOVES
from core.teams.models import Membership, Team
from core.teams.sites import site_for
from procedures.models import Procedure, Step, Version
from procedures.services import drafts, search
from recorder.mining.merging import MergedStep
from recorder.models import Redaction, RefinedWorkflow
from recorder.services.merging import Merged, bring_up_to_date, merged_steps


def create_procedure(member: Membership, workflow: RefinedWorkflow) -> Procedure:
    """A workflow gives one procedure, so a double click makes no copy."""
    member.require_editor()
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
        _fill(procedure, procedure.draft, workflow, merged)
        search.enter(procedure)
    return procedure


def relearn(member: Membership, procedure: Procedure) -> None:
    """Gives its draft the workflow's present steps and checks. What editors have written is kept."""
    member.require_editor()
    if (workflow := procedure.source) is None:
        raise Conflict("The recordings that this procedure was made from have been deleted.")
    merged = _latest_steps(workflow)
    with drafts.changing(member, procedure, "learning from the recordings") as draft:
        old = {step.key: step for step in draft.steps.all()}
        draft.steps.filter(kind=Step.Kind.ACTION).delete()
        steps = _fill(procedure, draft, workflow, merged)
        for step in steps:
            if earlier := old.get(step.key):
                step.depends_on, step.on_answer = earlier.depends_on, earlier.on_answer
                step.heading, step.access = earlier.heading, earlier.access
                step.markup = earlier.markup if step.screenshot_id == earlier.screenshot_id else {}
                step.is_optional = step.is_optional or earlier.is_optional
                _keep_texts(step, earlier)
                step.instruction = (earlier if step.says_the_same_as(earlier) else step).instruction
        _put_back_written(steps, list(old.values()))
        kept = [
            "binding",
            "value",
            "example",
            "success_conditions",
            "heading",
            "access",
            "instruction",
            "markup",
            "is_optional",
            "depends_on",
            "on_answer",
        ]
        Step.objects.bulk_update(steps, ["position", *kept])


def _keep_texts(step: Step, earlier: Step) -> None:
    """No recording knows of composed texts, or of the values that an editor had noted for them."""
    old, learnt = earlier.bound, {each.slot.key for each in step.bound.reads}
    captures = [
        *step.bound.captures,
        *(each for each in old.captures if each.is_own and each.slot.key not in learnt),
    ]
    enters = old.enters if old.enters and old.enters.is_composed else step.bound.enters
    if enters != step.bound.enters:
        step.value, step.example, step.success_conditions = "", "", earlier.success_conditions
    step.bound = step.bound.but(enters=enters, captures=captures, quotes=old.quotes)
    step.binding = step.bound.as_json()


def _put_back_written(steps: list[Step], old: list[Step]) -> None:
    """Each after what it followed, and a question before all that depends on it."""
    at = 0
    for each in old:
        keys = [step.key for step in steps]
        if each.kind != Step.Kind.ACTION:
            at = min([at, *(index for index, step in enumerate(steps) if step.depends_on == each.key)])
            steps.insert(at, each)
            at += 1
        elif each.key in keys:
            at = max(at, keys.index(each.key) + 1)
    for position, step in enumerate(steps):
        step.position = position


def _latest_steps(workflow: RefinedWorkflow) -> list[Merged]:
    bring_up_to_date(workflow.pk)
    workflow.refresh_from_db()
    if not (merged := merged_steps(workflow)):
        raise Conflict("The recordings of this workflow have been deleted.")
    return merged


def _fill(
    procedure: Procedure, draft: Version, workflow: RefinedWorkflow, merged: list[Merged]
) -> list[Step]:
    words = dict(workflow.steps.values_list("pk", "action"))
    steps = [step_from(draft.team, each) for each in merged]
    for position, step in enumerate(steps):
        step.version, step.position = draft, position
        step.instruction = words.get(step.key) or step.instruction
    redactions = Redaction.objects.filter(screenshot__events__recording__raw_workflows__workflow=workflow)
    procedure.is_redacted = procedure.is_redacted or redactions.exists()
    procedure.site = procedure.site or next((step.site for step in steps if step.site), None)
    procedure.source_revision = workflow.revision
    procedure.save()
    return Step.objects.bulk_create(steps)


def step_from(team: Team, source: Merged) -> Step:
    step = learnt_step(team, source.step)
    step.screenshot_id = source.example.screenshot_id
    return step


def learnt_step(team: Team, step: MergedStep[str]) -> Step:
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
        site=site_for(team, url),
        url=url,
        target=step.target.as_json() if step.target else None,
        destination=event.destination.as_json() if event.destination else None,
        preconditions=[each.as_json() for each in step.preconditions],
        success_conditions=[each.as_json() for each in step.success],
        effects=step.effects.as_json(),
    )
