import re

import pytest
from django.apps import apps
from django.db import connection

from core.outbound.models import Event, Webhook
from core.screen.erasing import Eraser
from guidance.engine.observations import Acted
from guidance.services import executions, starting
from recorder.images import opened
from recorder.models import Redaction
from tests.support.builders import create_ticket, form, tickets

NAME = "Jürgen O’Neill"
FIELD = [40, 40, 120, 30]


def stored_text():
    index = connection.cursor().execute("SELECT block FROM procedures_search_data").fetchall()
    return str([index, *(list(model.objects.values()) for model in apps.get_models())])


@pytest.fixture
def procedure(editor):
    """In two versions and a draft, with a run, a comment, a review and a webhook's delivery."""
    Webhook.objects.create(team=editor.member.team, events=Event.values)
    made = editor.publish(editor.draft(create_ticket(NAME)))
    for title in (f"Help {NAME}", f"Help {NAME.upper()} again"):
        editor.send(f"procedures/{made.pk}/", {"title": title}, "patch")
        if "again" not in title:
            editor.publish(made)
    step = made.published.steps.first().key
    marks = {"heading": NAME, "markup": {"captions": [{"at": [9, 9], "text": NAME}]}}
    editor.send(f"procedures/{made.pk}/steps/{step}/", marks, "patch")
    editor.send(f"procedures/{made.pk}/review/", {"note": NAME})
    editor.send("comments/", {"procedure": made.pk, "step": step, "text": NAME})
    starting.start(editor.member, made.pk, request_id="trial", draft=True)
    run = starting.start(editor.member, made.pk, request_id="one")
    executions.report_screen(run, tickets(NAME))
    executions.report(run, Acted(action="click", ref="other", label=NAME))
    return made


def test_pixels_and_text_go_from_every_version_and_run(
    editor, procedure, settings, django_capture_on_commit_callbacks
):
    screenshot = procedure.published.steps.all()[1].screenshot
    old_file = settings.MEDIA_ROOT / screenshot.file.name
    assert "Neill" in stored_text()
    with django_capture_on_commit_callbacks(execute=True):
        assert editor.send(f"screenshots/{screenshot.pk}/redact/", {"region": FIELD}).status_code == 200

    assert re.findall("(?i).{0,80}neill", stored_text()) == []
    assert not old_file.exists()
    for version in procedure.versions.all():
        image = opened(b"".join(editor.portal.get(f"/steps/{version.steps.all()[1].pk}/screenshot/")))
        assert (image.getpixel((100, 55)), image.getpixel((200, 150))) == ((201, 201, 211), (3, 0, 0))
    assert Redaction.objects.get().author == editor.member.user


def test_a_redacted_procedure_still_runs(editor, procedure):
    screenshot = procedure.published.steps.all()[1].screenshot
    editor.send(f"screenshots/{screenshot.pk}/redact/", {"region": FIELD, "phrases": [NAME, "input", "url"]})
    run = starting.start(editor.member, procedure.pk, request_id="two")
    for screen, action, ref in [(form(), "input", "Subject"), (form("Other"), "click", "Save")]:
        executions.report_screen(run, screen)
        executions.report(run, Acted(action=action, ref=ref))
    executions.report_screen(run, tickets("Other"))
    assert run.state.outcomes == ["verified"] * 3


@pytest.mark.parametrize("region", [[900, 900, 10, 10], [0, 0, 0, 10], "all"])
def test_a_bad_region_erases_nothing(editor, procedure, region):
    before = stored_text()
    response = editor.send(
        f"screenshots/{procedure.published.steps.first().screenshot_id}/redact/", {"region": region}
    )
    assert (response.status_code, response.json()["field"][:6]) == (400, "region")
    assert stored_text() == before


@pytest.mark.parametrize(
    ("phrase", "text", "left"),
    [
        ("Ann Lee", "Joann Leeds met ANN  LEE.", "Joann Leeds met •••."),
        ("Ann Lee", "/people/ann-lee?q=Ann%20Lee&r=Ann+Lee", "/people/•••?q=•••&r=•••"),
        ("Jürgen", "/p/J%C3%BCrgen", "/p/•••"),
        ("王小明", "已保存王小明的记录", "已保存•••的记录"),
        (
            "He has had migraines since childhood. Do not tell his employer.",
            "Type “He has had migraines since childhood, Do not…”.",
            "Type “•••”.",
        ),
        ("(.*)", "Anything", "Anything"),
    ],
)
def test_a_phrase_is_erased_however_it_is_spelt(phrase, text, left):
    assert Eraser([phrase]).text(text) == left
