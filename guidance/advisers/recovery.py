"""The adviser that tells a person what to do when a step is not working."""

from collections.abc import Sequence
from typing import Literal

from pydantic import Field

from core import limits
from core.conditions.evaluation import validate_success_condition
from core.conditions.screen_diff import compare_screens
from core.conditions.types import PageChanged
from core.documents import Document, Words
from core.errors import Invalid
from core.messages import say, say_count
from core.screen.elements import Screen
from guidance.engine.perception import observe
from guidance.engine.state import Advice, Attempt, Move, State
from guidance.engine.step_plans import StepPlan
from infra.llm.gateway import Question

# How far to look for a step that can be done on this screen.
REACH = 10
MESSAGES_SHOWN = 5
Issue = Literal["not confirmed", "control not found", "another page"]


class Situation(Document):
    """What is known about the stuck step. Steps are numbered from 1, as the person sees them."""

    steps: dict[int, str]
    step: int
    issue: Issue = Field(alias="trouble")
    failed_check: str | None
    tries: int
    title_before: str | None
    title_now: str | None
    has_changed: bool
    messages: list[str]
    can_go_back_to: list[int]
    can_skip_to: list[int]


class Answer(Document):
    move: Move
    step: int | None = Field(
        description="With go_back or skip_ahead, one of the steps offered for it. Else null."
    )
    reason: Words = Field(
        min_length=1, max_length=200, description="One or two plain sentences for the person."
    )

    @property
    def advice(self) -> Advice:
        return Advice(move=self.move, step=self.step and self.step - 1, reason=self.reason)


def build_situation(
    state: State, plans: Sequence[StepPlan], instructions: Sequence[str], before: Screen, screen: Screen
) -> Situation:
    attempt, index = state.attempt, state.index
    near = range(max(0, index - REACH), min(len(plans), index + REACH + 1))
    others = [] if attempt.is_found else [at for at in near if at != index]
    doable = [at for at in others if state.applies(at) and _can_be_done(state, at, plans, screen)]
    place: Issue = "control not found" if attempt.on_page else "another page"
    return Situation(
        steps={at + 1: instructions[at] for at in near},
        step=index + 1,
        issue="not confirmed" if attempt.acted else place,
        failed_check=attempt.unmet,
        tries=attempt.tries,
        title_before=before.title,
        title_now=screen.title,
        has_changed=compare_screens(before, screen).changed,
        messages=[each.label for each in screen.messages[:MESSAGES_SHOWN]],
        can_go_back_to=[at + 1 for at in doable if at < index],
        can_skip_to=[at + 1 for at in doable if at > index and not attempt.on_page],
    )


def advise(situation: Situation) -> Answer:
    """Return the answer that needs no model."""
    if situation.tries >= limits.TRIES_A_STEP:
        reason = say_count(
            "This has not worked {count} time. Stop before it is done twice, and tell an editor.",
            "This has not worked {count} times. Stop before it is done twice, and tell an editor.",
            situation.tries,
        )
        return Answer(move="abort", step=None, reason=reason)
    if situation.can_skip_to:
        step = situation.can_skip_to[0]
        return Answer(
            move="skip_ahead", step=step, reason=say("You seem to have got as far as step {step}.", step=step)
        )
    if situation.issue == "not confirmed" and not situation.has_changed:
        return Answer(
            move="wait", step=None, reason=say("The page may only be slow. Wait before you try again.")
        )
    if situation.can_go_back_to:
        step = situation.can_go_back_to[-1]
        return Answer(
            move="go_back", step=step, reason=say("From this page, go on with step {step}.", step=step)
        )
    if situation.issue == "not confirmed":
        reason = say("See what the page says. If it was not done, try again.")
        return Answer(move="retry", step=None, reason=reason)
    return Answer(
        move="ask", step=None, reason=say("If you cannot get there, skip this step or ask a colleague.")
    )


def build_question(situation: Situation) -> Question[Answer]:
    offered: dict[str, Sequence[int | None]] = {
        "go_back": situation.can_go_back_to,
        "skip_ahead": situation.can_skip_to,
    }

    def validate(answer: Answer) -> None:
        if answer.step not in (steps := offered.get(answer.move, [None])):
            raise Invalid(f"With {answer.move}, give one of {steps}.", field="step")
        if answer.move == "retry" and situation.tries >= limits.TRIES_A_STEP:
            raise Invalid("It has been tried often enough.", field="move")

    return Question(
        purpose="advise_recovery",
        instructions=(
            "A person is following steps in a web app, and their step is not working out. Say what they "
            "should do: wait, retry, go_back, skip_ahead, ask someone, or abort. A draft answer is given."
        ),
        data=situation.as_json() | {"draft": advise(situation).model_dump()},
        answer_type=Answer,
        validate=validate,
    )


def _can_be_done(state: State, at: int, plans: Sequence[StepPlan], screen: Screen) -> bool:
    """Whether the step's control is on this screen and, for an earlier step, it is not done yet."""
    outcomes = [*state.outcomes, *["skipped"] * (at - state.index)][:at]
    observed = observe(state.replace(outcomes=outcomes, attempt=Attempt()), plans, screen, screen)
    lasting = [each for each in plans[at].success if not isinstance(each, PageChanged)]
    is_done = lasting and all(
        validate_success_condition(each, screen, screen, plans[at].target).holds for each in lasting
    )
    return observed.is_on_page and observed.target == "found" and not (is_done and at < state.index)
