"""Mines a recording of five tasks in two real apps, done four times each, shuffled, with stray clicks."""

import os
import time
from bisect import bisect_left
from itertools import pairwise
from random import Random

from recorder.mining.event_logs import to_actions
from recorder.mining.segments import segment
from tests.bench.chores.tasks import SECRET
from tests.bench.scoring import distance, task_f1
from tests.bench.test_mining import segment_at_home_screen
from tests.support import apps
from tests.support.stage import Actor, Stage
from tests.training.pages import sign_in

STRAYS = 0.1
# Each is a little worse than its figure in docs/benchmarks.md.
MOST_DISTANCE, LEAST_F1 = 0.05, 0.95


def link(page, name):
    return page.get_by_role("link", name=name, exact=True).locator("visible=true").first


def in_the_sidebar(page, model):
    return page.locator(f"tr.model-{model} th a").first


def add_group(me, number):
    yield me.click(in_the_sidebar(me.page, "group"))
    yield me.click(me.page.locator(".object-tools .addlink"))
    yield me.type("#id_name", f"Team {number}")
    me.click("Save")


def add_user(me, number):
    yield me.click(in_the_sidebar(me.page, "user"))
    yield me.click(me.page.locator(".object-tools .addlink"))
    yield me.type("#id_username", f"user{number}")
    yield me.type("#id_password1", SECRET)
    yield me.type("#id_password2", SECRET)
    me.click("Save")


def change_a_name(me, number):
    yield me.click(in_the_sidebar(me.page, "user"))
    yield me.click(me.page.locator("#result_list tbody th a").last)
    yield me.type("#id_last_name", f"x{number}")
    me.click("Save")


def add_a_redirect(me, number):
    me.click("Settings")
    yield me.click(link(me.page, "Redirects"))
    yield me.click(link(me.page, "Add redirect"))
    yield me.type("#id_old_path", f"/old-{number}")
    yield me.type("#id_redirect_link", f"https://example.com/{number}")
    me.click("Create")


def add_a_collection(me, number):
    me.click("Settings")
    yield me.click(link(me.page, "Collections"))
    yield me.click(link(me.page, "Add a collection"))
    yield me.type("#id_name", f"Collection {number}")
    yield me.choose("#id_parent", "Root")
    me.click("Create")


class Guided(Actor):
    """An actor that waits for any highlight, since a step whose record is free highlights a whole list."""

    def at(self, what):
        self.person.wait_for(lambda: self.person.overlay().ring, lambda: str(self.person.overlay()))
        return super().at(what)


def test_a_recorded_day(desk, person, wagtail, tmp_path):
    random, stage, starts = Random(int(os.environ.get("SEED", 5))), Stage(desk, person, port=None), []
    with apps.django_admin(tmp_path) as admin:
        # Under one host name they would share a session cookie.
        admin = admin.replace("127.0.0.1", "localhost")
        for url in (wagtail, admin):
            person.page.goto(url)
            sign_in(person.page, url)
        me = stage.begin(admin)
        tabs = {admin: me.page, wagtail: person.context.new_page()}
        tabs[wagtail].goto(wagtail)
        tasks = [(admin, each) for each in (add_group, add_user, change_a_name)]
        tasks += [(wagtail, each) for each in (add_a_redirect, add_a_collection)]
        for number, (app, task) in enumerate(random.sample(tasks * 4, 20)):
            starts.append((time.time() * 1000 if starts else 0, task.__name__))
            person.page = tabs[app]
            person.page.bring_to_front()
            for _ in task(me, number):
                if random.random() < STRAYS:
                    me.click(".theme-toggle, .sidebar-footer__account")
            me.page.locator(".success").first.wait_for()
            person.glance()
        events = stage.finish()
        assert_segments_are_accurate(events, starts)
        raws = desk.api.rows(f"recordings/{stage.recording}/raw-workflows/")
        print(f"Finalizing made {len(raws)} raw workflows of the 20 tasks.")
        by_id = {each["id"]: each for each in stage.workflows}
        for workflow in by_id.values():
            print(
                f"{workflow['name']}, {workflow['count']} times:",
                *(each["label"] for each in workflow["inputs"]),
                sep=" | ",
            )

        # Each is published as it was found, and someone is guided through it with new values.
        found = {task: by_id[raw["workflow"]] for (_, task), raw in zip(starts, raws, strict=True)}
        for number, (_, task) in enumerate(tasks, 100):
            stage.close_tabs()
            stage.run = desk.guide(person, desk.api.publish(found[task.__name__]))
            list(task(Guided(person, is_guided=False), number))
            print(task.__name__, *stage.expect_completion())


def assert_segments_are_accurate(events, starts):
    times = [each.timestamp for each in events]
    cuts = pairwise([*(bisect_left(times, at) for at, _ in starts), len(events)])
    true = [(*each, task) for each, (_, task) in zip(cuts, starts, strict=True)]
    actions = to_actions(events)
    ours = segment(actions)
    for name, found in (("Stepmark", ours), ("Home screen", segment_at_home_screen(actions))):
        scores = f"distance {distance(found, true):.3f}, F1 {task_f1(found, true):.3f}"
        print(f"\n{name}, {len(events)} events: {scores}")
    assert distance(ours, true) <= MOST_DISTANCE
    assert task_f1(ours, true) >= LEAST_F1
