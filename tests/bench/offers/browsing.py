"""Random browsing that changes none of an app's data."""

from contextlib import suppress
from dataclasses import dataclass, field

from playwright.sync_api import Error

from tests.bench.offers.tasks import retype
from tests.support.person import PATIENCE
from tests.support.tabs import close_tab

HASTE_MS = 2000
# The places, among the matches, of those that a pointer can reach and that keep to the app and the tab.
REACHABLE = """(controls, url) => controls.flatMap((control, place) => {
  const {x, y, width, height} = control.getBoundingClientRect();
  const isOnTop = control.contains(control.getRootNode().elementFromPoint(x + width / 2, y + height / 2));
  const leaves = control.matches('a[href]') && (!control.href.startsWith(url) || control.target === '_blank');
  return isOnTop && !leaves && !control.matches(':disabled, [download]') ? [place] : [];
})"""


@dataclass
class Browsing:
    """An app's `browse`. Each string is a selector, and `words` are what to search for."""

    ready: str
    clicks: str
    searches: str
    words: list[str]
    double_clicks: str = ":not(*)"
    has_typed: bool = field(default=False, init=False)

    def __call__(self, me, url, random):
        page = me.page
        # A record may have opened in a tab of its own.
        for other in page.context.pages:
            if other.opener() == page:
                close_tab(other)
                page.bring_to_front()
        page.set_default_timeout(HASTE_MS)
        page.set_default_navigation_timeout(PATIENCE * 1000)
        try:
            if not page.url.startswith(url.removesuffix("/")) or not page.locator(self.ready).count():
                self.go_home(page, url)
            self.act(me, url, random)
            page.wait_for_timeout(200)
            page.wait_for_load_state()
        except Error:
            self.go_home(page, url)
        finally:
            page.set_default_timeout(PATIENCE * 1000)

    def go_home(self, page, url):
        # A slow navigation that is still under way may interrupt this one.
        with suppress(Error):
            page.goto(url)
        page.locator(self.ready).first.wait_for(timeout=PATIENCE * 1000)

    def act(self, me, url, random):
        def pick(selector):
            controls = me.page.locator(selector)
            places = controls.evaluate_all(REACHABLE, url)
            return controls.nth(random.choice(places)).element_handle() if places else None

        luck, has_typed, self.has_typed = random.random(), self.has_typed, False
        if has_typed and me.page.locator(self.searches).and_(me.page.locator(":focus")).count():
            me.press("Enter")
        elif luck > 0.88 and (box := pick(self.searches)):
            retype(me, box, random.choice(self.words))
            self.has_typed = True
        elif luck < 0.15 and (control := pick(self.double_clicks)):
            me.click(control, click_count=2)
        elif control := pick(self.clicks):
            me.click(control)
        else:
            me.press("Escape")
            if not pick(self.clicks):
                self.go_home(me.page, url)
