"""Days of work in which tasks are repeated."""

import gzip
import json
from random import Random
from statistics import mean

import pytest

from core.screen.events import Event
from recorder.mining.event_logs import to_actions
from recorder.mining.segments import segment
from tests.bench.days.disguises import with_random_words
from tests.bench.scoring import distance, task_f1
from tests.support import days
from tests.support.days import act, add_user, change_role, day, refund
from tests.support.made_up_logs import STYLES, made_up_log
from tests.support.server import Stepmark


def cuts(events):
    return [(places[0], places[-1] + 1, task) for places, task in segment(to_actions(events))]


def numbered(truth):
    tasks = list(dict.fromkeys(task for *_, task in truth))
    return [(start, end, tasks.index(task)) for start, end, task in truth]


def joined(*performances):
    events, truth = [], []
    for task, actions in performances:
        truth.append((len(events), len(events) + len(actions), task))
        events += actions
    return events, numbered(truth)


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("without", [{}, {"url": None}], ids=["addresses", "targets alone"])
def test_shuffled_tasks_are_cut_and_grouped(seed, without):
    events, truth = day(Random(seed))
    assert cuts([each.replace(**without) for each in events]) == numbered(truth)


@pytest.mark.parametrize("task", days.TASKS[:4])
def test_one_task_done_three_times(task):
    events, truth = day(Random(0), times=3, tasks=[task])
    assert cuts(events) == numbered(truth)


def test_tasks_that_are_done_once_are_told_apart():
    events, truth = day(Random(0), times=1, tasks=days.TASKS[:4])
    assert cuts(events) == numbered(truth)


@pytest.mark.parametrize("interruption", ["main", "banner", "pause"])
def test_an_interruption_does_not_split_a_task(interruption):
    events, truth = day(Random(1))
    start, end, _ = next(each for each in truth if each[2] == "remove_user")
    for at in range(start + 1, end):
        if interruption == "pause":
            found = cuts(
                [each.replace(timestamp=1e12 + 1e3 * n + 1e6 * (n >= at)) for n, each in enumerate(events)]
            )
            assert found == numbered(truth), at
        else:
            stray = act(
                "click", events[at].url.removeprefix(days.APP), "button", "Theme", landmark=interruption
            )
            found = cuts([*events[:at], stray, *events[at:]])
            assert [each[2] for each in found] == [each[2] for each in numbered(truth)], at


def test_going_to_its_tab_belongs_to_a_task():
    events, truth = day(Random(2))
    start, end, _ = truth[5]
    found = cuts([*events[:start], act("tab", "/", None, None), *events[start:]])
    assert found[5][:2] == (start, end + 1)


def survey(number):
    return "survey", [
        act("copy", "/sheet", "cell", f"A{number}", "x"),
        act("paste", "/survey", "textbox", "Answer", "x"),
        act("click", "/survey", "button", "Submit"),
        act("click", "/survey/thanks", "link", "Add another"),
    ]


def lookup(*answers):
    signing_in = [act("input", "/gate", "textbox", "Code", "1"), act("click", "/gate", "button", "Confirm")]
    actions = [act("click", "/sheet", "link", "Registry")]
    for answer in answers:
        actions += [*signing_in, act("navigate", f"/{answer}", None, None)]
    field, button = ("Remark", "Cancel") if answers[-1] == "refused" else ("Number", "OK")
    return "lookup", [
        *actions,
        act("input", "/form", "textbox", field, "1"),
        act("click", "/form", "button", button),
    ]


def test_what_tidies_up_after_a_task_and_the_branches_of_one_belong_to_it():
    ways = [lookup("welcome"), lookup("refused"), lookup("error", "welcome")]
    events, truth = joined(*Random(0).sample([*ways * 8, *map(survey, range(24))], 48))
    assert cuts(events) == truth


def test_the_command_reads_a_file_as_it_was_saved_and_names_a_bad_line(tmp_path):
    events, truth = day(Random(0), times=2)
    lines = [json.dumps(each.as_json() | {"type": each.type.title()}) for each in events]
    path, stepmark = tmp_path / "events.ndjson.gz", Stepmark(tmp_path)
    path.write_bytes(gzip.compress("\r\n\r\n".join(lines).encode("utf-8-sig")))
    expected = [{"start": start, "end": end, "task": task} for start, end, task in numbered(truth)]
    assert json.loads(stepmark.run("mine", path)) == {"segments": expected}

    path.write_text("\n".join([*lines[:2], "", '{"type": "wave"}']))
    done = stepmark.attempt("mine", path)
    assert (done.returncode, done.stdout) == (1, "")
    assert done.stderr.startswith("stepmark: Line 4: type: Input should be")


def test_going_to_another_tab_begins_the_next_task_even_if_it_always_follows_one():
    events, starts, random = [], [], Random(0)
    for number, task in enumerate([add_user, refund, change_role, change_role] * 3):
        starts.append(len(events))
        events += [Event(type="tab", url="https://shop.example/")] * (task is refund) + task(
            "/", number, random
        )[1]
    assert [each.places[0] for each in segment(to_actions(events))] == starts


@pytest.mark.parametrize("style", STYLES)
def test_made_up_apps_are_cut_without_words(style):
    logs = [made_up_log(seed, STYLES[style]) for seed in range(8)]
    found = [(segment(to_actions(events)), true) for events, true in logs]
    assert mean(distance(*each) for each in found) < 0.12
    assert mean(task_f1(*each) for each in found) > 0.9


def hire(number):
    """It saves halfway, and goes on by the menu with which other tasks begin."""
    return "hire", [
        days.through_the_menu("/", "Staff"),
        act("input", "/staff", "textbox", "Name", f"Person {number}"),
        act("click", "/staff", "button", "Save"),
        days.through_the_menu("/staff", "Users"),
        act("select", "/users", "combobox", "Desk", f"{number}"),
        act("click", "/users", "button", "Confirm"),
    ]


def shuffled(*others, times=8):
    random = Random(0)
    usual = [(task.__name__, task("/", 1, random)[1]) for task in (add_user, refund)]
    return random.sample([*usual, *others] * times, (2 + len(others)) * times)


@pytest.mark.parametrize("disguise", [list, with_random_words])
def test_a_save_halfway_does_not_cut_a_task(disguise):
    events, truth = joined(*shuffled(hire(1)))
    assert cuts(disguise(events)) == truth


def test_a_single_performance_is_one_task_though_it_saves_halfway():
    _, (menu, name, save, _, desk, confirm) = hire(1)
    assert cuts([menu, name, save, desk, confirm]) == [(0, 5, 0)]


def test_two_tasks_in_two_tabs_are_untangled(tmp_path):
    events, _ = joined(*shuffled(hire(1)))
    (_, first), (_, second), start = hire(2), refund("/", 2, Random(0)), len(events)
    tab = [Event(type="tab", url=days.APP)]
    events += [*first[:2], *tab, *second[:5], *tab, *first[2:], *tab, *second[5:], *hire(3)[1]]
    *_, one, other, _ = segment(to_actions(events))
    assert [[at - start for at in each.places] for each in (one, other)] == [
        [0, 1, *range(8, 13)],
        [*range(2, 8), *range(13, 17)],
    ]
    (path := tmp_path / "events.ndjson").write_text("\n".join(json.dumps(each.as_json()) for each in events))
    pieces = json.loads(Stepmark(tmp_path).run("mine", path))["segments"]
    assert pieces[-3] == {"start": start + 8, "end": start + 13, "task": one.task, "continues": start}
