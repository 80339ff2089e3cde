"""The stages of a search: the target's DOM, accessibility and OCR parts, and the elements to try each on."""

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
    """Yield the stages in order. A part that only repeats the label skips the elements already tried.

    It would otherwise accept what an earlier stage refused, since it lacks the facts that spoke against it.
    """
    described: Sequence[int] = range(len(elements))
    if target.ocr or target.vision:
        described = [index for index in described if not _is_from_pixels(elements[index])]
    dom, a11y = target.dom, target.a11y
    if dom:
        yield Stage("dom", _fill_in(dom, a11y, is_strict), described)
    if a11y and not (dom and _same_words(dom.label or a11y.label, a11y.label)):
        yield Stage("a11y", _fill_in(a11y, dom, is_strict), described)
    if target.ocr:
        read = Element(name=target.ocr.text, rect_px=target.ocr.rect_px)
        known = target.element
        if known and target.anchor_is_label and _is_its_label(target.ocr.text, known):
            yield Stage("ocr", read, _only_drawn(elements, set(described)))
        else:
            yield Stage("ocr", read.replace(row=known.row) if known else read, range(len(elements)))


def _fill_in(element: Element, other: Element | None, is_strict: bool) -> Element:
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


def _is_its_label(read: str, element: Element) -> bool:
    """Whether OCR's text is the element's label, allowing for a partial reading or a misread letter."""
    said = [wording_of(text).letters for text in (element.label, element.text) if text]
    return any(partial_ratio(wording_of(read).letters, each) >= 60 for each in said)


def _is_from_pixels(element: Element) -> bool:
    is_bare = not (element.tag or element.role or element.attrs or element.selector or element.xpath)
    return element.tag == READ_TEXT or element.confidence is not None or is_bare


def _only_drawn(elements: Sequence[Element], described: set[int]) -> list[int]:
    """Return the indices of OCR's texts, except those that lie on a labelled control of the page."""
    drawn = [index for index in range(len(elements)) if index not in described]
    boxes = [
        each.rect_px for index in described if drawn and (each := elements[index]).label and each.rect_px
    ]
    return [
        index
        for index in drawn
        if not ((rect := elements[index].rect_px) and any(contains(box, centre(rect)) for box in boxes))
    ]
