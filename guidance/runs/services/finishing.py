"""What follows a run's end: steps learn from it, assignments are completed, and webhooks are told."""

from guidance.runs.models import Execution
from guidance.runs.services import compose_steps, effects, labels, new_pictures, results
from procedures.models import Assignment
from procedures.services import sharing
from procedures.services.publishing import webhook_payload
from teams.notifications.models import Event
from teams.notifications.services import webhooks


def finish(execution: Execution) -> None:
    new_pictures.finish(execution)
    if execution.is_verified:
        effects.store_observed_effects(execution)
        labels.store_translated_labels(execution)
    if not (execution.version.is_trial or execution.is_a_check):
        _announce(execution)


def _announce(execution: Execution) -> None:
    state, version = execution.state, execution.version
    if state.status == "completed" and "skipped" not in state.outcomes and not execution.is_headless:
        sharing.complete(version, execution.user_id, Assignment.Way.RUN)
    if not webhooks.is_subscribed(execution.team_id, Event.FINISHED):
        return
    facts: dict[str, object] = {
        "execution": str(execution.pk),
        "user": execution.user.email,
        "status": state.status,
        "is_verified": state.is_verified,
        "outcomes": state.outcomes,
        "writes": [each.as_json() for each in effects.writes_of(state)],
        "vars": compose_steps.variables_of(execution),
        "outcome": results.outcome_of(execution),
        "result": results.stated_result(execution),
    }
    webhooks.queue_event(Event.FINISHED, version.procedure, webhook_payload(version) | facts)
