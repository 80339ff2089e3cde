"""One task through a GTK app, Chromium and a Qt app: with the client, the extension and real input."""

import io
import zipfile
from contextlib import ExitStack

import pytest
from playwright.sync_api import expect

from core.screen.geometry import centre
from operations.demo.app import serve_practice_app
from tests.support import x11
from tests.support.office import Office
from tests.support.person import snap
from tests.support.tabs import close_tab

PIN = "tulip-8841"
ON_THE_DESKTOP = """(control) => {
  const { x, y, width, height } = control.getBoundingClientRect();
  const border = (outerWidth - innerWidth) / 2;
  return [screenX + border + x, screenY + outerHeight - innerHeight - border + y, width, height];
}"""


def everything_in(*folders):
    return b"".join(each.read_bytes() for folder in folders for each in folder.rglob("*") if each.is_file())


def arrange(person, page, left, top, width, height):
    session = person.context.new_cdp_session(page)
    bounds = {"left": left, "top": top, "width": width, "height": height}
    session.send(
        "Browser.setWindowBounds",
        {"windowId": session.send("Browser.getWindowForTarget")["windowId"], "bounds": bounds},
    )
    person.wait_for(lambda: page.evaluate("outerWidth") == width)


def test_a_task_across_three_apps_is_recorded_and_then_guided_in_moved_windows(desk, playwright, tmp_path):
    with ExitStack() as stack:
        api, site = desk.api, stack.enter_context(serve_practice_app())
        flags = ["--force-renderer-accessibility"]
        person = desk.open_browser(playwright, tmp_path / "profile", headless=False, flags=flags)
        stack.enter_context(person.context)
        desk.connect(person)
        arrange(person, person.page, 0, 480, 1100, 700)
        me = stack.enter_context(Office(api, tmp_path))
        me.snap("desktop-connect")
        person.page.goto(me.asks_the_portal("Connect"))
        person.page.get_by_role("button", name="Connect the desktop client").click()
        expect(person.page.get_by_text("Go on in Stepmark’s own window.")).to_be_visible()
        me.reads("owner@example.com")
        arrange(person, person.panel, 1180, 560, 400, 600)
        person.page.goto(site)

        def open_the_apps(stack, *places):
            opened = [stack.enter_context(x11.Workplace(each, 1, tmp_path)) for each in ("gtk", "qt")]
            for app, place in zip(opened, places, strict=True):
                app.place(*place)
            return opened

        def in_the_page(control):
            return control.evaluate(ON_THE_DESKTOP)

        with ExitStack() as first_day:
            gtk, qt = open_the_apps(first_day, (20, 40), (500, 40))
            me.record()
            person.start_recording()
            for name, text in (("Customer", "Ann Lee"), ("PIN", PIN)):
                me.click(me.control(name, gtk.app))
                me.type(text)
            me.click(me.control("Urgent", gtk.app))
            me.click(clicked := in_the_page(person.page.get_by_role("link", name="Customers")))
            me.click(in_the_page(person.page.get_by_role("link", name="Add customer")))
            expect(person.page.get_by_label("Company")).to_be_visible()
            me.click(me.control("File", qt.app))
            me.click(me.control("Archive", qt.app))
            me.click(saved := me.control("Save", qt.app))
            me.reads("6 steps")
            me.snap("desktop-recording")
            recording = me.finish()
            me.reads("Stop the recording in the extension too.")
            portal, same = person.finalize()
            assert qt.has_saved

        (workflow,) = api.workflows_of(recording)
        rows = desk.events_of(recording)
        events = [each["event"] for each in rows]
        assert (same, api.get(f"recordings/{recording}/")["limitations"]) == (recording, [])
        assert [(each["type"], each["target"]["a11y"]["name"], each.get("value")) for each in events] == [
            ("input", "Customer", "Ann Lee"),
            ("input", "PIN", None),
            ("check", "Urgent", "true"),
            ("click", "Customers", None),
            ("click", "Add customer", None),
            ("click", "File", None),
            ("click", "Archive", None),
            ("click", "Save", None),
        ]
        assert all(each["screenshot"] for each in rows)
        save, both = events[-1]["target"], events[3]["target"]
        assert (save["a11y"]["role"], save["a11y"]["path"][0]) == ("button", "window Parcels")
        assert (save["a11y"]["rect_px"], save["provenance"]["scale_factor"]) == (list(saved), 1)
        assert (both["strategy"], both["dom"]["tag"]) == ("dom", "a")
        assert both["desktop_point"] == pytest.approx(centre(clicked), abs=1)
        assert both["a11y"]["rect_px"] == pytest.approx(clicked, abs=2)
        portal.reload()
        snap(portal, "desktop-recording-page", full_page=True)
        close_tab(portal)

        procedure = api.publish(workflow)
        gtk, qt = open_the_apps(stack, (560, 30, 520, 380), (30, 90, 470, 300))
        arrange(person, person.page, 60, 520, 1000, 650)
        me.choose(procedure)
        me.snap("desktop-home")
        person.page.goto(me.asks_the_portal("Guide me"))
        with person.context.expect_page() as opened:
            person.page.get_by_role("button", name="Guide me").click()
        person.page = opened.value

        me.click(me.is_shown(me.control("Customer", gtk.app)))
        me.type("Bo Chen")
        me.is_shown(me.control("PIN", gtk.app))
        gtk.place(600, 60, 460, 340)
        me.wait_for(lambda: me.window_of(gtk.app).rect_px[2] == 460)
        me.click(me.is_shown(me.control("PIN", gtk.app)))
        me.type(PIN)
        me.is_shown(urgent := me.control("Urgent", gtk.app))
        me.click(me.control("Save", gtk.app))
        me.reads("Step 3 of 8", "That was “Save”. Use the highlighted one.")
        me.snap("desktop-wrong-click")
        me.click(me.is_shown(urgent))
        for name in ("Customers", "Add customer"):
            me.click(in_the_page(person.is_shown(person.page.get_by_role("link", name=name))))
        person.sees(hint="desktop client")
        for name in ("File", "Archive", "Save"):
            box = me.is_shown(me.control(name, qt.app))
            me.snap(f"desktop-guided-{name}")
            me.click(box)
        me.reads("Done.")
        (done,) = api.rows("executions/")
        assert (done["status"], done["outcomes"]) == ("completed", ["verified"] * 7 + ["unchecked"])
        assert qt.has_saved

        exported = zipfile.ZipFile(io.BytesIO(api.request("GET", f"recordings/{recording}/export/").content))
        stored = everything_in(desk.server.data, me.data) + b"".join(map(exported.read, exported.namelist()))
        assert b"Ann Lee" in stored
        assert PIN.encode() not in stored
