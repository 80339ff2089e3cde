"""Asking the person which control is meant, and taking their answer or a model's advice."""

from core import limits
from guidance.engine.observations import Described, Picked, Pressed, Ranked
from guidance.engine.screen_observation import ScreenObservation
from guidance.engine.state import Attempt, Match


def on_screen(attempt: Attempt, observed: ScreenObservation) -> Attempt:
    """Update the match and the candidates. Unchanged candidates keep their numbers and order."""
    if not is_same_shortlist(attempt, observed):
        is_worth_asking = len(observed.candidates) > 1 and attempt.rankings < limits.RANKINGS_A_STEP
        attempt = attempt.replace(candidates=observed.candidates, rankings=attempt.rankings + is_worth_asking)
        if not observed.candidates:
            attempt = attempt.replace(described=None)
    if observed.target != "found":
        return attempt
    attempt = attempt.replace(match=Match(way=observed.way, ref=observed.ref, changes=observed.changes))
    if observed.way in ("exact", "found") and attempt.issue and attempt.issue.kind == "missing":
        attempt = attempt.replace(issue=None)
    return attempt.replace(pointing=attempt.pointing and observed.way != "exact")


def is_same_shortlist(attempt: Attempt, other: ScreenObservation | Ranked) -> bool:
    ours, theirs = (
        sorted((each.ref, each.label, each.nearby) for each in holder.candidates)
        for holder in (attempt, other)
    )
    return ours == theirs


def on_pick(attempt: Attempt, picked: Picked) -> Attempt:
    pick = picked.pick
    is_offered = pick.way == "pointed" or pick.ref in [each.ref for each in attempt.candidates]
    if not (attempt.is_in_doubt and is_offered):
        return attempt
    attempt, match = _reset(attempt), Match(way=pick.way, ref=pick.ref)
    return attempt.replace(pick=pick, match=match, ref=pick.ref, phase="ready", described=picked.described)


def on_press(attempt: Attempt, pressed: Pressed) -> Attempt:
    if pressed.button == "undo":
        return _reset(attempt).replace(phase="looking") if attempt.pick else attempt
    return attempt.replace(pointing=pressed.button == "point" and attempt.is_in_doubt)


def on_ranking(attempt: Attempt, ranked: Ranked) -> Attempt:
    """Reorder the candidates as the model advises. The model cannot add or remove one."""
    if not (attempt.candidates and is_same_shortlist(attempt, ranked)):
        return attempt
    ours = {each.ref: each for each in attempt.candidates}
    ordered = [ours[each.ref].replace(suggested=place == 0) for place, each in enumerate(ranked.candidates)]
    return attempt.replace(candidates=ordered)


def on_description(attempt: Attempt, described: Described) -> Attempt:
    element = described.target.element
    is_wanted = element is not None and element.ref in [*attempt.undescribed, attempt.ref]
    return attempt.replace(described=described.target) if is_wanted else attempt


def _reset(attempt: Attempt) -> Attempt:
    """Reset the attempt for another control, since what was done to the last one proves nothing about it."""
    issue = attempt.issue if attempt.issue and attempt.issue.kind == "missing" else None
    kept = attempt.model_dump(include={"on_page", "was_on_page", "was_unmet", "rankings"})
    fresh = Attempt(**kept, drop=attempt.drop, issue=issue)
    return fresh.with_autopilot(is_overdue=attempt.autopilot.is_overdue)
