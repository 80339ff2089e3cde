"""Replacement of an address or a confirmation that the app has changed, in all steps that expect it."""

from collections.abc import Sequence

from core.conditions.types import Condition, UrlMatches
from core.screen.urls import ANY_ID, url_matches, with_pattern
from procedures.models import Step, Version


def replace_conditions(version: Version, replacements: Sequence[tuple[Condition, Condition]]) -> None:
    for old, new in replacements:
        for step in version.steps.all():
            if old not in (*step.before, *step.after):
                continue
            if isinstance(old, UrlMatches) and isinstance(new, UrlMatches):
                _move(step, old, new)
            step.preconditions = [(new if each == old else each).as_json() for each in step.before]
            step.success_conditions = [(new if each == old else each).as_json() for each in step.after]
            step.save()


def _move(step: Step, old: UrlMatches, new: UrlMatches) -> None:
    """Update what else the step knows of a page that has moved."""
    before, after = (each.pattern.partition("?")[0] for each in (old, new))
    if any(before in (each.pattern, each.redirect) for each in step.recorded.requests or () if each.writes):
        # The next verified run learns the requests again.
        step.effects = step.recorded.replace(requests=None, optional=[]).as_json()
    if not url_matches(before, step.url) or "*" in after:
        return
    step.url = with_pattern(step.url, after)
    places = dict(zip(_id_places(before), _id_places(after), strict=False))
    if (page := step.bound.page) and isinstance(page.address_part, int):
        moved = page.replace(address_part=places.get(page.address_part, page.address_part))
        step.binding = step.bound.replace(**{"opens" if step.bound.opens else "stays_on": moved}).as_json()


def _id_places(pattern: str) -> list[int]:
    return [at for at, part in enumerate(pattern.split("/")[1:]) if part == ANY_ID]
