"""Every task is recorded once. Then someone who has opted in does each again, and looks around, unguided."""

import re
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field
from itertools import product
from random import Random
from urllib.parse import urlsplit

from playwright.sync_api import Error
from rapidfuzz.distance import Prefix

from tests.bench.offers import django_admin, node_red, notebook, wagtail
from tests.support.stage import Actor, Stage

APPS = [each.APP for each in (django_admin, wagtail, node_red, notebook)]
# How long a person takes over the page before their next action.
THINKING_MS = 900
AIMLESS, BETWEEN_RESETS = 100, 50
WHAT = "(it) => it.getAttribute('href') || it.name || it.ariaLabel || it.innerText || it.id"


@dataclass
class Performance:
    actions: list = field(default_factory=list)
    offers: dict = field(default_factory=dict)  # By title, the number of actions after which it first showed.


class Watched(Actor):
    """Notes each action in words that owe nothing to Stepmark, and the offer that stood before it."""

    def __init__(self, person):
        super().__init__(person, is_guided=False)
        self.performance, self.depth = Performance(), 0

    def look(self):
        self.person.context.pages[0].wait_for_timeout(THINKING_MS)
        if title := self.person.overlay().instruction:
            self.performance.offers.setdefault(title, len(self.performance.actions))

    def noting(self, kind, what, *more, **options):
        if not self.depth:
            name = what if kind == "press" else self.find(what).evaluate(WHAT)
            self.look()
            self.performance.actions.append(
                re.sub(r"\d+", "0", f"{kind} {urlsplit(self.page.url).path} {name}")
            )
        self.depth += 1
        try:
            getattr(Actor, kind)(self, what, *more, **options)
        finally:
            self.depth -= 1

    def __getattribute__(self, name):
        if name in ("click", "type", "choose", "press", "drag"):
            return lambda *given, **options: self.noting(name, *given, **options)
        return super().__getattribute__(name)


def tell_extension(person, kind, **more):
    person.panel.evaluate(
        "(message) => chrome.runtime.sendMessage({from: 'panel', message})", {"kind": kind, **more}
    )


def open_start(stage, url, task, n):
    stage.close_tabs()
    page = stage.person.page = stage.person.context.new_page()
    if task.prepare:
        task.prepare(page, url, n)
    page.goto(url + task.start)
    page.locator(task.ready).first.wait_for()


def record(stage, url, task, title):
    open_start(stage, url, task, 0)
    stage.person.start_recording()
    stage.person.glance()
    task.perform(Actor(stage.person, is_guided=False), 0)
    stage.person.glance()
    stage.finish()
    api, workflow = stage.desk.api, max(stage.workflows, key=lambda each: len(each["steps"]))
    api.call("PATCH", f"workflows/{workflow['id']}/", {"name": title})
    return api.publish(workflow)


def perform(stage, url, task, n):
    """The actions of the task before are still in the trail."""
    tell_extension(stage.person, "offer-again")
    open_start(stage, url, task, n)
    # One that breaks off counts as far as it got.
    with suppress(Error):
        task.perform(me := Watched(stage.person), n)
    return me.performance


def wander(stage, app, url):
    stage.close_tabs()
    stage.person.page, random, offers = stage.person.context.new_page(), Random(app.name), []
    stage.person.page.goto(url)
    for _ in range(AIMLESS // BETWEEN_RESETS):
        tell_extension(stage.person, "offer-again")
        me = Watched(stage.person)
        while len(me.performance.actions) < BETWEEN_RESETS:
            with suppress(Error):
                app.browse(me, url, random)
        me.look()
        offers += me.performance.offers
    return offers


def first_differences(performances):
    """For each task, the number of its first action that no other has. What varies is a record, and any."""
    paths = {
        title: [
            one if one == other else one.split()[0]
            for one, other in zip(*(p.actions for p in both), strict=False)
        ]
        for title, both in performances.items()
    }
    return {
        title: 1 + max(Prefix.similarity(path, other) for each, other in paths.items() if each != title)
        for title, path in paths.items()
    }


def sign_in(stage, app, url):
    """Two apps on one host have one session cookie."""
    stage.close_tabs()
    stage.person.context.clear_cookies(name="sessionid")
    app.sign_in(stage.person.context.new_page(), url)


def test_the_right_procedure_is_offered(desk, person, tmp_path_factory):
    stage, recorded, performances, aimless = Stage(desk, person, None), [], {}, {}
    with ExitStack() as stack:
        for app in APPS:
            url, tasks = stack.enter_context(app.serve(tmp_path_factory.mktemp("app"))), {}
            sign_in(stage, app, url)
            for task in app.tasks:
                try:
                    record(stage, url, task, title := f"{app.name}: {task.title}")
                    tasks[title] = task
                except Error:
                    print(f"Left out, since it could not be done while recording: {title}")
                    stage.clear()
            recorded.append((app, url, tasks))
        assert len(desk.api.rows("procedures/?published=true")) >= 30
        tell_extension(person, "page", refresh=True)
        for site in desk.api.rows("sites/"):
            tell_extension(person, "notice", site=site["id"], isOn=True)
        for app, url, tasks in recorded:
            sign_in(stage, app, url)
            for n, (title, task) in product((1, 2), tasks.items()):
                performances.setdefault(title, []).append(perform(stage, url, task, n))
            aimless[app.name] = wander(stage, app, url)

    delays, wrong = [], 0
    for title, differs in first_differences(performances).items():
        for each in performances[title]:
            delays.append(each.offers.get(title, float("inf")) - differs)
            wrong += len(each.offers.keys() - {title})
            if delays[-1] > 3 or len(each.offers) > 1:
                print(f"{title} differs at action {differs} of {len(each.actions)}. Offered: {each.offers}")
    in_time = sum(delay <= 3 for delay in delays)
    print(f"\n{len(performances)} procedures, {len(delays)} performances, {wrong} wrong offers")
    print(f"Offered within three actions: {in_time}; within two: {sum(delay <= 2 for delay in delays)}")
    print(f"In {AIMLESS * len(APPS)} aimless actions, {sum(map(len, aimless.values()))} offers: {aimless}")
