"""Works out the new address or confirmation that a run has seen in the place of a step's recorded one."""

from collections.abc import Iterator

from core.conditions.evaluation import validate_precondition
from core.conditions.learning import Example, learn_preconditions, learn_success
from core.conditions.page_types import page_type
from core.conditions.screen_diff import new_errors
from core.conditions.types import Condition, TextShown, UrlMatches
from core.messages import say
from core.resolver import find_element
from core.resolver.translation import is_translated
from core.screen.elements import Screen
from guidance.engine.state import Issue
from guidance.runs.models import Execution
from recorder.mining.screen_index import MENUS

Replacement = tuple[Condition, Condition]


def followed_moves(execution: Execution, index: int) -> list[Replacement]:
    """Return the new address of the page that the step's link has led to."""
    moves = ((UrlMatches(pattern=each.old), UrlMatches(pattern=each.new)) for each in execution.state.moved)
    return [(old, new) for old, new in moves if old in execution.steps[index].after]


def find_replacements(execution: Execution, index: int, issue: Issue) -> list[Replacement]:
    """Return the conditions that would have let the step pass, if its page shows no sign of a failure."""
    step, state = execution.steps[index], execution.state
    if not (execution.baseline and execution.screen and (target := step.parsed_target)):
        return []
    before, after = execution.baseline.screen, execution.screen.screen
    is_refused = index in state.writes and state.writes[index].outcome == "refused"
    if is_refused or new_errors(before, after) or page_type(after) == "login" or is_translated(target, after):
        return []
    values = list(state.known.values())
    # A menu is on every page, and after an earlier step the person may just have wandered off.
    if issue.kind == "moved" and index == 0 and target.control.landmark not in MENUS:
        learnt = learn_preconditions(Example(step.event, after, None, values=values))
        return list(_pair(step.before, learnt, after))
    if issue.kind != "unconfirmed":
        return []
    learnt = learn_success(Example(step.event, before, after, values=values))
    following = next(filter(None, (each.parsed_target for each in execution.steps[index + 1 :])), None)
    is_on_the_way = following is not None and find_element(following, after).status == "found"
    is_confirmed = any(isinstance(each, TextShown) for each in learnt)
    return list(_pair(step.after, learnt, after)) if is_on_the_way or is_confirmed else []


def describe(replacement: Replacement) -> str:
    old, new = (getattr(each, "pattern", "").replace("*", "…").replace("{id}", "…") for each in replacement)
    if isinstance(replacement[0], UrlMatches):
        return say("The page’s address was “{old}” and is now “{new}”.", old=old, new=new)
    return say("The app’s confirmation was “{old}” and is now “{new}”.", old=old, new=new)


def _pair(recorded: list[Condition], learnt: list[Condition], screen: Screen) -> Iterator[Replacement]:
    for old in recorded:
        if isinstance(old, UrlMatches | TextShown) and not validate_precondition(old, screen).holds:
            yield from ((old, new) for new in learnt if type(new) is type(old))
