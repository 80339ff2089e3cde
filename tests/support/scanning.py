"""Screens and targets as the extension reports them, from its own code in a plain Playwright page."""

import json
from contextlib import closing
from functools import cache
from pathlib import Path

from core.screen.elements import Screen
from core.screen.targets import Target
from tests.support.person import FLAGS, PATIENCE, chromium
from tests.support.processes import ROOT, run, wait_for

VIEWPORT = {"width": 1280, "height": 800}
# Two scans this far apart that agree show a page at rest.
QUIET_MS = 300


def plain_browser(playwright):
    """Its flags let no request leave loopback."""
    return closing(playwright.chromium.launch(executable_path=chromium(), args=FLAGS, chromium_sandbox=False))


def new_page(browser, **options):
    """In a context of its own, which closes with it."""
    page = browser.new_page(viewport=VIEWPORT, **options)
    page.set_default_timeout(PATIENCE * 1000)
    return page


@cache
def bundle():
    entry = Path(__file__).with_suffix(".ts")
    code = run(ROOT / "node_modules/.bin/esbuild", entry, "--bundle", "--global-name=scanning")
    return f"() => {{ {code}; window.scanning = scanning; }}"


class Scanner:
    """Reads the document that a page has now. All rectangles are in the document's CSS pixels."""

    def __init__(self, page):
        self.page = page
        page.evaluate(bundle())

    def screen(self, targets=()):
        """As in a run of steps with these targets, which has the scan seek those that have no role."""
        plain = [target.dom for target in targets if target.dom and target.dom.role is None]
        sought = [each.model_dump(include={"tag", "name", "selector"}, exclude_none=True) for each in plain]
        found = self.page.evaluate("(sought) => JSON.stringify(scanning.screen(sought))", sought)
        return Screen.read(json.loads(found))

    def screen_at_rest(self, targets=()):
        seen = []

        def is_unchanged():
            seen.append(self.screen(targets))
            return seen[-2:-1] == seen[-1:]

        wait_for(is_unchanged, PATIENCE, pause=lambda _: self.page.wait_for_timeout(QUIET_MS))
        return seen[-1]

    def target(self, locator):
        """What the recorder stores for a click on it."""
        return Target.read(json.loads(locator.evaluate("(it) => JSON.stringify(scanning.click(it).target)")))

    def subject(self, locator):
        """A handle on the element that its target describes."""
        return locator.evaluate_handle("(it) => scanning.click(it).subject")

    def indices(self, locator):
        """Where the last screen lists it, its parts and its close wrappers. Empty if the scan missed it."""
        return locator.evaluate("(it) => scanning.indicesOf(it)")

    def stands_for(self, locator, control):
        """Whether to click the one is to click the control, by the same rule as `indices`."""
        return locator.evaluate("(it, control) => scanning.standsFor(it, control)", control.element_handle())

    def xpath(self, locator):
        return locator.evaluate("(it) => scanning.xpathOf(it)")
