"""Someone at a real Chromium with the built extension, who works at a brisk human pace."""

import os
import re
import signal
import time

from playwright.sync_api import expect

from automation.runner.browser import QUICK_START, find_chromium
from tests.support.overlay import read_overlay, surrounds
from tests.support.processes import require, wait_for

PATIENCE = int(os.environ.get("PATIENCE", 20))
PRESS_MS = 80
KEY_MS = 15
# How long someone takes to find the next control. No assertion waits on it.
GLANCE_MS = 300
# On a machine that is busy with other tests, a glance lasts until the extension has had its own look.
AWAIT_SHOT = """async (since) => {
  if (!globalThis.shots) {
    const capture = chrome.tabs.captureVisibleTab.bind(chrome.tabs);
    globalThis.shots = [];
    chrome.tabs.captureVisibleTab = (...given) => {
      const began = Date.now();
      return capture(...given).finally(() => shots.push(began));
    };
  }
  const pause = () => new Promise((resolve) => setTimeout(resolve, 50));
  while (since && !shots.some((began) => began > since) && Date.now() < since + 3000) await pause();
  await pause();
}"""
FLAGS = [
    "--no-proxy-server",
    "--host-resolver-rules=MAP *.test 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost",
    "--window-size=1280,860",
    "--disable-gpu",
    QUICK_START,
    "--screen-info={3840x2160}",
]

# Some expectations span several steps that each have to time out.
expect.set_options(timeout=3000 * PATIENCE)


def chromium():
    return require(find_chromium(), "Chromium is missing. Set CHROMIUM, or on Debian: apt install chromium")


def launch(playwright, profile, extension=None, flags=(), **options):
    loading = (
        [f"--load-extension={extension}", f"--disable-extensions-except={extension}"] if extension else []
    )
    context = playwright.chromium.launch_persistent_context(
        profile,
        executable_path=chromium(),
        args=[*FLAGS, *loading, *flags],
        ignore_default_args=["--disable-extensions", "--hide-scrollbars"],
        chromium_sandbox=False,
        no_viewport=True,
        **options,
    )
    context.set_default_timeout(PATIENCE * 1000)
    return context


def use_session(page, url, session):
    """Signs the browser in to the portal at `url` with this session, unless it already is."""
    if session not in [each["value"] for each in page.context.cookies()]:
        page.goto("about:blank")  # The last page may still send a request, and needs its cookies for it.
        page.context.clear_cookies()
        page.context.add_cookies([{"name": "stepmark_session", "value": session, "url": url}])


class Person:
    def __init__(self, context):
        self.context = context
        self.page = context.pages[0]
        self._panel = None
        self.is_recording, self.acted_at = False, 0

    def wait_for(self, condition, explain=lambda: "", seconds=PATIENCE):
        """Playwright handles events only inside its own calls."""
        return wait_for(condition, seconds, explain=explain, pause=self._pause)

    def _pause(self, seconds):
        self.context.pages[0].wait_for_timeout(max(seconds * 1000, 100))

    @property
    def worker(self):
        def own():
            return [each for each in self.context.service_workers if each.url.startswith("chrome-extension:")]

        return self.wait_for(own)[-1]

    @property
    def panel(self):
        """The side panel's page, in a window of its own so that the person's tab stays in front."""
        if self._panel is None or self._panel.is_closed():
            with self.context.expect_page() as opened:
                window = {"url": "panel.html", "type": "popup", "left": 1050, "width": 380, "height": 600}
                self.worker.evaluate("(window) => chrome.windows.create(window)", window)
            self._panel = opened.value
            self._panel.set_viewport_size({"width": 360, "height": 720})
        return self._panel

    def reload_extension(self):
        """Chromium reloads an unpacked extension only in developer mode."""
        with self.context.expect_event("serviceworker"):
            self.panel.evaluate("setTimeout(() => chrome.runtime.reload())")
        self.is_recording, self._panel = False, None

    def kill_the_worker(self):
        session = self.context.new_cdp_session(self.context.pages[0])
        session.send("ServiceWorker.enable")
        session.send("ServiceWorker.stopAllWorkers")
        self.is_recording = False

    def kill_the_browser(self):
        processes = self.context.browser.new_browser_cdp_session().send("SystemInfo.getProcessInfo")
        (own,) = [each["id"] for each in processes["processInfo"] if each["type"] == "browser"]
        with self.context.expect_event("close"):
            os.kill(own, signal.SIGKILL)

    def press_in_panel(self, name):
        self.panel.get_by_role("button", name=name, exact=True).click()

    def start_recording(self):
        self.worker.evaluate(AWAIT_SHOT)
        self.is_recording, self.acted_at = True, time.time()
        self.press_in_panel("Start recording")
        expect(self.panel.get_by_role("heading", name="Recording")).to_be_visible()
        self.page.bring_to_front()

    def finalize(self):
        """The portal's page that opens, and the recording's id."""
        self.is_recording = False
        self.panel.wait_for_load_state()
        before, link = self.context.pages, self.panel.get_by_role("link", name="Open your last recording")
        self.press_in_panel("Stop and finalize")
        expect(link, "The recording was not sent.").to_be_visible(timeout=3 * PATIENCE * 1000)
        # After a long wait the extension leaves it to the person.
        deadline = time.monotonic() + PATIENCE / 4

        def opened():
            return [page for page in self.context.pages if page not in before and "/recordings/" in page.url]

        def pause(seconds):
            self.panel.wait_for_timeout(seconds * 1000)

        wait_for(lambda: opened() or time.monotonic() > deadline, pause=pause)
        if not opened():
            link.click()
        portal = wait_for(opened, PATIENCE, pause=pause)[0]
        portal.wait_for_load_state()
        return portal, re.search(r"/recordings/([\w-]+)/", portal.url)[1]

    def listed_steps(self):
        return [
            text.strip()
            for text in self.panel.get_by_role("list", name="Steps").locator("p").all_inner_texts()
        ]

    def glance(self):
        self.context.pages[0].wait_for_timeout(GLANCE_MS)
        if self.is_recording:
            self.worker.evaluate(AWAIT_SHOT, self.acted_at * 1000 + 150)

    def point_at(self, control, **options):
        before = control.bounding_box()
        control.hover(**options)
        if control.bounding_box() != before:
            self.acted_at = time.time() - 0.15
        self.glance()

    def click(self, control, position=None, delay=PRESS_MS, **options):
        self.point_at(control, position=position, force=options.get("force"))
        self.acted_at = time.time() + delay / 1000
        control.click(delay=delay, position=position, **options)

    def type(self, field, text):
        self.click(field)
        self.keys(text, field.page)

    def keys(self, text, page=None):
        (page or self.page).keyboard.type(text, delay=KEY_MS)
        self.acted_at = time.time() - 0.1

    def choose(self, select, label):
        """Typing a label's start picks it, with trusted events, where a headless browser shows no list."""
        self.point_at(select)
        select.focus()
        self.keys(label, select.page)

    def overlay(self, page=None):
        return read_overlay(page or self.page)

    def sees(self, page=None, **expected):
        """Waits until each part of the overlay has the given words in it."""

        def shown():
            overlay = self.overlay(page)
            return all(words in getattr(overlay, part) for part, words in expected.items()) and overlay

        return self.wait_for(shown, lambda: f"Wanted {expected}, and saw {self.overlay(page)}")

    def is_shown(self, control, **expected):
        """Waits until the highlight is on this control, and gives the control back."""
        control.wait_for()
        self.wait_for(
            lambda: surrounds(self.overlay(control.page).ring, control.bounding_box()),
            lambda: (
                f"The control is at {control.bounding_box()}, and the overlay is {self.overlay(control.page)}"
            ),
        )
        self.sees(control.page, **expected)
        return control

    def press_in_overlay(self, name, page=None):
        x, y, width, height = self.wait_for(lambda: self.overlay(page).buttons.get(name))
        (page or self.page).mouse.click(x + width / 2, y + height / 2, delay=PRESS_MS)


def snap(page, name, **options):
    """With SHOTS set to a folder, keeps a screenshot there to look at."""
    if folder := os.environ.get("SHOTS"):
        page.screenshot(path=f"{folder}/{name}.png", **options)
