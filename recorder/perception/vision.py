"""Detection of a screenshot's controls by a model."""

from typing import Literal
from uuid import UUID

from PIL import Image, ImageStat
from pydantic import Field

from core.documents import Document
from core.errors import Invalid
from core.screen.elements import Element, ElementState, PageType, Screen
from infra.llm import gateway
from recorder.images import open_rgb, shrink_for_model, to_bytes

# A box whose pixels vary less than this has nothing in it.
MIN_CONTRAST = 2
# Models round to a grid, and overshoot an edge by a little.
OVERSHOOT = 8

Kind = Literal[
    "button", "link", "textbox", "checkbox", "radio", "combobox", "tab", "menuitem", "heading", "alert"
]
STATES = {
    "normal": None,
    "disabled": ElementState(disabled=True),
    "checked": ElementState(checked=True),
    "selected": ElementState(selected=True),
    "filled": ElementState(filled=True),
}


class SeenElement(Document):
    type: Kind
    label: str = Field(max_length=200, description="Its visible text, or what its icon means.")
    x: float
    y: float
    width: float
    height: float
    state: Literal["normal", "disabled", "checked", "selected", "filled"]
    confidence: float = Field(ge=0, le=1, description="From 0 to 1.")


class SeenPage(Document):
    page_type: PageType
    features: list[str] = Field(max_length=20, description="A few words each, such as: search box, table.")
    elements: list[SeenElement] = Field(max_length=300)


def detect_screen(team_id: UUID, content: bytes) -> Screen | None:
    """Return the screen in the image's pixels, or None if there is no model or no usable answer."""
    original = open_rgb(content)
    sent = shrink_for_model(original)

    def validate(answer: SeenPage) -> None:
        if 2 * sum(_has_content(each, sent) for each in answer.elements) < len(answer.elements):
            fault = f"Most boxes are empty, or outside the image of {sent.width} by {sent.height} pixels."
            raise Invalid(fault, field="elements")

    question = gateway.Question(
        purpose="see_screen",
        instructions=(
            "List the controls, headings and messages in this screenshot of an app. "
            "Give each one's box in the image's pixels, with x and y at its top left corner."
        ),
        data={"image_width": sent.width, "image_height": sent.height},
        answer_type=SeenPage,
        jpeg_images=[to_bytes(sent)],
        validate=validate,
    )
    if (page := gateway.ask(team_id, question)) is None:
        return None
    scale = original.width / sent.width
    elements = [
        Element(
            role=each.type,
            name=each.label,
            state=STATES[each.state],
            rect_px=(each.x * scale, each.y * scale, each.width * scale, each.height * scale),
            confidence=each.confidence,
        )
        for each in page.elements
        if _has_content(each, sent)
    ]
    features = [each[:200] for each in page.features]
    return Screen(page_type=page.page_type, features=features, elements=elements)


def _has_content(element: SeenElement, image: Image.Image) -> bool:
    left, top, right, bottom = element.x, element.y, element.x + element.width, element.y + element.height
    if min(left, top, image.width - right, image.height - bottom) < -OVERSHOOT:
        return False
    # With a pixel to spare, so that an empty field's own border counts.
    box = (max(left - 1, 0), max(top - 1, 0), min(right + 1, image.width), min(bottom + 1, image.height))
    if min(element.width, element.height, box[2] - box[0], box[3] - box[1]) < 2:
        return False
    return max(ImageStat.Stat(image.crop(box)).stddev) >= MIN_CONTRAST
