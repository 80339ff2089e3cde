"""The target: everything that is stored about the control that a person used."""

from typing import Annotated, Literal, Self, get_args

from pydantic import Field

from core import limits
from core.documents import Document
from core.screen.elements import MASK, Element, Text, Value
from core.screen.geometry import Point, Provenance, Rect, centre, contains, gap, to_global, to_image
from core.screen.lists import ListTarget

Method = Literal["dom", "a11y", "ocr", "vision"]

# How far a drawn button reaches beyond its label, in CSS pixels.
PADDING = 14


class OcrAnchor(Document):
    text: Text
    rect_px: Rect | None = None


class VisionAnchor(Document):
    type: Text | None = None
    rect_px: Rect | None = None
    confidence: Annotated[float, Field(ge=0, le=1)] | None = None


class Container(Document):
    """The list that the control was scrolled to in. Some lists draw only the rows that are in view."""

    selector: Value
    scroll: Point


class MarkupView(Document):
    """Some facts of a control's markup, and how many controls on the recorded screen shared them."""

    key: int
    """A checksum of the facts."""
    among: int
    place: Annotated[int, Field(ge=0)] | None = None
    """The control's index among those, unless their order depends on their labels."""
    in_item: bool = False
    """Only the controls in its own row or list item were counted."""


class Target(Document):
    strategy: Text | None = None
    """The target's best evidence: dom, a11y, ocr, vision or position."""
    dom: Element | None = None
    a11y: Element | None = None
    ocr: OcrAnchor | None = None
    vision: VisionAnchor | None = None
    point: Point | None = None
    """Where the pointer was."""
    desktop_point: Point | None = None
    """Where a desktop client saw the same click in a page. `a11y` then has the control's bounds, if any."""
    surface: Literal["canvas"] | None = None
    """The surface that the control is drawn on, if it is not an element."""
    container: Container | None = None
    in_list: ListTarget | None = None
    """The list that it is in, if an editor has pointed at it."""
    caption: Rect | None = None
    """The box of its label or of its row's name, in CSS pixels from the control's own corner."""
    options: Annotated[list[Text], Field(max_length=limits.INPUT_CHOICES)] | None = None
    """The labels that a drop-down offers."""
    language: Text | None = None
    """The language of the page that the control was on."""
    wording: Annotated[list[tuple[int, int]], Field(max_length=limits.WORDING_SAMPLE)] | None = None
    """Checksums of the address or id, and of the label, of some controls on that page. They show a
    translation that the page does not declare."""
    markup: Annotated[list[MarkupView], Field(max_length=limits.WORDING_SAMPLE)] | None = None
    """What identifies the control when its label is in another language."""
    provenance: Provenance | None = None
    lookalikes: Annotated[list[Element], Field(max_length=limits.TARGET_LOOKALIKES)] | None = None
    """The other controls on the recorded screen that are most easily mistaken for this one."""
    alternatives: Annotated[list["Target"], Field(max_length=limits.TARGET_ALTERNATIVES)] | None = None
    """The target as it was before each repair, latest first, for people who are still on the old app."""

    @property
    def element(self) -> Element | None:
        return self.dom or self.a11y

    @property
    def label(self) -> str:
        own = self.element.label if self.element else ""
        return own or (self.ocr.text if self.ocr and self.anchor_is_label else "")

    @property
    def control(self) -> Element:
        """The target's element or, for a control that is only drawn, a new element with its label."""
        return self.element or Element(name=self.label)

    @property
    def is_weak(self) -> bool:
        """Whether the page gave the control no name, which makes it hard to find again."""
        return not (self.element and (self.element.label or self.element.name == MASK))

    @property
    def place(self) -> Rect | None:
        """The box that the client measured. If only a point is known, a box with no size."""
        rect = next((part.rect_px for part in (self.dom, self.a11y) if part and part.rect_px), None)
        return rect or (self.point and (*self.point, 0, 0))

    @property
    def anchor_is_label(self) -> bool:
        """Whether the text that OCR found is on the control, and not only near it."""
        if not (self.ocr and self.ocr.rect_px and self.place):
            return True
        if self.element:
            return contains(self.place, centre(self.ocr.rect_px))
        return gap(self.place, self.ocr.rect_px) <= PADDING * (self.provenance or Provenance()).pixel_ratio

    @property
    def evidence(self) -> list[Method]:
        return [method for method in get_args(Method) if getattr(self, method)]

    def placed(self, provenance: Provenance) -> Self:
        """Convert a live target from the document's CSS pixels to global pixels, in which it is stored."""
        return self.replace(
            dom=self.dom and self.dom.placed(provenance),
            a11y=self.a11y and self.a11y.placed(provenance),
            lookalikes=self.lookalikes and [each.placed(provenance) for each in self.lookalikes],
            point=self.point and to_global((*self.point, 0, 0), provenance)[:2],
            provenance=provenance,
        )

    def box_in_image(self) -> Rect | None:
        """Return where to draw the marker on the screenshot."""
        parts = (self.dom, self.a11y, self.ocr if self.anchor_is_label else None, self.vision)
        rect = next((part.rect_px for part in parts if part and part.rect_px), self.place)
        return to_image(rect, self.provenance or Provenance()) if rect else None
