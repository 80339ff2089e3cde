"""The person's own moves through a run: back, forward, a pause, and following advice."""

from guidance.engine import compose_steps
from guidance.engine.observations import Pressed
from guidance.engine.state import Attempt, State

BUTTONS = ("back", "forward", "pause", "resume", "follow")


def on_press(state: State, pressed: Pressed) -> State:
    advice = state.attempt.advice
    match pressed.button:
        case "pause" | "resume" if state.is_paused != (pressed.button == "pause"):
            # Actions during a pause are not reported, so earlier evidence no longer counts.
            return state.replace(is_paused=not state.is_paused, attempt=Attempt(), entered=[])
        case _ if state.is_paused:
            return state
        case "back":
            # Skip finished compose steps, which would send the person straight on again.
            written = {each.step for each in state.values if each.text is not None}
            steps = [at for at in range(state.index) if state.applies(at) and at not in written]
            return _back_to(state, steps[-1]) if steps else state
        case "forward" if state.spec.kind == "compose":
            return compose_steps.start(state)
        case "forward" if state.reviewed:
            first, *rest = state.reviewed
            state = state.replace(outcomes=[*state.outcomes, first], reviewed=rest, attempt=Attempt())
            return state.pass_inapplicable()
        case "follow" if advice and advice.step is not None and advice.step < state.index:
            return _back_to(state, advice.step)
        case "follow" if advice and advice.step is not None:
            passed = [
                "omitted" if state.specs[at].may_be_passed or not state.applies(at) else "skipped"
                for at in range(state.index, advice.step)
            ]
            outcomes = [*state.outcomes, *passed]
            return state.replace(outcomes=outcomes, reviewed=[], attempt=Attempt(), has_gap=True)
    return state


def _back_to(state: State, step: int) -> State:
    reviewed = [*state.outcomes[step:], *state.reviewed]
    return state.rewind_to(step).replace(reviewed=reviewed)
