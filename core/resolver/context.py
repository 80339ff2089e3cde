"""Evidence from outside the target, for an app that was rewritten: the step's effects and its neighbours."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple
from urllib.parse import parse_qsl, urljoin

from core.messages import say
from core.resolver.features import Features
from core.screen.effects import Effect
from core.screen.elements import Element, Screen
from core.screen.targets import Target
from core.screen.urls import ANY_ID, origin_of, query_of, segments, url_matches

_FORM = re.compile(r".*/form\[\d+\]/")


@dataclass(frozen=True)
class StepContext:
    """What a procedure knows of a step besides its target."""

    leads_to: str | None = None
    """The address pattern of the page that the step opened, if that is all that it did."""
    sends: Sequence[Effect] = ()
    """The writes that the step sent."""
    previous: Target | None = None
    following: Target | None = None
    """The controls of the steps before and after it, if they were on the same page."""


class Clue(NamedTuple):
    """Elements that the context points to. It counts only if one of them is left."""

    indices: list[int]
    reason: str
    excuses_label: bool = False
    """The element has the step's own result, so another label does not matter."""


def find_clues(
    target: Target, context: StepContext, screen: Screen, locate: Callable[[Target], int | None]
) -> Iterator[Clue]:
    """Yield the clues, strongest first. `locate` returns the index of another step's control."""
    own = target.control
    if context.leads_to and not (own.row or own.attr("form-method")):
        yield Clue(
            _links_to(context.leads_to, screen), say("It leads where the step led."), excuses_label=True
        )
    if context.sends:
        yield Clue(_buttons_sending(context.sends, screen), say("It sends what the step sent."))
    if not context.previous or (start := locate(context.previous)) is None:
        return
    kind = Features(own, None).kind
    later = [
        at
        for at in range(start + 1, len(screen.elements))
        if Features(screen.elements[at], None).kind == kind
    ]
    if context.following and _are_in_order(context.previous, target, context.following):
        end = locate(context.following) or 0
        yield Clue(
            [at for at in later if at < end], say("It is between the controls of the steps around it.")
        )
    if _form_of(own) and _form_of(own) == _form_of(context.previous.control):
        form = _form_of(screen.elements[start])
        inside = (at for at in later if form and _form_of(screen.elements[at]) == form)
        alike = [at for at in inside if _submits(screen.elements[at]) == _submits(own)]
        yield Clue(alike, say("It is in the form of the step before it."))


def _links_to(pattern: str, screen: Screen) -> list[int]:
    """Return the first link to the page, unless the links that match lead to different pages."""
    if url_matches(pattern, screen.url):
        return []
    links: dict[str, int] = {}
    for at, each in enumerate(screen.elements):
        if each.is_link and not each.row and url_matches(pattern, url := _resolved(each, "href", screen)):
            links.setdefault(url, at)
    path, _, query = pattern.partition("?")
    required = dict(parse_qsl(query, keep_blank_values=True))

    def is_that_page(url: str) -> bool:
        """Whether it adds no parameter, and names no record but the one that is open."""
        parts = zip(filter(None, path.split("/")), segments(url), strict=True)
        records = {part for wanted, part in parts if ANY_ID in wanted or "*" in wanted}
        is_open = records <= set(segments(screen.url))
        return is_open and origin_of(url) == origin_of(screen.url) and query_of(url) == required

    return list(links.values()) if len(links) == 1 and all(map(is_that_page, links)) else []


def _buttons_sending(writes: Sequence[Effect], screen: Screen) -> list[int]:
    patterns = [each.pattern for each in writes if each.method == "POST"]
    return [
        at
        for at, each in enumerate(screen.elements)
        if _submits(each)
        and each.attr("form-method") == "post"
        and any(url_matches(pattern, _resolved(each, "form-action", screen)) for pattern in patterns)
    ]


def _submits(element: Element) -> bool:
    return element.role == "button" and bool(element.attr("form-method"))


def _resolved(element: Element, name: str, screen: Screen) -> str:
    try:
        return urljoin(screen.url or "", element.attr(name))
    except ValueError:
        return ""


def _are_in_order(*targets: Target) -> bool:
    """Whether the controls were recorded in reading order, which is then likely to be the page's order."""
    boxes = [Features(each.control, each.provenance).rect for each in targets]
    places = [(round(box[1] / 20), box[0]) for box in boxes if box]
    return len(places) == len(targets) and places == sorted(set(places))


def _form_of(element: Element) -> tuple[object, ...] | None:
    form = _FORM.match(element.xpath or "")
    return form and (form[0], element.frame_path, element.shadow_path)
