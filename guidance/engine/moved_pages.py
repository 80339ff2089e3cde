"""Detection of pages whose address the app has changed since the recording."""

from collections.abc import Sequence

from core.conditions.types import UrlMatches
from core.language.vocabulary import WRITE_ACTIONS
from core.resolver.features import code_terms
from core.screen.elements import Screen
from core.screen.urls import (
    ANY_ID,
    leads_to,
    url_matches,
    url_pattern,
    with_pattern,
)
from guidance.engine.screen_observation import Moved
from guidance.engine.state import Attempt
from guidance.engine.step_plans import StepPlan


def detect_move(step: StepPlan, attempt: Attempt, before: Screen, screen: Screen) -> Moved | None:
    """Return the move if the step's link led where it points, and that is nearly the recorded address."""
    recorded = step.target.element if step.target else None
    link = before.element_with(attempt.used.ref) if attempt.used else None
    if not (recorded and link and link.is_link and leads_to(link.attr("href"), before.url, screen.url)):
        return None
    new = url_pattern(screen.url)
    for old in (each.pattern for each in step.success if isinstance(each, UrlMatches)):
        is_stale = url_matches(old, recorded.attr("href")) and not url_matches(old, screen.url)
        if is_stale and _is_near_address(old, new):
            return Moved(old=old, new=new)
    return None


def with_recorded_url(screen: Screen, moved: Sequence[Moved]) -> Screen:
    """Return the screen with the address that its page had in the recording."""
    if (move := next((each for each in moved if url_matches(each.new, screen.url)), None)) is None:
        return screen
    return screen.replace(url=with_pattern(screen.url, move.old))


def _is_near_address(old: str, new: str) -> bool:
    """Whether the patterns differ only in order or by one harmless segment, unlike /users/{id}/delete."""
    differing = set(old.split("/")) ^ set(new.split("/"))
    is_plain = not {"*", "?"} & set(old + new) and old.count(ANY_ID) == new.count(ANY_ID)
    return is_plain and len(differing) <= 1 and code_terms(" ".join(differing)).isdisjoint(WRITE_ACTIONS)
