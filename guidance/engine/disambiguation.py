"""Asking the person which control is meant, and taking their answer or a model's advice."""

from core import limits
from guidance.engine.observations import Described, Picked, Pressed, Ranked
from guidance.engine.state import Attempt, Match, ScreenObservation


def on_sight(attempt: Attempt, seen: ScreenObservation) -> Attempt:
    """Keeps the candidates' numbers and order for as long as they are the same controls."""
    if not is_same_shortlist(attempt, seen):
        is_worth_asking = len(seen.candidates) > 1 and attempt.rankings < limits.RANKINGS_A_STEP
        attempt = attempt.replace(candidates=seen.candidates, rankings=attempt.rankings + is_worth_asking)
        if not seen.candidates:
            attempt = attempt.replace(described=None)
    if seen.target != "found":
        return attempt
    attempt = attempt.replace(match=Match(way=seen.way, ref=seen.ref, changes=seen.changes))
    if seen.way in ("exact", "found") and attempt.trouble and attempt.trouble.kind == "missing":
        attempt = attempt.replace(trouble=None)
    return attempt.replace(pointing=attempt.pointing and seen.way != "exact")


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
    match = Match(way=pick.way, ref=pick.ref)
    return _afresh(attempt).replace(
        pick=pick, match=match, ref=pick.ref, phase="ready", described=picked.described
    )


def on_press(attempt: Attempt, pressed: Pressed) -> Attempt:
    if pressed.button == "undo":
        return _afresh(attempt).replace(phase="looking") if attempt.pick else attempt
    return attempt.replace(pointing=pressed.button == "point" and attempt.is_in_doubt)


def on_ranking(attempt: Attempt, ranked: Ranked) -> Attempt:
    """Only the order can change."""
    if not (attempt.candidates and is_same_shortlist(attempt, ranked)):
        return attempt
    ours = {each.ref: each for each in attempt.candidates}
    ordered = [ours[each.ref].replace(suggested=place == 0) for place, each in enumerate(ranked.candidates)]
    return attempt.replace(candidates=ordered)


def on_description(attempt: Attempt, described: Described) -> Attempt:
    element = described.target.element
    is_wanted = element is not None and element.ref in attempt.undescribed
    return attempt.replace(described=described.target) if is_wanted else attempt


def _afresh(attempt: Attempt) -> Attempt:
    """Whatever was done to one control says nothing about the next."""
    trouble = attempt.trouble if attempt.trouble and attempt.trouble.kind == "missing" else None
    kept = attempt.model_dump(include={"on_page", "was_on_page", "seen_undone", "rankings"})
    return Attempt(**kept, drop=attempt.drop, trouble=trouble).trying(is_overdue=attempt.effort.is_overdue)
