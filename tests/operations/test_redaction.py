import io
import re

import pytest
from bs4 import BeautifulSoup
from django.apps import apps
from django.db import connection
from PIL import Image, ImageDraw

from core.screen.text_eraser import Eraser
from guidance.engine.observations import Acted
from guidance.runs.services import executions, starting
from infra.jobs.models import Job
from recorder.images import open_rgb
from recorder.models import Redaction, Screenshot
from recorder.services.redaction import ShownText, find_phrases
from teams.notifications.models import Event, Webhook
from tests.support.builders import create_ticket, data_url, form, tickets
from tests.support.tasks import a_task
from tests.support.teams import work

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
        image = open_rgb(b"".join(editor.portal.get(f"/steps/{version.steps.all()[1].pk}/screenshot/")))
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
        ("Jose Nunez", "For Jose\u0301 NÚÑEZ, at /jos%C3%A9-n%C3%BA%C3%B1ez/", "For •••, at /•••/"),
        ("Ann", "Type {ann} for Ann", "Type {ann} for •••"),
        ("(.*)", "Anything", "Anything"),
    ],
)
def test_a_phrase_is_erased_however_it_is_spelt(phrase, text, left):
    assert Eraser([phrase]).text(text) == left


def picture_with(*lines):
    image = Image.new("RGB", (520, 240), "white")
    for at, line in enumerate(lines):
        ImageDraw.Draw(image).text((20, 30 + 70 * at), line, "black", font_size=26)
    image.save(output := io.BytesIO(), "PNG")
    return f"![]({data_url(output.getvalue())})"


def ticks_in(page):
    boxes = BeautifulSoup(page.text, "html.parser").select("[name=change]")
    ticks = {}
    for each in boxes:
        label = "Picture in " * bool(each.find_parent("label").svg) + " ".join(each.parent.get_text().split())
        ticks[label] = (each["value"], each.has_attr("checked"))
    return ticks


def test_a_label_in_the_region_changes_no_sentence_and_no_other_guide(editor, settings):
    settings.OCR, shown = True, picture_with("Delivery address", "Account 55018273")
    guide = (
        f"# Correct a delivery address\n\n1. Open account 55018273. {shown}\n2. Edit the delivery address."
    )
    first, second = editor.imported(guide), editor.imported(guide)
    screenshot, untouched = (each.latest.steps.first().screenshot for each in (first, second))
    before = untouched.content()
    assert (
        editor.send(f"screenshots/{screenshot.pk}/redact/", {"region": [0, 0, 520, 240]}).status_code == 200
    )
    version = first.versions.get()
    assert [version.title, *(each.instruction for each in version.steps.all())] == [
        "Correct a delivery address",
        "Open •••.",
        "Edit the delivery address.",
    ]
    assert open_rgb(version.steps.first().screenshot.content()).getcolors() == [(520 * 240, (201, 201, 211))]
    assert second.latest.steps.first().screenshot.content() == before


def test_the_preview_offers_each_change_and_only_what_stays_ticked_is_made(editor, procedure):
    screenshot = procedure.published.steps.all()[1].screenshot
    other = editor.imported("# Another guide\n\n1. Look.")
    other.latest.steps.update(screenshot=screenshot)
    task, before = a_task(editor.member, procedure.site, f"Write to {NAME}"), screenshot.content()
    (later,) = Screenshot.objects.filter(events__data__type="click", events__data__url__endswith="/new")
    path, fields = (
        f"/screenshots/{screenshot.pk}/redact/",
        dict(zip(["x", "y", "width", "height"], FIELD, strict=True)),
    )
    stored, ticks = stored_text(), ticks_in(editor.portal.post(path, fields))
    assert stored_text().count("Neill") == stored.count("Neill")
    assert ticks["Another guide"][1]
    assert any(each.startswith(f"Write to {NAME}") and is_ticked for each, (_, is_ticked) in ticks.items())
    kept = ("Another guide", f"Help {NAME}Becomes")
    chosen = [value for label, (value, _) in ticks.items() if not label.startswith(kept)]
    assert str(later.pk) in chosen
    editor.portal.post(path, fields | {"erase": "", "change": chosen})
    Job.objects.exclude(kind="operations.redact").delete()
    work()
    task.refresh_from_db()
    assert task.goal == "Write to •••"
    assert set(procedure.versions.values_list("title", flat=True)) == {
        "Create ticket",
        f"Help {NAME}",
        "Help ••• again",
    }
    assert other.latest.steps.get().screenshot.content() == before
    for each in (screenshot, later):
        each.refresh_from_db()
        assert open_rgb(each.content()).getpixel((100, 55)) == (201, 201, 211)


def test_going_on_to_redact_saves_the_arrows_first(editor):
    procedure = editor.draft()
    step = procedure.draft.steps.first()
    fields = {"crop": [0, 0, 320, 200], "arrow": [10, 10, 90, 90], "marker": "on", "redact": ""}
    address = editor.portal.post(f"/procedures/{procedure.pk}/steps/{step.key}/markup/", fields).url
    assert address.startswith(f"/screenshots/{step.screenshot_id}/redact/")
    assert procedure.draft.steps.first().markup["arrows"] == [[10, 10, 90, 90]]


def test_only_the_marked_words_of_a_line_are_suggested():
    line = ShownText("Customer: Marta Quill", (0, 0, 210, 20), is_read=True)
    assert list(find_phrases([line], (98, 0, 120, 20))) == ["Marta Quill"]
