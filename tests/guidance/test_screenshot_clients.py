"""The webhook with a model's eyes. tests/browser/guidance/test_pixels_only.py has it with OCR."""

import io
import json

import pytest
from PIL import Image

from core import limits
from guidance.assist.models import Inquiry
from guidance.runs.models import Execution
from tests.support.builders import data_url, form, page, tickets
from tests.support.model import data_in


@pytest.fixture
def procedure(editor, settings, monkeypatch):
    settings.OCR = False
    monkeypatch.setattr(limits, "INQUIRY_SECONDS", 0)
    return editor.publish()


@pytest.fixture
def send(procedure, member):
    content = io.BytesIO()
    Image.effect_noise((640, 480), 60).save(content, "PNG")

    def send(**more):
        body = {"session_id": "s", "screenshot_url": data_url(content.getvalue())}
        return member.send(
            "/webhook/screenshot-event", body | {"viewport": {"width": 320, "height": 240}} | more
        )

    send.screenshot = data_url(content.getvalue())
    return send


@pytest.fixture
def shows(send, model):
    def shows(screen, **more):
        elements = [
            {"type": "alert" if each.role == "status" else each.role, "label": each.label, "confidence": 0.9}
            | {
                "x": 20,
                "y": 60 * at,
                "width": 200,
                "height": 40,
                "state": "filled" if each.now.filled else "normal",
            }
            for at, each in enumerate(screen.elements)
        ]
        seen = json.dumps({"page_type": "content", "features": [], "elements": elements})
        model.behave = lambda request: seen if "image_width" in data_in(request) else "{}"
        response = send(**more)
        assert response.status_code == 200, response.content
        return response.json()

    return shows


def test_screenshots_alone_take_a_run_to_its_end(procedure, shows):
    assert "offer" not in shows(page("/", "Weather"))
    answer = shows(tickets())
    assert (answer["offer"]["procedure"], answer["intent"]["description"]) == (
        str(procedure.pk),
        "Work on “Tickets”",
    )
    assert len(Inquiry.objects.get().clues["screens"]) == 2
    assert shows(tickets(), start=procedure.pk)["guidance"]["step"]["area"] == [10, 30, 100, 20]
    screens = [tickets(), form(), form(), form("Laptop"), tickets(), page("/", "Mark this run as done")]
    numbers = [shows(each, start=procedure.pk)["guidance"]["step"]["number"] for each in screens]
    assert numbers == [1, 2, 2, 3, 3, 3]
    for _ in range(2):
        assert shows(tickets("Laptop"), start=procedure.pk)["guidance"]["status"] == "completed"
    # Pixels show no address, so a step with a check of that is done but not verified.
    assert Execution.objects.get().state.outcomes == ["unchecked", "verified", "unchecked"]


def step_at(answer):
    return answer["guidance"].get("step", {}).get("number")


def test_a_default_is_no_entry_and_a_step_can_be_done_again(procedure, shows):
    shows(tickets(), start=procedure.pk)
    assert step_at(shows(form("A default"))) == 2
    assert step_at(shows(tickets(), press={"button": "back", "step": 2})) == 1
    assert step_at(shows(form())) == 2


def test_walking_away_from_the_last_step_does_not_end_the_run(procedure, shows, editor):
    last = procedure.published.steps.last().key
    editor.send(f"procedures/{procedure.pk}/steps/{last}/", {"success_conditions": []}, "patch")
    shows(tickets(), start=editor.publish(procedure).pk)
    screens = [form(), form("Laptop"), tickets(), form("Laptop"), tickets("Laptop")]
    assert [step_at(shows(each)) for each in screens] == [2, 3, 3, 3, None]


def test_a_client_joins_where_it_is_and_can_press_a_button_once(procedure, shows):
    assert shows(form())["offer"]["step"] == 2
    assert shows(form(), start=procedure.pk)["guidance"]["step"]["number"] == 2
    for _ in range(2):
        assert shows(form(), press={"button": "skip", "step": 2})["guidance"]["step"]["number"] == 3


def test_an_uploaded_screenshot_is_named_by_its_address_and_nothing_is_fetched(
    send, shows, member, editor, model
):
    own, theirs = (
        each.send("uploads/", {"screenshot": send.screenshot}).json()["url"] for each in (member, editor)
    )
    assert shows(tickets(), screenshot_url=own)["offer"]
    asked = len(model.requests)
    for url in (theirs, f"{model.url}/shot.png", "http://[", "data:image/png;base64,AAAA"):
        response = send(screenshot_url=url)
        assert (response.status_code, response.json()["field"]) == (400, "screenshot_url")
    assert len(model.requests) == asked


def test_it_says_so_when_it_has_no_way_to_see(send):
    assert "STEPMARK_OCR" in send().json()["detail"]
    assert send(viewport={"width": 0, "height": 1}).json()["field"] == "viewport.width"
