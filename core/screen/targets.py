"""The target bundle: everything known about the control that a person used."""

from typing import Annotated, Literal, Self

from pydantic import Field

from core.documents import Document
from core.screen.elements import Element, Text
from core.screen.geometry import Point, Provenance, Rect, to_global, to_image

Method = Literal["dom", "a11y", "ocr", "vision"]


class OcrAnchor(Document):
    text: Text
    rect_px: Rect | None = None


class VisionAnchor(Document):
    type: Text | None = None
    rect_px: Rect | None = None
    confidence: Annotated[float, Field(ge=0, le=1)] | None = None


class Target(Document):
    strategy: Text | None = None
    """The best evidence in the bundle: dom, a11y, ocr, vision or position."""
    dom: Element | None = None
    a11y: Element | None = None
    ocr: OcrAnchor | None = None
    vision: VisionAnchor | None = None
    point: Point | None = None
    """Where the pointer was."""
    provenance: Provenance | None = None

    @property
    def element(self) -> Element | None:
        return self.dom or self.a11y

    @property
    def label(self) -> str:
        return (self.element.label if self.element else "") or (self.ocr.text if self.ocr else "")

    def placed(self, provenance: Provenance) -> Self:
        """A live target, measured in the document's CSS pixels, as it is stored: in global pixels."""
        return self.but(
            dom=self.dom and self.dom.placed(provenance),
            a11y=self.a11y and self.a11y.placed(provenance),
            point=self.point and to_global((*self.point, 0, 0), provenance)[:2],
            provenance=provenance,
        )

    def box_in_image(self) -> Rect | None:
        """Where to draw the marker on the screenshot. A bare point is a box with no size."""
        parts = (self.dom, self.a11y, self.ocr, self.vision)
        rect = next((part.rect_px for part in parts if part and part.rect_px), None)
        if rect is None and self.point:
            rect = (*self.point, 0, 0)
        return to_image(rect, self.provenance or Provenance()) if rect else None
