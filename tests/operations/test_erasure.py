"""Retention, and what an owner can find, export and erase."""

import io
import json
import re
import zipfile
from datetime import timedelta

import pytest
from asgiref.sync import async_to_sync
from django.apps import apps
from django.core.files.storage import default_storage
from django.utils import timezone
from PIL import Image, ImageDraw

from core.messages import say, say_count, to_json
from guidance.runs.models import Execution, SeenScreen
from guidance.runs.services.replay import first_difference
from infra.jobs.models import Job
from infra.jobs.services import enqueue_hourly_jobs
from operations.services.backups import tables
from operations.services.erasure import texts
from operations.services.erasure.messages import MessageEraser
from procedures.models import Procedure
from recorder.images import open_rgb
from recorder.models import Recording, Screenshot
from recorder.perception import ocr
from teams import activity
from teams.models import Activity, Team, User
from teams.notifications.models import Event, Webhook
from teams.services.people import add_member
from tests.support.builders import click, create_ticket, data_url, form, subject
from tests.support.runs import Run
from tests.support.teams import Colleague, work
from tests.support.texts import output
from tests.support.texts import text as run_of
from tests.support.world import addresses, seed_data


def tables_with(text):
    return {
        name
        for name, table in tables.list_tables(apps).items()
        if text.lower().encode() in b"".join(tables.dump(table)).lower()
    }


def unzipped(response):
    async def content():
        return b"".join([each async for each in response])

    return zipfile.ZipFile(io.BytesIO(async_to_sync(content)()))


def carried_out(person, path, **fields):
    """The page of an erasure, once its job is done."""
    address = person.portal.post(path, fields).url
    work()
    return person.portal.get(address).text


def erase(owner, text, **choices):
    return carried_out(owner, "/settings/data/text/", text=text, erase="", **choices)


def age(model, days):
    model.objects.update(created_at=timezone.now() - timedelta(days=days))


@pytest.mark.parametrize(
    ("days", "recording_days", "kept"),
    [(29, "", (True, True)), (31, "", (False, True)), (11, 10, (True, False))],
)
def test_screens_and_recordings_expire_and_runs_and_procedures_do_without(owner, days, recording_days, kept):
    procedure = owner.publish()
    run = Run(owner, procedure)
    run.reaches_save(form("Laptop"))
    if recording_days:
        owner.portal.post("/settings/data/", {"screen_days": 30, "recording_days": recording_days})
    age(SeenScreen, days)
    age(Recording, days)
    enqueue_hourly_jobs()
    work()
    assert (SeenScreen.objects.exists(), Recording.objects.exists()) == kept
    execution = Execution.objects.get()
    assert first_difference(execution) is None
    assert owner.portal.get(execution.get_absolute_url()).status_code == 200
    assert all(step.screenshot.content() for step in procedure.published.steps.all())
    run.execution = execution
    assert run.sees(form("Laptop")).highlight == "Save"


@pytest.mark.parametrize("text", ["Wexford Quill", "Дарья Волкова"])
def test_a_text_is_found_and_erased_from_every_table_and_all_pages_still_open(owner, text):
    other, objects = Colleague("owner", team="Other"), seed_data(owner, f"{text}!")
    stored = json.dumps(text)[1:-1]
    assert len(tables_with(stored)) > 20
    assert "It appears nowhere" in other.portal.post("/settings/data/text/", {"text": text}).text
    found = owner.portal.post("/settings/data/text/", {"text": text.upper()}).text
    assert all(
        objects[each].get_absolute_url() in found for each in ("procedures", "recordings", "tasks", "batches")
    )
    assert "Names of single sign-on groups" in erase(owner, text)
    found = owner.portal.post("/settings/data/text/", {"text": text}).text
    assert re.findall(r"<div><b>(.*?)</b>", found) == ["Names of single sign-on groups", "Groups"]
    # A group is named by the identity provider, and a secret by the environment.
    assert tables_with(stored) <= {"teams_grouprole.ndjson", "teams_group.ndjson", "guidance_schedule.ndjson"}
    for path in addresses(objects):
        assert owner.portal.get(path).status_code < 500


def test_an_erased_text_goes_from_the_pixels_where_it_was_shown(owner):
    items = create_ticket("Wexford")
    items[4] = form("Wexford").replace(elements=[subject("Wexford").replace(rect_px=(200, 100, 80, 20))])
    recording = owner.record(items)
    assert "It has been erased" in erase(owner, "Wexford")
    image = open_rgb(recording.events.last().screenshot.content())
    assert (image.getpixel((240, 110)), image.getpixel((240, 150))) == ((201, 201, 211), (5, 0, 0))


def test_pictures_that_nobody_has_read_are_owned_up_to(owner):
    procedure = owner.publish()
    Recording.objects.all().delete()
    page = erase(owner, "Printer on fire")
    assert "erased from what could be searched" in page
    assert procedure.get_absolute_url() in page.partition("redact what you see")[2]


def test_a_text_that_is_only_in_a_picture_is_found_once_that_is_read(owner, settings):
    image = Image.new("RGB", (500, 200), "white")
    ImageDraw.Draw(image).text((20, 80), "Harbour Bakery", "black", font_size=32)
    image.save(output := io.BytesIO(), "PNG")
    for body in (click(at=1), click(at=2) | {"screenshot": data_url(output.getvalue())}):
        owner.api.post("/ingest", body, "application/json")
    work()
    settings.OCR = True

    def post(**button):
        return owner.portal.post("/settings/data/text/", {"text": "Harbour Bakery"} | button).text

    assert "2 screenshots may show it" in post()
    assert "They are being read" in post(read="")
    work()
    assert ("Text read from screenshots" in post(), "may show it" in post()) == (True, False)
    assert "It has been erased</h2>" in erase(owner, "Harbour Bakery")
    assert [ocr.read_lines(each.content()) for each in Screenshot.objects.all()] == [[], []]


def test_an_export_has_the_teams_own_rows_and_files_and_no_secret(owner):
    seed_data(Colleague("owner", team="Other"), "Elsewhere")
    objects = seed_data(owner, "Wexford")
    archive = unzipped(owner.portal.post("/settings/data/export/"))
    content = b"".join(map(archive.read, archive.namelist()))
    assert archive.read(f"files/{objects['screenshots'].file.name}") == objects["screenshots"].content()
    assert {"procedures_edit.ndjson", "recorder_rawworkflow_events.ndjson"} <= set(archive.namelist())
    hidden = [
        "Elsewhere",
        "other.example",
        objects["links"].secret,
        objects["webhooks"].secret,
        objects["tokens"].digest,
    ]
    assert [each for each in ("Wexford", *hidden) if each.encode() in content] == ["Wexford"]


def test_a_persons_data_is_exported_and_deleted_and_what_they_published_stays(owner):
    leaver = Colleague("owner", name="leaver")
    procedure, email = seed_data(leaver)["procedure"], leaver.member.user.email
    owner.record(create_ticket("Mine"), "own")
    archive = unzipped(owner.portal.post("/settings/data/person/export/", {"email": email.upper()}))
    assert len(archive.read("recorder_recording.ndjson").splitlines()) == 2
    assert b"Mine" not in archive.read("recorder_recordedevent.ndjson")
    assert "guidance_logentry.ndjson" in archive.namelist()
    assert (
        Colleague("owner", team="Other")
        .portal.post("/settings/data/person/delete/", {"email": email})
        .status_code
        == 404
    )
    assert "It has been erased" in carried_out(owner, "/settings/data/person/delete/", email=email)
    assert tables_with(email) == set()
    assert (Recording.objects.count(), Procedure.objects.get(pk=procedure.pk).owner) == (1, owner.member.user)
    assert "A former member" in owner.portal.get(procedure.get_absolute_url()).text


def test_a_team_is_deleted_with_its_files_and_its_people_who_are_in_no_other(
    owner, settings, django_capture_on_commit_callbacks
):
    seed_data(owner, "Wexford")
    other = Colleague("owner", team="Other")
    add_member(other.member.team, owner.member.user.email, "member")
    team = owner.member.team_id
    default_storage.save(f"screenshots/{team}/ab/named-by-no-row.png", io.BytesIO(b"Wexford"))
    assert owner.portal.post("/settings/data/delete/", {"name": "Other", "_team": team}).status_code == 400
    owner.portal.post("/settings/data/delete/", {"name": " support", "_team": team})
    assert owner.send("me/", method="get").status_code == 401
    with django_capture_on_commit_callbacks(execute=True):
        work()
    assert (list(Team.objects.all()), set(User.objects.all())) == (
        [other.member.team],
        {owner.member.user, other.member.user},
    )
    assert (tables_with("Wexford"), [each for each in settings.MEDIA_ROOT.rglob("*") if each.is_file()]) == (
        set(),
        [],
    )


def steps_of(procedure):
    return [each.instruction for each in procedure.latest.steps.all()]


def test_a_text_is_found_with_other_accents_and_within_words(owner):
    procedure = owner.imported("1. Call ZOË MÜLLER-ŁOŚ.\n2. Call Zoe Mueller-Los.\n3. Quote AB7731902X.")
    erase(owner, "zoë müller łoś")
    assert "ab7731902x" in owner.portal.post("/settings/data/text/", {"text": "7731902"}).text
    erase(owner, "7731902")
    assert steps_of(procedure) == ["Call •••.", "Call •••.", "Quote AB•••X."]


def test_a_short_name_goes_only_from_the_longer_words_that_the_owner_ticks(owner):
    procedure = owner.imported("1. Ask Ann about planning.\n2. Open Anns folder.")
    erase(owner, "Ann", offered=["planning", "anns"], word=["anns"])
    assert steps_of(procedure) == ["Ask ••• about planning.", "Open •••s folder."]


def test_deleting_a_person_who_is_called_by_a_common_word_blanks_nothing_else(owner):
    leaver = Colleague("editor", name="bill")
    User.objects.filter(pk=leaver.member.user_id).update(name="Bill")
    Colleague("member", name="mary.bill")
    Webhook.objects.create(team=owner.member.team, events=Event.values)
    leaver.publish(leaver.imported("# Bill a customer\n\n1. Send the bill."))
    Activity.objects.create(team=owner.member.team, words="deleted a recording by Bill for good.")
    Job.objects.all().delete()
    carried_out(owner, "/settings/data/person/delete/", email="bill@support.example")
    assert {
        "published version 1 of “Bill a customer”.",
        "added mary.bill@support.example with the role member.",
        "added a former member with the role editor.",
        "deleted a recording by a former member for good.",
    } <= set(Activity.objects.values_list("words", flat=True))
    assert tables_with('"bill@support.example') == set()


@pytest.mark.parametrize(
    ("written", "sought"), [("مُحَمَّد أحمد", "محمد احمد"), ("שָׂרָה כֹּהֵן", "שרה כהן"), ("**Wał**ęsa", "Walesa")]
)
def test_vowel_marks_and_bold_letters_do_not_hide_a_name(owner, written, sought):
    procedure = owner.imported(f"1. Call {written} now.")
    erase(owner, sought)
    assert steps_of(procedure) == ["Call ••• now."]


def test_a_name_in_several_runs_of_a_template_is_erased(owner):
    outputs = [output("Letter", "Dear Jür", run_of("gen Groß", "bold"), "mann, hello")]
    template = owner.send("templates/", {"name": "Letter", "outputs": outputs}).json()["id"]
    assert "It has been erased</h2>" in erase(owner, "Jürgen Großmann")
    stored = json.dumps(owner.get(f"templates/{template}/")["outputs"], ensure_ascii=False)
    assert re.findall(r'"text": "([^"]+)"', stored) == ["Dear •••", "•••", "•••, hello"]


def test_the_owner_is_asked_about_two_sentences_and_told_of_a_word_that_was_not_offered(owner):
    procedure = owner.imported("1. Thank Ann. Lee Street is next.\n2. Call Ann Lee.")
    assert 'value="ann. lee"' in owner.portal.post("/settings/data/text/", {"text": "Ann Lee"}).text
    assert "It is still in" in erase(owner, "Ann Lee")
    assert "It is still in" not in erase(owner, "Ann Lee", offered=["ann. lee"])
    assert steps_of(procedure) == ["Thank Ann. Lee Street is next.", "Call •••."]


def test_folders_that_come_to_have_one_name_both_stay(owner):
    for name in ("HR Wałęsa", "HR Walesa"):
        owner.send("folders/", {"name": name})
    erase(owner, "Wałęsa")
    assert sorted(each["name"] for each in owner.get("folders/")["results"]) == ["HR •••", "HR ••• 2"]


def test_a_name_on_two_lines_of_a_picture_is_erased_and_an_unknown_script_is_owned_up_to(owner, settings):
    settings.OCR, image = True, Image.new("RGB", (500, 200), "white")
    ImageDraw.Draw(image).text(
        (20, 40), "Signed by Helga\nBrandtner today", "black", font_size=32, spacing=20
    )
    image.save(file := io.BytesIO(), "PNG")
    owner.imported(f"1. Look. ![]({data_url(file.getvalue())})")
    owner.portal.post("/settings/data/text/", {"text": "Helga Brandtner", "read": ""})
    work()
    erase(owner, "Helga Brandtner")
    assert (ocr.read_lines(Screenshot.objects.get().content()), tables_with("Brandtner")) == ([], set())
    assert "does not know all" in owner.portal.post("/settings/data/text/", {"text": "Иван Петров"}).text


def test_a_text_is_erased_from_the_values_of_messages_and_their_templates_stay(owner):
    def line(name):
        return say("greeted {whom}.", whom=say_count("{name} once", "{name} {count} times", 2, name=name))

    activity.log(owner.member, activity.Kind.EDITED, line("Marta Quill"))
    webhook = Webhook.objects.create(team=owner.member.team)
    delivery = webhook.deliveries.create(team=owner.member.team, data={"any": [to_json(line("Marta Quill"))]})
    assert list(texts.find(owner.member, "Marta Quill").places) == ["Mail and webhooks", "The activity log"]
    assert not texts.find(owner.member, "greeted").places
    for text in ("greeted", "Marta Quill"):
        assert "It has been erased</h2>" in erase(owner, text)
    delivery.refresh_from_db()
    assert (
        [to_json(Activity.objects.get(kind="edited").words)] == delivery.data["any"] == [to_json(line("•••"))]
    )
    assert not tables_with("Quill")


def test_a_spared_sentence_keeps_its_values():
    kept, other = say("Click “{name}”.", name="Save"), say("Find “{name}”.", name="Save")
    eraser = MessageEraser(["Save"], spared=[str(kept)])
    assert [eraser.text(each).values["name"] for each in (kept, other)] == ["Save", "•••"]


def test_a_deleted_persons_address_leaves_messages_that_stay_translatable(owner, member):
    carried_out(owner, "/settings/data/person/delete/", email=member.member.user.email)
    lines = {each.words: each.words for each in Activity.objects.all()}
    assert lines["removed a former member from the team."].template == "removed {email} from the team."
    assert not tables_with(member.member.user.email)


def test_a_backup_keeps_messages(owner):
    before = [to_json(each.words) for each in Activity.objects.order_by("pk")]
    rows = [json.loads(each) for each in tables.dump(Activity)]
    for row in rows:
        Activity.objects.filter(pk=row["id"]).update(words=row["words"])
    assert [to_json(each.words) for each in Activity.objects.order_by("pk")] == before
