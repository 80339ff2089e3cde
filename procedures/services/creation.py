"""A refined workflow becomes a draft procedure."""

from django.db import transaction

from core.screen.events import MOVES
from core.screen.learning import Example, is_free_choice, learn_preconditions, learn_success, record_words
from core.screen.resolver import with_lookalikes
from core.teams.models import Membership
from core.teams.sites import site_for
from procedures.models import Procedure
from recorder.mining import wording
from recorder.models import Redaction, RefinedWorkflow
from recorder.services.refinement import actions_of


@transaction.atomic
def create_procedure(member: Membership, workflow: RefinedWorkflow) -> Procedure:
    """A workflow gives one procedure, so a double click makes no copy."""
    member.require_editor()
    workflow = RefinedWorkflow.objects.select_for_update().get(pk=workflow.pk)
    if existing := workflow.procedures.first():
        return existing
    is_redacted = Redaction.objects.filter(screenshot__events__recording=workflow.recording_id).exists()
    procedure = Procedure.objects.create(
        team=member.team, source=workflow, author=member.user, is_redacted=is_redacted
    )
    draft = procedure.versions.create(team=member.team, title=workflow.name, description=workflow.description)

    actions = actions_of(workflow.recording)
    refined = list(workflow.steps.select_related("example__screenshot"))
    values: list[str] = []
    for source, following in zip(refined, [*refined[1:], None], strict=True):
        action = actions[source.example]
        event, free = action.event, is_free_choice(action.event)
        values = [*values, *record_words(event)]
        next_target = following.example.event.target if following else None
        lines = source.example.screenshot.lines if source.example.screenshot else None
        drawn = None if lines is None else [line.text for line in lines]
        example = Example(event, action.before, action.after, next_target, values, drawn)
        url = (action.after.url if event.type in MOVES and action.after else event.url) or ""
        step = draft.steps.create(
            team=member.team,
            position=source.position,
            action=event.type,
            instruction=wording.instruction(event, action.before) if free else source.action,
            example=(event.value or "") if free else "",
            value="" if free else (event.value or ""),
            site=site_for(member.team, url),
            url=url,
            target=with_lookalikes(event.target, action.before).as_json() if event.target else None,
            destination=event.destination.as_json() if event.destination else None,
            preconditions=[each.as_json() for each in learn_preconditions(example)],
            success_conditions=[each.as_json() for each in learn_success(example)],
            screenshot_id=source.example.screenshot_id,
        )
        procedure.site = procedure.site or step.site
    procedure.draft = draft
    procedure.save()
    return procedure
