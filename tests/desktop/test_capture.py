"""What the client records, on each system."""

import base64
import io
import json
import sqlite3
import sys
import time
from contextlib import closing, contextmanager

import pytest
from PIL import Image

from core.screen.geometry import centre, to_image
from core.screen.targets import Target
from desktop.capture.poller import Poller
from desktop.capture.snapshots import PAINT
from desktop.connection import Connection
from desktop.outbox import Outbox
from desktop.platforms import open_platform
from desktop.settings import Account
from tests.desktop.test_contract import control
from tests.support import x11
from tests.support.mac import Mac
from tests.support.office import SAVE, box_of
from tests.support.processes import free_port, run, wait_for


class Session:
    """A recording with no server in reach, so that all of it stays in the outbox."""

    def __init__(self, me, connection, poller, path):
        self.me, self.connection, self.poller, self.path = me, connection, poller, path

    def looks(self):
        """Until the client has read the active window as it is now."""
        since = time.time() + 0.2
        wait_for(
            lambda: (
                (last := self.poller.last_read(self.poller.platform.active_window()))
                and last.frame.at > since
            )
        )

    def click(self, name, **options):
        point = centre(control(self.poller.platform, name).rect_px)
        self.looks()
        self.me.click(point, **options)

    def parcels(self, route):
        with closing(sqlite3.connect(self.path)) as db:
            return [
                json.loads(body)
                for (body,) in db.execute("SELECT body FROM parcels WHERE route = ?", [route])
            ]

    def events(self):
        self.connection.pause()
        events = [each["event"] | {"screenshot": each.get("screenshot")} for each in self.parcels("events")]
        return [each for each in events if each["id"] not in [other.get("replaces") for other in events]]


@pytest.fixture
def recording(tmp_path):
    @contextmanager
    def begun(me, video=None, excluded=()):
        with closing(open_platform()) as platform, closing(Poller(platform)) as poller:
            account, path = Account(token="t", email="a@example.com", team="T"), tmp_path / "outbox"
            away = f"http://127.0.0.1:{free_port()}"
            with closing(
                Connection(away, account, Outbox(path, "c"), poller, lambda: excluded)
            ) as connection:
                connection.record(video)
                yield Session(me, connection, poller, path)

    return begun


def told(events):
    return [
        (each["type"], each.get("target", {}).get("a11y", {}).get("name"), each.get("value"))
        for each in events
    ]


def picture_of(event):
    return Image.open(io.BytesIO(base64.b64decode(event["screenshot"].partition(",")[2]))).convert("RGB")


def test_each_step_has_its_control_as_it_was_and_typing_is_one_step_a_field(me, recording):
    with recording(me) as session:
        session.click("Customer")
        me.type("Ann")
        wait_for(lambda: session.parcels("events"))
        me.type(" Lee")
        session.click("PIN")
        me.type("tulip")
        session.click("Urgent")
        me.press("Ctrl+S")
        session.click("Save")
        session.click("File")
        session.click("Archive")
        wait_for(lambda: session.connection.recorder.steps == 7, explain=lambda: told(session.events()))
        events = session.events()
    assert told(events) == [
        ("input", "Customer", "Ann Lee"),
        ("input", "PIN", None),
        ("check", "Urgent", "true"),
        ("key", None, "Ctrl+S"),
        ("click", "Save", None),
        ("click", "File", None),
        ("click", "Archive", None),
    ]
    assert events[2]["target"]["a11y"]["state"]["checked"] is False
    save, pin = (Target.read(events[at]["target"]) for at in (4, 1))
    assert box_of(picture := picture_of(events[4]), SAVE, 110) == pytest.approx(save.box_in_image(), abs=2)
    assert box_of(picture.crop(corners(to_image(pin.place, pin.provenance))), PAINT, 4)[2] >= pin.place[2] - 4
    assert b"tulip" not in session.path.read_bytes()


def corners(box):
    return box[0], box[1], box[0] + box[2], box[1] + box[3]


def test_an_app_that_hangs_gets_its_click_recorded_without_a_control(me, recording):
    with closing(open_platform()) as platform:
        point = centre(control(platform, "Save").rect_px)
    me.hang()
    with recording(me) as session:
        me.click(point)
        wait_for(lambda: session.parcels("events"))
        (event,) = session.events()
    assert (event["target"]["point"], "a11y" in event["target"]) == (pytest.approx(point, abs=1), False)
    assert event["limitation"]["reason"].endswith("does not answer.")
    assert event["screenshot"]


@pytest.mark.parametrize(
    ("permission", "lacks"), [("Accessibility", "a11y"), ("Screen Recording", "screenshot")]
)
def test_without_a_permission_the_click_is_recorded_with_the_reason_and_the_remedy(
    on_a_mac, recording, permission, lacks
):
    with on_a_mac(Mac()) as mac:
        point = centre(control(open_platform(), "Save").rect_px)
        mac.denied.add(permission)
        with recording(mac) as session:
            session.looks()
            mac.click(point)
            wait_for(lambda: session.parcels("events"))
            (event,) = session.events()
    assert [name for name in ("a11y", "screenshot") if not (event | event["target"]).get(name)] == [lacks]
    assert f"Privacy & Security → {permission}" in event["limitation"]["remedy"]


@pytest.fixture
def form(on_linux, tmp_path):
    with x11.Workplace("gtk", 1, tmp_path) as opened:
        opened.place(50, 50)
        yield opened


def test_an_excluded_app_leaves_no_trace_even_where_it_covers_another(form, recording, tmp_path):
    with x11.Workplace("qt", 1, tmp_path) as private, recording(form, excluded=["dispatch"]) as session:
        private.place(250, 60)
        platform = session.poller.platform
        wait_for(lambda: platform.active_window().rect_px[0] < 300)
        private.click(centre(control(platform, "Save").rect_px))
        private.type("hidden")
        wait_for(lambda: private.has_saved)
        x, y, _, height = next(
            each for each in platform.scan(platform.windows()[1]) if each.name == "Save"
        ).rect_px
        run("xdotool", "mousemove", round(x + 20), round(y + height / 2))
        wait_for(lambda: session.poller.last_read(platform.windows()[1]))
        run("xdotool", "click", 1)
        wait_for(lambda: session.parcels("events"))
        (event,) = session.events()
    assert told([event]) == [("click", "Save", None)]
    assert box_of(picture_of(event), SAVE, 60)[3] <= height + 2
    assert b"Dispatch" not in session.path.read_bytes()


def test_addresses_and_card_numbers_are_masked_and_other_presses_have_their_kinds(form, recording):
    with recording(form) as session:
        session.click("Customer")
        form.type("ann@example.com 4111 1111 1111 1111 no. 1234567890")
        session.click("Save", button="right")
        session.looks()
        run("xdotool", "click", "--repeat", 2, "--delay", 80, 1)
        session.looks()
        run("xdotool", "mousedown", 1, "mousemove_relative", "--", 0, -200, "mouseup", 1)
        wait_for(lambda: session.connection.recorder.steps == 4)
        events = session.events()
    assert told(events) == [
        ("input", "Customer", "••• ••• no. 1234567890"),
        ("right_click", "Save", None),
        ("double_click", "Save", None),
        ("drag", "Save", None),
    ]
    assert b"ann@ex" not in session.path.read_bytes()


def test_without_an_encoder_the_recording_goes_on_and_says_why_it_has_no_video(form, recording, monkeypatch):
    monkeypatch.setitem(sys.modules, "av", None)
    with recording(form, video=(0, 0, 400, 300)) as session:
        session.click("Save")
        wait_for(lambda: session.parcels("events"))
    (note,) = session.parcels("limitations")
    assert (note["reason"], session.parcels("clips")) == (
        "There is no video, since its encoder is missing.",
        [],
    )
