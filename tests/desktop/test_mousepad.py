"""An app that we did not write."""

import os
from contextlib import contextmanager

import pytest

from core.screen.geometry import centre, contains
from tests.support import x11
from tests.support.office import Office
from tests.support.processes import Process, on_path, run


@pytest.fixture
def me(desk, tmp_path):
    with Office(desk.api, tmp_path) as office:
        yield office.connect()


@contextmanager
def mousepad(me, home, *place, **environment):
    (home / "Reports").mkdir(parents=True)
    own = os.environ | {"HOME": str(home), "GSETTINGS_BACKEND": "memory"} | environment
    with Process([on_path("mousepad", "mousepad"), "--disable-server"], home / "log", env=own) as app:
        x11.place(me.wait_for(lambda: me.window_of(app)).handle, *place)
        me.wait_for(lambda: me.window_of(app).rect_px[2] == place[2])
        yield app


def publish(me):
    (workflow,) = me.api.workflows_of(me.finish())
    procedure = me.api.publish(workflow)
    return procedure, [each["instruction"] for each in procedure["published"]["steps"]]


def test_a_shortcut_a_menu_and_a_file_chooser(me, tmp_path):
    def key(name):
        run("xdotool", "sleep", 0.7, "key", name)

    with mousepad(me, tmp_path / "first", 30, 60, 700, 500) as app:
        me.record()
        me.click(me.window_of(app).rect_px)
        key("alt+f")
        for name in ("Open...", "Home", "Cancel"):
            me.click(me.control(name, app))
        me.reads("4 steps")
        procedure, instructions = publish(me)
    assert instructions == ["Press Alt+F.", "Click “Open...”.", "Click “Home”.", "Click “Cancel”."]

    with mousepad(me, tmp_path / "second", 120, 140, 800, 600) as app:
        me.choose(procedure)
        me.press("Guide me")
        me.reads("Step 1 of 4")
        me.click(me.control("View", app))
        me.control("Line Numbers", app)
        key("Escape")
        me.control("File", app)
        assert "Step 1 of 4" in me.words()
        key("alt+f")
        for name in ("Open...", "Home", "Cancel"):
            box = me.control(name, app)
            me.wait_for(lambda box=box: [centre(each) for each in me.rings()] == [centre(box)])
            me.click(box)
        me.reads("Done.")


def test_one_menu_of_its_bar_is_found_by_ocr(me, tmp_path):
    with mousepad(me, tmp_path / "first", 30, 60, 700, 500) as app:
        me.record()
        me.click(search := me.control("Search", app))
        me.click(me.control("Find", app))
        procedure, _ = publish(me)
    assert procedure["published"]["steps"][0]["target"]["ocr"]["text"] == "Search"
    with mousepad(me, tmp_path / "second", 230, 60, 700, 500, NO_AT_BRIDGE="1"):
        me.choose(procedure)
        me.press("Guide me")
        (ring,) = me.wait_for(me.rings)
        assert contains((search[0] + 200, *search[1:]), centre(ring))
        assert ring[2] < 1.3 * search[2]
