"""The parts of a target bundle in turn, each with the elements that it has something new to say about."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from rapidfuzz.fuzz import partial_ratio

from core.language.meaning import wording_of
from core.screen.elements import READ_TEXT, Element
from core.screen.geometry import centre, contains
from core.screen.targets import Method, Target

_CONTEXT = ("role", "path", "landmark", "dialog", "row", "nearby", "frame_path", "rect_px")


class Stage(NamedTuple):
    method: Method
    recorded: Element
    indices: Sequence[int]


def stages_of(target: Target, elements: Sequence[Element], *, is_strict: bool) -> Iterator[Stage]:
    """
    A later part that only repeats the label is not tried on the same elements again.

    It would find what the earlier one refused, for lack of the very facts that spoke against it.
    """
    described: Sequence[int] = range(len(elements))
    if target.ocr or target.vision:
        described = [index for index in described if not _is_from_pixels(elements[index])]
    dom, a11y = target.dom, target.a11y
    if dom:
        yield Stage("dom", _completed(dom, a11y, is_strict), described)
    if a11y and not (dom and _same_words(dom.label or a11y.label, a11y.label)):
        yield Stage("a11y", _completed(a11y, dom, is_strict), described)
    if target.ocr:
        read = Element(name=target.ocr.text, rect_px=target.ocr.rect_px)
        known = target.element
        if known and target.anchor_is_label and _repeats(target.ocr.text, known):
            yield Stage("ocr", read, _only_drawn(elements, set(described)))
        else:
            yield Stage("ocr", read.replace(row=known.row) if known else read, range(len(elements)))


def _completed(element: Element, other: Element | None, is_strict: bool) -> Element:
    missing = {name: getattr(other, name) for name in _CONTEXT if other and getattr(element, name) is None}
    if other and not element.label:
        missing["name"] = other.label or None
    elif other and is_strict:
        # The part that stayed must not excuse the part that changed.
        missing |= {"name": element.name or other.name, "text": element.text or other.text}
        if other.attr("title") and not element.attr("title"):
            missing["attrs"] = {**(element.attrs or {}), "title": other.attr("title")}
    return element.replace(**missing) if missing else element


def _same_words(one: str, other: str) -> bool:
    return wording_of(one).letters == wording_of(other).letters


def _repeats(read: str, element: Element) -> bool:
    """OCR may have read only a part of the label, or misread a letter."""
    said = [wording_of(text).letters for text in (element.label, element.text) if text]
    return any(partial_ratio(wording_of(read).letters, each) >= 60 for each in said)


def _is_from_pixels(element: Element) -> bool:
    is_bare = not (element.tag or element.role or element.attrs or element.selector or element.xpath)
    return element.tag == READ_TEXT or element.confidence is not None or is_bare


def _only_drawn(elements: Sequence[Element], described: set[int]) -> list[int]:
    """Text in the screenshot that is not merely the label of a control which the page describes."""
    drawn = [index for index in range(len(elements)) if index not in described]
    boxes = [
        each.rect_px for index in described if drawn and (each := elements[index]).label and each.rect_px
    ]
    return [
        index
        for index in drawn
        if not ((rect := elements[index].rect_px) and any(contains(box, centre(rect)) for box in boxes))
    ]
