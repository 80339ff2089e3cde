"""Measures offers. Each task is recorded once, then repeated unguided by someone who also browses."""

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
# Each is a little worse than its figure in docs/benchmarks.md.
LEAST_IN_TIME, MOST_WRONG, MOST_WHILE_AIMLESS = 0.8, 1, 1
CONTROL_NAME = "(it) => it.getAttribute('href') || it.name || it.ariaLabel || it.innerText || it.id"


@dataclass
class Occurrence:
    actions: list = field(default_factory=list)
    offers: dict = field(default_factory=dict)  # By title, the number of actions after which it first showed.


class LoggingActor(Actor):
    """An actor that logs each action, independently of Stepmark, and the offer shown before it."""

    def __init__(self, person):
        super().__init__(person, is_guided=False)
        self.occurrence, self.depth = Occurrence(), 0

    def note_offer(self):
        self.person.context.pages[0].wait_for_timeout(THINKING_MS)
        if title := self.person.overlay().instruction:
            self.occurrence.offers.setdefault(title, len(self.occurrence.actions))

    def log_and_do(self, kind, what, *more, **options):
        if not self.depth:
            name = what if kind == "press" else self.find(what).evaluate(CONTROL_NAME)
            self.note_offer()
            self.occurrence.actions.append(
                re.sub(r"\d+", "0", f"{kind} {urlsplit(self.page.url).path} {name}")
            )
        self.depth += 1
        try:
            getattr(Actor, kind)(self, what, *more, **options)
        finally:
            self.depth -= 1

    def __getattribute__(self, name):
        if name in ("click", "type", "choose", "press", "drag"):
            return lambda *given, **options: self.log_and_do(name, *given, **options)
        return super().__getattribute__(name)


def send_to_extension(person, kind, **more):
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
    """Do the task unguided. The extension still remembers the previous task's actions."""
    send_to_extension(stage.person, "offer-again")
    open_start(stage, url, task, n)
    # A task that fails midway counts as far as it got.
    with suppress(Error):
        task.perform(me := LoggingActor(stage.person), n)
    return me.occurrence


def browse_aimlessly(stage, app, url):
    stage.close_tabs()
    stage.person.page, random, offers = stage.person.context.new_page(), Random(app.name), []
    stage.person.page.goto(url)
    for _ in range(AIMLESS // BETWEEN_RESETS):
        send_to_extension(stage.person, "offer-again")
        me = LoggingActor(stage.person)
        while len(me.occurrence.actions) < BETWEEN_RESETS:
            with suppress(Error):
                app.browse(me, url, random)
        me.note_offer()
        offers += me.occurrence.offers
    return offers


def first_differences(occurrences):
    """Return the number of the first action in which each task differs from all others.

    An action that varies between a task's occurrences picks a record, so only its kind is compared.
    """
    paths = {
        title: [
            one if one == other else one.split()[0]
            for one, other in zip(*(p.actions for p in both), strict=False)
        ]
        for title, both in occurrences.items()
    }
    return {
        title: 1 + max(Prefix.similarity(path, other) for each, other in paths.items() if each != title)
        for title, path in paths.items()
    }


def sign_in(stage, app, url):
    """Clear the session and sign in, since two apps on one host share a session cookie."""
    stage.close_tabs()
    stage.person.context.clear_cookies(name="sessionid")
    app.sign_in(stage.person.context.new_page(), url)


def test_the_right_procedure_is_offered(desk, person, tmp_path_factory):
    stage, recorded, occurrences, aimless = Stage(desk, person, None), [], {}, {}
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
        send_to_extension(person, "page", refresh=True)
        for site in desk.api.rows("sites/"):
            send_to_extension(person, "notice", site=site["id"], isOn=True)
        for app, url, tasks in recorded:
            sign_in(stage, app, url)
            for n, (title, task) in product((1, 2), tasks.items()):
                occurrences.setdefault(title, []).append(perform(stage, url, task, n))
            aimless[app.name] = browse_aimlessly(stage, app, url)

    delays, wrong = [], 0
    for title, differs in first_differences(occurrences).items():
        for each in occurrences[title]:
            delays.append(each.offers.get(title, float("inf")) - differs)
            wrong += len(each.offers.keys() - {title})
            if delays[-1] > 3 or len(each.offers) > 1:
                print(f"{title} differs at action {differs} of {len(each.actions)}. Offered: {each.offers}")
    in_time = sum(delay <= 3 for delay in delays)
    print(f"\n{len(occurrences)} procedures, {len(delays)} occurrences, {wrong} wrong offers")
    print(f"Offered within three actions: {in_time}; within two: {sum(delay <= 2 for delay in delays)}")
    print(f"In {AIMLESS * len(APPS)} aimless actions, {sum(map(len, aimless.values()))} offers: {aimless}")
    assert in_time >= LEAST_IN_TIME * len(delays)
    assert wrong <= MOST_WRONG
    assert sum(map(len, aimless.values())) <= MOST_WHILE_AIMLESS
