"""The person's own moves through a run: back, forward, a pause, and following advice."""

from itertools import takewhile

from guidance.engine import compose_steps
from guidance.engine.logic import moves
from guidance.engine.logic import transitions as logic
from guidance.engine.observations import Pressed
from guidance.engine.state import Attempt, State

BUTTONS = ("back", "forward", "pause", "resume", "follow", "skip_row")


def on_press(state: State, pressed: Pressed) -> State:
    advice = state.attempt.advice
    match pressed.button:
        case "pause" | "resume" if state.is_paused != (pressed.button == "pause"):
            # Actions during a pause are not reported, so earlier evidence no longer counts.
            state = moves.interrupt(state.replace(attempt=Attempt(), entered=[]))
            return state.replace(is_paused=not state.is_paused)
        case _ if state.is_paused:
            return state
        case "back":
            # Skip the steps that Stepmark has done itself, which would send the person straight on again.
            own = {each.step for each in state.values if each.text is not None}
            own |= {
                at
                for at, each in enumerate(state.outcomes)
                if state.specs[at].is_logic and each == "verified"
            }
            steps = [at for at in range(state.floor, state.index) if state.applies(at) and at not in own]
            return _back_to(state, steps[-1]) if steps else state
        case "skip_row":
            return logic.skip_row(state)
        case "forward" if state.spec.kind == "compose":
            return compose_steps.start(state)
        case "forward" if state.reviewed:
            first, *rest = state.reviewed
            state = state.replace(outcomes=[*state.outcomes, first], reviewed=rest, attempt=Attempt())
            return logic.pass_to_next(state)
        case "follow" if advice and advice.step is not None and state.floor <= advice.step < state.index:
            return _back_to(state, advice.step)
        case "follow" if advice and advice.step is not None and state.index <= advice.step < state.horizon:
            passed = [
                "omitted" if state.specs[at].may_be_passed or not state.applies(at) else "skipped"
                for at in range(state.index, advice.step)
            ]
            outcomes = [*state.outcomes, *passed]
            return state.replace(outcomes=outcomes, reviewed=[], attempt=Attempt(), has_gap=True)
    return state


def _back_to(state: State, step: int) -> State:
    # A decision is made again, so what followed it is not kept.
    outcomes = zip(state.specs[step:], [*state.outcomes[step:], *state.reviewed], strict=False)
    reviewed = [outcome for _, outcome in takewhile(lambda each: not each[0].is_logic, outcomes)]
    return state.rewind_to(step).replace(reviewed=reviewed)
