"""Records a day in a real app: its everyday tasks, shuffled, with detours, slips and interruptions."""

import json
import time
import zipfile
from bisect import bisect_right
from contextlib import suppress
from functools import partial
from random import Random

from playwright.sync_api import Error

from core.screen.elements import Screen
from recorder.archives import Line
from recorder.mining.actions import Action
from recorder.mining.screen_index import ScreenIndex
from tests.support.stage import Actor
from tests.support.tabs import close_tab

# How often each of an app's tasks is done, in a shuffled order
TIMES = [8, 7, 6, 5, 4, 4, 3, 3]
# The chances for each task, and of a stray click for each action
DETOUR, GIVING_UP, INTERRUPTION, STRAY = 0.15, 0.08, 0.08, 0.05
MENU_LINKS = ":is(nav, header, [role=navigation], #top-menu, #main-menu, #adminmenu) a[href]:visible"


class GaveUp(Exception):
    pass


class Distracted(Actor):
    def __init__(self, day, before_third=None):
        super().__init__(day.person, is_guided=False)
        self.day, self.before_third, self.done = day, before_third, 0

    def at(self, what):
        self.done += 1
        if self.done == 3 and self.before_third:
            self.before_third()
        return super().at(what)

    def type(self, what, text):
        super().type(what, text)
        if self.day.random.random() < 2 * STRAY:
            self.person.keys("x")
            self.person.glance()
            self.page.keyboard.press("Backspace")


class Day:
    def __init__(self, bench, seed):
        self.bench, self.person, self.random = bench, bench.person, Random(seed)
        self.marks = []  # From when the events belong to which performance, or to none

    def record(self, path):
        tasks = self.random.sample(self.bench.app.tasks, len(self.bench.app.tasks))
        planned = [task for task, times in zip(tasks, TIMES, strict=False) for _ in range(times)]
        self.bench.reset()
        self.bench.stage.begin(self.bench.url + "/")
        for number, task in enumerate(self.random.sample(planned, len(planned))):
            self.bench.app.restore("seeded")
            if self.random.random() < DETOUR:
                self._detour()
            if self.random.random() < GIVING_UP:
                # A task of two actions is over before it can be given up.
                self._perform(self.random.choice(tasks), number + len(planned), number % 2, self._give_up)
            is_interrupted = self.random.random() < INTERRUPTION
            other = self.random.choice([each for each in tasks if each is not task])
            self._perform(
                task, number, number % 2, is_interrupted and partial(self._interrupt, other, number)
            )
        self.bench.stage.finish()
        exported = self.bench.desk.api.request("GET", f"recordings/{self.bench.stage.recording}/export/")
        path.write_bytes(exported.content)
        with zipfile.ZipFile(path, "a") as archive:
            archive.writestr("script.json", json.dumps(self.marks))

    def _perform(self, task, number, turn, before_third=None):
        values = task.values_for(turn)
        self._mark(own := [number, task.name])
        self._go_to(self.bench.url + task.start.format(**values))
        try:
            task.perform(Distracted(self, before_third), **values)
        except (GaveUp, Error):  # A task that came between may have changed its record.
            self.marks = [(at, None if each == own else each) for at, each in self.marks]
        self.person.glance()

    def _go_to(self, url):
        """Use a link if the page has one, and else the address bar. The app's data has been put back."""
        page = self.person.page
        links = page.locator("a[href]:visible")
        addresses = links.evaluate_all("links => links.map(each => each.href)")
        if url in addresses:
            with suppress(Error), page.expect_navigation(timeout=5000):
                self.person.click(links.nth(addresses.index(url)), timeout=2000)
        if url not in addresses or page.url != url:
            page.goto(url)
        self.person.glance()

    def _detour(self):
        self._mark(None)
        for _ in range(self.random.randint(1, 3)):
            addresses = (links := self.person.page.locator(MENU_LINKS)).evaluate_all(
                "links => links.map(each => each.target || each.dataset.method ? '' : each.href)"
            )
            own = [
                at
                for at, each in enumerate(addresses)
                if each.startswith(self.bench.url) and "logout" not in each and "#" not in each
            ]
            with suppress(Error, IndexError), self.person.page.expect_navigation(timeout=5000):
                self.person.click(links.nth(self.random.choice(own)), timeout=2000)
            self.person.glance()

    def _give_up(self):
        raise GaveUp

    def _interrupt(self, other, number):
        """Do another task in a new tab, on another record, and come back."""
        own, page = self.marks[-1][1], self.person.page
        self._mark([-number - 1, other.name])
        self.person.page = self.person.context.new_page()
        self._perform(other, -number - 1, 1 - number % 2)
        self._mark(own)
        close_tab(self.person.page)
        self.person.page = page
        page.bring_to_front()
        self.person.glance()

    def _mark(self, performance):
        self.marks.append((time.time() * 1000, performance))


def read_day(path):
    """Return a day's actions, with their screens, and its true tasks as `(places, task)`."""
    with zipfile.ZipFile(path) as archive:
        lines = [Line.read(json.loads(each)) for each in archive.read("events.ndjson").splitlines()]
        names = {name for each in lines for name in (each.screen_before, each.screen_after) if name}
        screens = {name: Screen.read(json.loads(archive.read(name))) for name in names}
        marks = json.loads(archive.read("script.json"))
    index, times, true = ScreenIndex(), [at for at, _ in marks], {}
    befores = [screens[each.screen_before] for each in lines]
    actions = [
        Action(line.event, before, screens.get(line.screen_after, following), index)
        for line, before, following in zip(lines, befores, [*befores[1:], None], strict=True)
    ]
    for at, line in enumerate(lines):
        if performance := marks[max(0, bisect_right(times, line.timestamp) - 1)][1]:
            true.setdefault(tuple(performance), []).append(at)
    return actions, [(places, task) for (_, task), places in true.items()]
