"""Records a task on an awkward page, checks its steps, and is then guided through the same task."""

import io
import threading
from contextlib import contextmanager
from functools import partial
from http.server import ThreadingHTTPServer

from PIL import Image

from core.screen.events import Event
from operations.demo.app import QuietHandler
from tests.support.overlay import surrounds
from tests.support.person import PRESS_MS
from tests.support.processes import ROOT
from tests.support.tabs import close_tab

PAGES = ROOT / "tests/browser/capture/pages"


@contextmanager
def serving(*folders):
    """The port. The tests' Chromium finds every name under `.test` there, so each is an origin."""

    class Handler(QuietHandler):
        def translate_path(self, path):
            found = [folder / path.partition("?")[0].strip("/") for folder in folders]
            return str(next((each for each in found if each.exists()), found[0]))

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.handle_error = lambda *_: None
        threading.Thread(target=partial(server.serve_forever, 0.05), daemon=True).start()
        yield server.server_port
        server.shutdown()


class Actor:
    """A task is written once. When guided, it first waits for the highlight to be on each control."""

    def __init__(self, person, is_guided):
        self.person, self.is_guided, self.boxes = person, is_guided, []

    @property
    def page(self):
        return self.person.page

    def find(self, what, within=None):
        """A locator, a button's name, or a selector that starts with # or a dot."""
        if not isinstance(what, str):
            return what
        place = within or self.page
        return place.locator(what) if what[0] in "#." else place.get_by_role("button", name=what, exact=True)

    def at(self, what):
        control = self.find(what)
        if self.is_guided:
            self.person.is_shown(control)
            card, (x, y, width, height) = (
                self.person.overlay(control.page).card,
                control.bounding_box().values(),
            )
            covers = (
                card[0] < x + width
                and x < card[0] + card[2]
                and card[1] < y + height
                and y < card[1] + card[3]
            )
            assert not covers or width * height > 300_000, "The card covers the control."
        else:
            self.person.point_at(control, force=True)
            self.boxes.append(control.bounding_box())
        return control

    def click(self, what, on=None, **options):
        """`on` is where the pointer goes, if that is not the control itself."""
        control = self.at(what)
        self.person.click(control if on is None else self.find(on), **options)

    def type(self, what, text):
        self.click(what, force=True)
        self.person.keys(text)

    def choose(self, what, label):
        self.person.choose(self.at(what), label)

    def upload(self, what, path):
        with self.page.expect_file_chooser() as chooser:
            self.click(what)
        chooser.value.set_files(path)

    def press(self, key):
        if self.is_guided:
            self.person.sees(instruction="Press")
        self.person.glance()
        self.page.keyboard.press(key, delay=PRESS_MS)

    def drag(self, what, to):
        self.at(what).hover()
        x, y, width, height = self.find(to).bounding_box().values()
        self.page.mouse.down()
        self.page.mouse.move(x + width / 2, y + height / 2, steps=8)
        self.page.wait_for_timeout(PRESS_MS)
        self.page.mouse.up()

    def skip(self, instruction):
        if self.is_guided:
            self.person.sees(instruction=instruction)
            self.person.press_in_overlay("Skip")

    def see(self, text):
        self.page.get_by_text(text).wait_for()

    def see_selector(self, selector):
        self.page.locator(selector).first.wait_for()


class Stage:
    def __init__(self, desk, person, port):
        self.desk, self.person, self.port, self.host = desk, person, port, "app.test"

    def url(self, name):
        return name if "://" in name else f"http://{self.host}:{self.port}/{name}.html"

    def play(self, name, task, steps, *, skips=0, pictured=True):
        """The recorded events."""
        events = self.record(name, task, steps, pictured=pictured)
        self.guide(task, skips=skips)
        return events

    def begin(self, name):
        self.person.page = self.person.context.new_page()
        self.person.page.goto(self.url(name))
        self.person.start_recording()
        self.person.glance()
        return Actor(self.person, is_guided=False)

    def finish(self, steps=None):
        portal, self.recording = self.person.finalize()
        close_tab(portal)
        self.workflows = self.desk.api.workflows_of(self.recording)
        self.rows = self.desk.events_of(self.recording)
        said = [row["summary"].replace("“", "").replace("”", "") for row in self.rows]
        assert steps is None or said == steps
        return [Event.read(row["event"]) for row in self.rows]

    def record(self, name, task, steps, *, pictured=True):
        me = self.begin(name)
        task(me)
        self.person.glance()
        events = self.finish(steps)
        for row, event in zip(self.rows, events, strict=True):
            if pictured and event.element:
                assert row["screenshot"], f"There is no screenshot of: {row['summary']}"
                marker = [
                    length / event.target.provenance.pixel_ratio for length in event.target.box_in_image()
                ]
                assert any(surrounds(marker, box) for box in me.boxes) or event.type == "key", (
                    row["summary"],
                    marker,
                    me.boxes,
                )
        return events

    def start_run(self):
        (workflow,) = self.workflows
        self.procedure = self.desk.api.publish(workflow)
        assert len(self.procedure["published"]["steps"]) == len(self.rows)
        self.close_tabs()
        self.run = self.desk.guide(self.person, self.procedure)
        return Actor(self.person, is_guided=True)

    def guide(self, task, *, skips=0):
        task(self.start_run())
        return self.expect_completion(skips)

    def expect_completion(self, skips=0):
        def run():
            return self.desk.api.get(f"executions/{self.run}/")

        self.person.wait_for(
            lambda: run()["status"] == "completed", lambda: f"{run()} {self.person.overlay()}"
        )
        assert run()["outcomes"].count("skipped") == skips
        return run()["outcomes"]

    def screenshot(self, step):
        return Image.open(
            io.BytesIO(self.desk.api.request("GET", self.rows[step]["screenshot"]).content)
        ).convert("RGB")

    def close_tabs(self):
        for page in self.person.context.pages[1:]:
            if not page.url.endswith("/panel.html"):
                close_tab(page)

    def clear(self):
        """Whatever state a test left, the next starts with no recording and no run."""
        self.person.is_recording = False
        for message in ({"kind": "discard"}, {"kind": "press", "button": "stop"}):
            self.person.panel.evaluate(
                "(message) => chrome.runtime.sendMessage({from: 'panel', message})", message
            )
        self.close_tabs()
