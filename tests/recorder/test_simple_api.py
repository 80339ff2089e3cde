import codecs
import json

import pytest

from core import limits
from infra.jobs.models import Job
from recorder.models import RecordedEvent, RecordedScreen, Recording, RefinedWorkflow, Screenshot
from tests.support.builders import click, data_url, image
from tests.support.teams import work

TWICE = [
    "/tickets",
    "/tickets/1",
    "/tickets/1/close",
    "/tickets",
    "/tickets/2",
    "/tickets/2/close",
    "/tickets",
]


@pytest.fixture(autouse=True)
def no_worker_to_wait_for(monkeypatch):
    monkeypatch.setattr(limits, "FINALIZE_SECONDS", 0)


def ingest(person, paths, session="s1"):
    for at, path in enumerate(paths):
        assert person.send("/ingest", click(session, path, at)).json() == {"status": "ok"}


def test_duplicates_are_merged_and_the_map_is_kept(member):
    ingest(member, TWICE)
    answer = member.send("/finalize-session", {"sessionId": "s1"}).json()
    screens = ["Tickets", "Tickets details", "Tickets close"]
    assert answer["ok"] is True
    assert [[step["screen"] for step in raw["steps"]] for raw in answer["raw"]] == [screens, screens]
    (refined,) = answer["refined"]
    assert refined["steps"] == answer["raw"][0]["steps"]
    assert RefinedWorkflow.objects.get().sources.count() == 2
    (listed,) = member.get("/workflows")
    assert (listed["sessionId"], listed["refinedJson"]) == ("s1", refined)
    assert listed["createdAt"] > 10**12


def test_repeating_stores_nothing_twice(member):
    ingest(member, TWICE)
    ingest(member, TWICE)
    answers = [member.send("/finalize-session", {"sessionId": "s1"}).json() for _ in range(2)]
    work()
    assert answers[0] == answers[1]
    assert (RecordedEvent.objects.count(), RefinedWorkflow.objects.count()) == (len(TWICE), 1)


def test_with_no_workflow_no_model_is_called(member, model):
    ingest(member, ["/tickets"] * 3)
    assert member.send("/finalize-session", {"sessionId": "s1"}).json() == {
        "ok": True,
        "raw": [],
        "refined": [],
    }
    assert model.requests == []


def test_a_point_is_stored_in_physical_pixels(member):
    member.send("/ingest", click(scaleFactor=2))
    assert RecordedEvent.objects.get().event.target.box_in_image() == (80, 120, 0, 0)


def test_a_finalized_recording_takes_no_more(member):
    ingest(member, TWICE)
    member.send("/finalize-session", {"sessionId": "s1"})
    response = member.send("/ingest", click(at=99))
    assert (response.status_code, response.json()["field"]) == (409, "payload.sessionId")


@pytest.mark.parametrize(
    "encode",
    [
        lambda text: codecs.BOM_UTF8 + text.encode(),
        lambda text: text.encode("utf-16"),
        lambda text: text.replace("\n", "\r\n").encode(),
    ],
)
def test_a_body_as_people_save_it_reads_like_a_clean_one(member, encode):
    body = encode(json.dumps(click(session="café"), indent=1, ensure_ascii=False))
    assert member.send("/ingest", body).status_code == 200
    assert Recording.objects.get().session_id == "café"


BAD = {
    "malformed JSON": (b'{"payload": ', 400, "body"),
    "not an object": ([], 400, "body"),
    "not UTF-8": (b'{"a": "\xff"}', 400, "body"),
    "too deep": (b"[" * 100_000, 400, "body"),
    "no payload": ({"screenshot": data_url()}, 400, "payload"),
    "a word for a number": (click(x="left"), 400, "payload.x"),
    "true for a number": (click(y=True), 400, "payload.y"),
    "not a number": (click(x=float("nan")), 400, "payload.x"),
    "a time beyond any calendar": (click(timestamp=10**30), 400, "payload.timestamp"),
    "an unknown event": (click(eventType="wave"), 400, "payload.eventType"),
    "an empty session": (click(session=""), 400, "payload.sessionId"),
    "no scale": (click(scaleFactor=0), 400, "payload.scaleFactor"),
    "a link for an image": (click() | {"screenshot": "https://desk.example/a.png"}, 400, "screenshot"),
    "not base64": (click() | {"screenshot": "data:image/png;base64,@@@"}, 400, "screenshot"),
    "not an image": (click() | {"screenshot": data_url(b"<svg/>")}, 400, "screenshot"),
    "half an image": (click() | {"screenshot": data_url(image()[:-200])}, 400, "screenshot"),
    "too many pixels": (lambda: click() | {"screenshot": data_url(image((8000, 6000)))}, 413, "screenshot"),
    "too many bytes": (
        lambda: click() | {"screenshot": data_url(bytes(limits.IMAGE_BYTES + 9))},
        413,
        "screenshot",
    ),
}


@pytest.mark.parametrize(("body", "status", "field"), BAD.values(), ids=BAD)
def test_bad_input_names_its_field_and_stores_nothing(member, settings, body, status, field):
    response = member.send("/ingest", body() if callable(body) else body)
    assert (response.status_code, response.json()["field"]) == (status, field)
    assert response.json()["detail"].startswith(f"{field}: ")
    assert not any(model.objects.exists() for model in (Recording, RecordedScreen, Screenshot, Job))
    assert not settings.MEDIA_ROOT.exists()


@pytest.mark.parametrize(("session", "status"), [("unknown", 404), (7, 400), (None, 400)])
def test_finalizing_needs_a_known_recording(member, session, status):
    response = member.send("/finalize-session", {"sessionId": session})
    assert (response.status_code, response.json()["field"]) == (status, "sessionId")
