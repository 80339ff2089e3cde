"""Finding a recorded control in a screenshot, by what a model saw there or by the text around it."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from statistics import median

from rapidfuzz.fuzz import partial_ratio

from core.language.text import stable_text
from core.resolver import find_element
from core.screen.elements import FIELD_ROLES, READ_TEXT, Element, Screen
from core.screen.geometry import Point, Provenance, Rect, centre, contains, gap, grown, to_document
from core.screen.targets import PADDING, OcrAnchor, Target

# In CSS pixels: how far a field's label may be, and how far a line may be from where its neighbours put it.
LABEL_REACH, NEAR, MAX_DRIFT = 400, 120, 25
ANCHORS_TRIED = 3


@dataclass(frozen=True)
class View:
    """The text lines and controls of a screenshot, in its document's CSS pixels."""

    lines: Sequence[Element] = ()
    controls: Sequence[Element] = ()

    @classmethod
    def of(cls, screen: Screen) -> "View":
        provenance = screen.provenance or Provenance()
        boxed = (each for each in screen.elements if each.rect_px)
        placed = [each.replace(rect_px=to_document(box_of(each), provenance)) for each in boxed]
        lines = [each for each in placed if each.tag == READ_TEXT]
        return cls(lines, [each for each in placed if each.tag != READ_TEXT])

    @cached_property
    def wordings(self) -> set[str]:
        return set(map(wording_of, self.lines or self.controls)) - {""}

    def text_in(self, area: Rect) -> str:
        return " ".join(each.name or "" for each in self.lines if contains(area, centre(box_of(each))))

    def share_of(self, wordings: set[str]) -> float:
        return len(wordings & self.wordings) / len(wordings) if wordings else 0


def wording_of(line: Element) -> str:
    return stable_text(line.label).replace(" ", "")


def box_of(element: Element) -> Rect:
    return element.rect_px or (0, 0, 0, 0)


def place_of(target: Target) -> Rect | None:
    place = target.place and to_document(target.place, target.provenance or Provenance())
    return place and (place if target.element else grown(place, PADDING))


def find_control(target: Target, recorded: View, view: View) -> Element | None:
    """Find the target in `view`. The result has a state only if a model saw the control."""
    if view.controls and target.label:
        named = Target(a11y=Element(role=target.element and target.element.role, name=target.label))
        if (index := find_element(named, Screen(elements=view.controls)).index) is not None:
            return view.controls[index]
    place = place_of(target)
    if not (place and recorded.lines):
        line = _find_line(Element(name=target.label), view, None) if target.label else None
        return line and Element(rect_px=line.rect_px)
    shift = _page_shift(recorded, view)
    anchors = _anchors(target, place, recorded)[:ANCHORS_TRIED]
    pairs = [(anchor, line) for anchor in anchors if (line := _find_line(anchor, view, shift))]
    moves = [_anchor_shift(target, place, *each) for each in pairs]
    # An error message may push lines down. If they drift apart sideways, the layout has changed.
    if not moves or any(abs(across - moves[0][0]) > MAX_DRIFT for across, _ in moves):
        return None
    return Element(rect_px=(place[0] + moves[0][0], place[1] + moves[0][1], place[2], place[3]))


def _anchor_shift(target: Target, place: Rect, then: Element, now: Element) -> Point:
    """Return how far an anchor moved. A checkbox's label counts by its far end: OCR may include the box."""
    (across, down), old, new = _offset(then, now), box_of(then), box_of(now)
    if not (target.element and target.element.role in ("checkbox", "radio")):
        return across, down
    growth = (new[2] - old[2]) / 2
    return across + (growth if centre(place)[0] < centre(old)[0] else -growth), down


def _anchors(target: Target, place: Rect, recorded: View) -> list[Element]:
    """Return the recorded lines that locate a control: its own text, or nearby text outside the field."""
    element, label = target.element or Element(), wording_of(Element(name=target.label))
    near = sorted(filter(wording_of, recorded.lines), key=lambda each: gap(box_of(each), place))
    in_reach = (each for each in near if gap(box_of(each), place) <= LABEL_REACH)
    named = [each for each in in_reach if label and partial_ratio(label, wording_of(each)) >= 90]
    is_a_field = element.role in (*FIELD_ROLES, "checkbox", "radio")
    if not is_a_field and (own := [each for each in named if not gap(box_of(each), place)]):
        return own[:1]
    around = named[:1] + [each for each in near if gap(box_of(each), place) <= NEAR and each not in named[:1]]
    return [each for each in around if not (is_a_field and contains(place, centre(box_of(each))))]


def _find_line(anchor: Element, view: View, shift: Point | None) -> Element | None:
    """Find the anchor's line. Of several with the same words, take the one that moved with the page."""
    same = [each for each in view.lines if wording_of(each) == wording_of(anchor)]
    if same[1:] and shift:
        same = [each for each in same if math.dist(_offset(anchor, each), shift) <= MAX_DRIFT]
        return same[0] if len(same) == 1 else None
    target = Target(ocr=OcrAnchor(text=anchor.name or "", rect_px=anchor.rect_px))
    found = find_element(target, Screen(elements=view.lines))
    return None if found.index is None else view.lines[found.index]


def _page_shift(recorded: View, view: View) -> Point | None:
    now = {wording_of(each): each for each in view.lines}
    moves = [_offset(each, now[wording]) for each in recorded.lines if (wording := wording_of(each)) in now]
    return (median(x for x, _ in moves), median(y for _, y in moves)) if moves else None


def _offset(then: Element, now: Element) -> Point:
    (left, top), (new_left, new_top) = centre(box_of(then)), centre(box_of(now))
    return new_left - left, new_top - top
