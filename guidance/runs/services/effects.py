"""Says which effects a client must report, and stores those that a verified run observed."""

from core.effects.recorded import generalise_effects
from core.protocol.autopilot import AwaitedEffects, WriteView
from guidance.engine.autopilot.dialogs import with_recorded_values
from guidance.engine.state import State
from guidance.engine.writes import cause_of_act, unanswered_cause
from guidance.runs.models import Execution
from guidance.runs.services.plans import plans_of
from procedures.models import Step

_ACT = cause_of_act("")


def cause_of(execution: Execution, client_id: str) -> str:
    """Return the engine's name for an action's or act's id, which for an act omits the run's id."""
    prefix = f"{execution.pk}."
    return _ACT + client_id.removeprefix(prefix) if client_id.startswith(prefix) else client_id


def awaited_effects(execution: Execution) -> AwaitedEffects | None:
    state = execution.state
    attempt, held = state.attempt, state.pilot and state.pilot.held
    if held and held.cause:
        return AwaitedEffects(cause=_client_id(execution, held.cause), may_write=True)
    if held:
        return None
    if not (attempt.answer and attempt.answer.is_pending):
        if (cause := unanswered_cause(state)) is None:
            return None
        recorded = execution.steps[state.causes[cause]].recorded
        expected = [each.replace(shape=None) for each in recorded.expected]
        return AwaitedEffects(cause=_client_id(execution, cause), expected=expected)
    recorded, spec = execution.steps[state.index].recorded, state.specs[state.index]
    flushed = [each for each in recorded.requests or () if each.is_unsafe and each.trigger == "timer"]
    has_failed = attempt.autopilot.handover is not None and not attempt.acted
    return AwaitedEffects(
        cause=_client_id(execution, attempt.answer.cause),
        expected=[] if has_failed else [each.replace(shape=None) for each in recorded.expected or flushed],
        may_write=attempt.autopilot.commits or spec.may_write or (bool(spec.learns) and state.is_piloted),
    )


def writes_of(state: State) -> list[WriteView]:
    return [
        WriteView(step=at + 1, outcome=write.outcome, reason=write.reason)
        for at, write in sorted(state.all_writes.items())
    ]


def store_observed_effects(execution: Execution) -> None:
    """Give the steps that have no recorded effects those of this verified run, in the draft as well."""
    state = execution.state
    for at, effects in state.observed.items():
        step = execution.steps[at]
        if state.outcomes[at] != "verified" or step.control_varies:
            continue
        requests = generalise_effects(effects, state.known.values())
        observed_dialog = state.dialogs.get(at)
        dialog = observed_dialog and with_recorded_values(
            observed_dialog, plans_of(execution), state.known_plain
        )
        for own in Step.objects.filter(version__procedure=step.version.procedure_id, key=step.key):
            if own.target == step.target and not own.recorded.is_observed:
                learnt = own.recorded.replace(requests=requests, dialog=own.recorded.dialog or dialog)
                own.effects = learnt.as_json()
                own.save(update_fields=["effects"])


def _client_id(execution: Execution, cause: str) -> str:
    return f"{execution.pk}.{cause.removeprefix(_ACT)}" if cause.startswith(_ACT) else cause
