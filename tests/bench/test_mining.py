"""Measures mining on public logs, scripted days and made-up apps. UI_LOGS names the public logs' folder."""

import json
import os
import subprocess
import sys
from dataclasses import replace
from functools import cache
from itertools import product
from pathlib import Path
from random import Random
from statistics import mean

import pytest

from infra.json_lines import read_file_lines
from recorder.mining.event_logs import read_events, to_actions
from recorder.mining.segments import segment
from recorder.mining.weights import Weights
from tests.bench.days.disguises import with_random_words, without_addresses
from tests.bench.days.recording import Day, read_day
from tests.bench.first_contact import trials
from tests.bench.scoring import distance, overlaps, task_f1
from tests.bench.test_first_contact import Gitea, MediaWiki, Oscar, Redmine, WordPress
from tests.support.days import day
from tests.support.made_up_logs import STYLES, made_up_log
from tests.support.processes import ROOT

DAYS = ROOT / ".cache/days"
APPS = [Redmine, Gitea, Oscar, WordPress, MediaWiki]
CANDIDATES = [Weights(bonus=a, repeats=b) for a, b in product((0.6, 0.3, 0.9), (0.5, 1))]
# The most distance and the least F1: as a log is, and without its words or its addresses
LIMITS = {"as it is": (0.12, 0.92), "random words": (0.17, 0.9), "no addresses": (0.17, 0.9)}

# As docs/benchmarks.md reports them
MISSES = 4


@pytest.fixture(scope="module")
def logs(request):
    """By name, each log's actions and its true tasks. A day is recorded once, and kept."""
    found = {}
    for path in sorted(Path(os.environ.get("UI_LOGS", DAYS)).glob("*.events.ndjson.gz")):
        name = path.name.partition(".")[0]
        truth = json.loads(path.with_name(f"{name}.truth.json").read_text())
        true = [(range(each["start"], each["end"]), each["task"]) for each in truth]
        found[name] = to_actions(read_events(read_file_lines(str(path)))), true
    DAYS.mkdir(parents=True, exist_ok=True)
    for app in APPS:
        if not (path := DAYS / f"{app.name}.zip").exists():
            desk, playwright, folders = map(
                request.getfixturevalue, ("desk", "playwright", "tmp_path_factory")
            )
            with trials.opened(desk, playwright, app(folders.mktemp(app.name), "en")) as bench:
                Day(bench, seed=1).record(path)
        found[app.name] = read_day(path)
    return found


def scores(actions, true, weights=None):
    found = segment(actions, weights=weights)
    return distance(found, true), task_f1(found, true)


def test_each_log_with_the_weights_that_suit_the_others(logs):
    @cache
    def loss(name, weights):
        gap, f1 = scores(*logs[name], weights)
        return gap + 1 - f1

    missed = []
    for name, (actions, true) in logs.items():
        weights = min(CANDIDATES, key=lambda each: sum(loss(other, each) for other in logs if other != name))
        bare = [each.event.replace(effects=None) for each in actions]
        ways = [actions, to_actions(with_random_words(bare)), to_actions(without_addresses(bare))]
        print(f"\n{name}, {len(actions)} events, bonus {weights.bonus}, repeats {weights.repeats}:", end="")
        for (way, (most, least)), own in zip(LIMITS.items(), ways, strict=True):
            gap, f1 = scores(own, true, weights)
            print(f"  {way} {gap:.3f} {f1:.3f}", end="")
            missed += [(name, way)] * (gap > most or f1 < least)
    print("\nOutside the limits:", missed)
    assert len(missed) <= MISSES


@pytest.mark.parametrize("style", STYLES)
def test_made_up_apps(style):
    """These seeds were not used in tuning."""
    found = [
        scores(to_actions(events), true)
        for events, true in (made_up_log(seed, STYLES[style]) for seed in range(100, 110))
    ]
    gap, f1 = map(mean, zip(*found, strict=True))
    print(f"\n{style}: {gap:.3f} {f1:.3f}, at worst {max(each[0] for each in found):.2f}", end="")
    assert gap <= LIMITS["random words"][0]
    assert f1 >= LIMITS["random words"][1]


def test_the_five_top_tasks_of_a_day_in_redmine_run_untouched(desk, playwright, tmp_path):
    with trials.opened(desk, playwright, app := Redmine(tmp_path, "en")) as bench:
        Day(bench, seed=2).record(path := tmp_path / "day.zip")
        (_, true), problems = read_day(path), []
        places = {row["id"]: at for at, row in enumerate(bench.stage.rows)}
        for workflow in sorted(bench.stage.workflows, key=lambda each: -each["total_seconds"])[:5]:
            own = [places[each] for step in workflow["steps"] for each in step["events"]]
            ((at, _),) = overlaps([(own, None)], true)[0].most_common(1)
            task = next(each for each in app.tasks if each.name == true[at][1])
            bench.procedures[task.name] = procedure = desk.api.publish(workflow)
            desk.api.call("PATCH", f"sites/{procedure['site']}/automation/", {"autopilot": "member"})
            # The examples are the latest occurrence's, and the trial takes the other values.
            other_way = replace(task, values={name: pair[::-1] for name, pair in task.values.items()})
            result = bench.trial(other_way if bench._inputs(task, procedure["published"])[1] else task, "run")
            print(f"\n{task.name}: “{workflow['name']}”, {workflow['count']} times. {result}")
            print(*(f"    {each['instruction']}" for each in procedure["published"]["steps"]), sep="\n")
            problems += filter(None, [result.problem, *result.harms])
    assert problems == []


def mine(path):
    """Return its seconds and megabytes. The usage that a parent is told includes the parent's own size."""
    own = "print(time.process_time(), re.findall(r'VmHWM:\\s+(\\d+)', open('/proc/self/status').read())[0])"
    script = f"import re, sys, time; from recorder.mine_command import run; run(sys.argv[1]); {own}"
    seconds, size = subprocess.check_output([sys.executable, "-c", script, path]).splitlines()[-1].split()
    return float(seconds), int(size) / 1024


def test_ten_times_the_events(tmp_path):
    """Measure what `stepmark mine` does, less what it takes to start. Each figure is the least of five."""
    events, _ = day(Random(0), times=3200, strays=0.1)
    assert len(events) >= 100_000
    spent = {}
    for size in (0, 10_000, 100_000):
        lines = (json.dumps(each.as_json()) for each in events[:size])
        (path := tmp_path / "events.ndjson").write_text("\n".join(lines))
        spent[size] = [min(each) for each in zip(*(mine(path) for _ in range(5)), strict=True)]
    for at, unit in enumerate(["s", "MB"]):
        small, large = (spent[size][at] - spent[0][at] for size in (10_000, 100_000))
        print(f"\n10,000 events: {small:.2f} {unit}; 100,000: {large:.2f}, {large / small:.1f} times", end="")
        assert large <= 12 * small
