"""Logs of people repeating office tasks. UI_LOGS names the data's folder."""

import json
import os
import subprocess
from pathlib import Path
from random import Random

import pytest

from infra.json_lines import lines_of
from recorder.mining.event_logs import actions_in, events_in
from recorder.mining.grouping import group
from recorder.mining.home_screens import cut_at_home
from recorder.mining.moves import moves_of
from recorder.mining.segments import segment
from tests.bench.scoring import distance, task_f1
from tests.support.days import day
from tests.support.server import COMMAND


def at_home(actions):
    stretches, moves = cut_at_home(actions), moves_of(actions)
    tasks = group([moves[each.start : each.stop] for each in stretches])
    return [(each.start, each.stop, task) for each, task in zip(stretches, tasks, strict=True)]


def test_public_logs():
    if not (folder := os.environ.get("UI_LOGS")):
        pytest.skip("Name the data: make bench UI_LOGS=FOLDER")
    paths = sorted(Path(folder).glob("*.events.ndjson.gz"))
    assert paths, f"There is no *.events.ndjson.gz in {folder}."
    for path in paths:
        name, events = path.name.partition(".")[0], events_in(lines_of(str(path)))
        truth = json.loads(path.with_name(f"{name}.truth.json").read_text())
        true = [(each["start"], each["end"], each["task"]) for each in truth]
        bare = [each.replace(url=None, app=None, title=None) for each in events]
        for title, cut, log in (
            ("Stepmark", segment, events),
            ("Stepmark, targets and values alone", segment, bare),
            ("Home screen", at_home, events),
        ):
            found = cut(actions_in(log))
            print(
                f"\n{name}, {title}: distance {distance(found, true):.3f}, F1 {task_f1(found, true):.3f}",
                end="",
            )


def mine(path):
    child = subprocess.Popen([COMMAND, "mine", path], stdout=subprocess.DEVNULL)
    _, child.returncode, usage = os.wait4(child.pid, 0)
    assert child.returncode == 0
    return usage


def test_ten_times_the_events(tmp_path):
    """The whole command, less the time that it takes to start. Each time is the least of five."""
    events, _ = day(Random(0), times=3200, strays=0.1)
    assert len(events) >= 100_000
    spent = {}
    for size in (0, 10_000, 100_000):
        (path := tmp_path / "events.ndjson").write_text(
            "\n".join(json.dumps(e.as_json()) for e in events[:size])
        )
        runs = [mine(path) for _ in range(5)]
        spent[size], usage = min(each.ru_utime + each.ru_stime for each in runs), runs[0]
    small, large = spent[10_000] - spent[0], spent[100_000] - spent[0]
    print(f"\n10,000 events: {small:.2f} s; 100,000: {large:.2f} s, {large / small:.1f} times as long")
    print(f"At most {usage.ru_maxrss // 1024} MB")
