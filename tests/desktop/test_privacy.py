import base64
import io

import pytest
from PIL import Image, ImageDraw

from core.screen.elements import ElementState
from core.screen.masking import mask_private_text
from core.screen.ocr import read_boxes
from desktop.capture import masking
from desktop.capture.privacy import PrivacyFilter
from desktop.capture.snapshots import to_data_url
from desktop.platforms.trees import Node, read_elements
from recorder.models import Screenshot
from recorder.perception import ocr
from tests.support.builders import data_url
from tests.support.teams import work


@pytest.mark.parametrize(
    ("text", "left"),
    [
        ("4242424242424242 12/29", "••• 12/29"),
        ("5555 5555 5555 444", "•••"),
        ("to zed.quill@acme", "to •••"),
        ("Order 40213 of 2026-12-29, 2026-12-30 for 2,500.00", None),
    ],
)
def test_addresses_and_card_numbers_are_masked_from_their_start(text, left):
    assert mask_private_text(text) == (left or text)


@pytest.mark.parametrize(
    ("caption", "place", "field", "is_secret"),
    [
        ("API key:", (0, 42, 80, 18), {}, True),
        ("Licence key", (100, 15, 80, 18), {}, True),
        ("Customer", (0, 42, 80, 18), {"placeholder": "PIN"}, True),
        ("Password", (0, 0, 80, 18), {"name": "Postal code"}, False),
    ],
)
def test_a_field_is_secret_by_the_label_beside_or_above_it_or_its_placeholder(
    caption, place, field, is_secret
):
    typed = ElementState(filled=True, value="tulip")
    nodes = [
        Node("a", "text", caption, place),
        Node("b", "textbox", rect_px=(100, 40, 200, 26), state=typed, **field),
    ]
    told = PrivacyFilter().mask(read_elements(nodes, lambda each: each, None)[1])
    assert (told.name, told.now.value) == (field.get("name", caption), None if is_secret else "tulip")


def test_the_server_paints_over_an_address_that_the_app_did_not_tell_of(editor, settings):
    settings.OCR, image, output = True, Image.new("RGB", (500, 200), "white"), io.BytesIO()
    for at, text in enumerate(("Rent", "ann.lee@example.com")):
        ImageDraw.Draw(image).text((20, 40 + 40 * at), text, "black", font_size=20)
    image.save(output, "PNG")
    recording = editor.send("recordings/", {"session_id": "a"}).json()["id"]
    event = {"type": "click", "app": "Sheets", "target": {"point": [60, 90]}}
    editor.send(
        f"recordings/{recording}/events/", {"event": event, "screenshot": data_url(output.getvalue())}
    )
    work()
    (row,) = editor.get(f"recordings/{recording}/events/")["results"]
    assert row["summary"] == "Click the marked spot next to “Rent”."
    assert [each.text for each in ocr.read_lines(Screenshot.objects.get().content())] == ["Rent"]


def sheet(*cells):
    image = Image.new("RGB", (600, 300), "white")
    for at, text in enumerate(cells):
        ImageDraw.Draw(image).text((20, 20 + 90 * at), text, "black", font_size=20)
    return image


def test_the_client_paints_over_what_only_the_pixels_show():
    cells = ("Rent and water for the month", "ann.lee@example.com", "+44 20 7946 0958")
    picture = base64.b64decode(masking.mask_picture(to_data_url(sheet(*cells))).partition(",")[2])
    assert [each.text for each in ocr.read_lines(picture)] == [cells[0]]


def test_one_small_address_in_a_large_empty_window_is_found():
    image = Image.new("RGB", (1920, 1080), "white")
    ImageDraw.Draw(image).text((700, 500), "al@ex.io", "black", font_size=12)
    colours = {colour for _, colour in masking.FrameMasker().masked(image).getcolors()}
    assert colours == {(255, 255, 255), (201, 201, 211)}


def test_a_mask_stays_in_a_video_while_other_rows_change():
    masker = masking.FrameMasker()
    masker.masked(sheet("ann.lee@example.com", "", "Rent"))
    frame = masker.masked(sheet("ann.lee@example.com", "Water", "5555 5555 5555 4444"))
    assert [text for text, _, _ in read_boxes(frame)] == ["Water"]


def test_with_no_ocr_no_picture_leaves(monkeypatch):
    monkeypatch.setattr("core.screen.ocr.import_problem", lambda: "OCR is not installed.")
    assert masking.mask_picture(to_data_url(sheet("Rent"))) is None
