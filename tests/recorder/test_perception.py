import io
import json

import pytest
from PIL import Image, ImageDraw, ImageFont

from recorder.models import RecordedEvent
from tests.support.builders import click, data_url
from tests.support.model import data_in, good
from tests.support.teams import work

BUTTON = {
    "type": "button",
    "label": "Save",
    "x": 50,
    "y": 50,
    "width": 100,
    "height": 30,
    "state": "normal",
    "confidence": 0.9,
}


def drawn(size=(640, 400)):
    """A button that says "Save", and a gear beside the word "Billing"."""
    image = Image.new("RGB", size, "white")
    pen, font = ImageDraw.Draw(image), ImageFont.load_default(22)
    pen.rectangle((100, 100, 300, 160), outline="black", width=3)
    pen.text((175, 118), "Save", "black", font)
    pen.text((100, 300), "Billing", "black", font)
    image.save(content := io.BytesIO(), "PNG")
    return {"screenshot": data_url(content.getvalue())}


def perceived(person, x, y, **options):
    person.send("/ingest", click(x=x, y=y) | drawn(**options))
    work()
    return RecordedEvent.objects.get()


@pytest.mark.parametrize(
    ("x", "y", "summary", "badge"),
    [
        (200, 130, "Click “Save”.", "OCR"),
        (215, 312, "Click the marked spot next to “Billing”.", "OCR"),
        (600, 30, "Click the marked spot on “Tickets”.", "Position only"),
    ],
)
def test_a_bare_point_gets_the_text_on_it_or_near_it(member, settings, x, y, summary, badge):
    settings.OCR = True
    row = perceived(member, x, y)
    assert row.summary == summary
    for path in (row.recording.get_absolute_url(), f"/events/{row.pk}/"):
        assert f">{badge}</span>" in member.portal.get(path).text


def test_without_ocr_the_inspector_says_so_and_shows_the_provenance(member):
    shown = member.portal.get(f"/events/{perceived(member, 200, 130).pk}/").text
    assert "OCR is turned off" in shown
    assert "scale_factor" in shown


def seeing(*elements):
    page = {"page_type": "form", "features": ["one button"], "elements": elements}
    return lambda request: json.dumps(page) if "image_width" in data_in(request) else good(request)


def test_vision_makes_a_screen_and_its_boxes_are_checked_against_the_image(member, model):
    model.behave = seeing(
        BUTTON,
        BUTTON | {"label": "Page", "width": 900, "height": 500},
        BUTTON | {"label": "Blank", "x": 700},
        BUTTON | {"label": "Outside", "y": 5000},
    )
    # The model is sent half of this size.
    row = perceived(member, 200, 130, size=(2560, 1600))
    seen = row.screenshot.vision_screen
    assert (seen.page_type, seen.features) == ("form", ["one button"])
    assert [(each.name, each.confidence) for each in seen.elements] == [("Save", 0.9), ("Page", 0.9)]
    assert row.event.target.vision.as_json() == {
        "type": "button",
        "rect_px": [100, 100, 200, 60],
        "confidence": 0.9,
    }
    assert ">Vision</span>" in member.portal.get(f"/events/{row.pk}/").text


def test_a_model_that_sees_what_is_not_there_adds_nothing(member, model):
    model.behave = seeing(BUTTON | {"x": 400})
    row = perceived(member, 450, 60)
    assert (row.screenshot.vision, row.event.target.evidence) == (None, [])
