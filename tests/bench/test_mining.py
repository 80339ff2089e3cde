"""Measures mining on public logs of office tasks, and its speed. UI_LOGS names the data's folder."""

import json
import os
import subprocess
from pathlib import Path
from random import Random

import pytest

from infra.json_lines import read_file_lines
from recorder.mining.event_logs import read_events, to_actions
from recorder.mining.grouping import group_by_task
from recorder.mining.home_screens import cut_at_home
from recorder.mining.moves import to_moves
from recorder.mining.segments import segment
from tests.bench.scoring import distance, task_f1
from tests.support.days import day
from tests.support.server import COMMAND

# Each is a little worse than its figure in docs/benchmarks.md.
MOST_DISTANCE, LEAST_F1 = 0.02, 0.98
LEAST_F1_OF_BARE_EVENTS = {"leno": 0.98, "rebmann-1": 0.83, "rebmann-2": 0.84}


def segment_at_home_screen(actions):
    stretches, moves = cut_at_home(actions), to_moves(actions)
    tasks = group_by_task([moves[each.start : each.stop] for each in stretches])
    return [(each.start, each.stop, task) for each, task in zip(stretches, tasks, strict=True)]


def test_public_logs():
    if not (folder := os.environ.get("UI_LOGS")):
        pytest.skip("Name the data: make bench UI_LOGS=FOLDER")
    paths = sorted(Path(folder).glob("*.events.ndjson.gz"))
    assert paths, f"There is no *.events.ndjson.gz in {folder}."
    scores = {}
    for path in paths:
        name, events = path.name.partition(".")[0], read_events(read_file_lines(str(path)))
        truth = json.loads(path.with_name(f"{name}.truth.json").read_text())
        true = [(each["start"], each["end"], each["task"]) for each in truth]
        bare = [each.replace(url=None, app=None, title=None) for each in events]
        for title, cut, log in (
            ("Stepmark", segment, events),
            ("Stepmark, targets and values alone", segment, bare),
            ("Home screen", segment_at_home_screen, events),
        ):
            found = cut(to_actions(log))
            gap, f1 = scores.setdefault(name, {})[title] = distance(found, true), task_f1(found, true)
            print(f"\n{name}, {title}: distance {gap:.3f}, F1 {f1:.3f}", end="")
    for name, own in scores.items():
        (gap, f1), (_, bare_f1) = own["Stepmark"], own["Stepmark, targets and values alone"]
        assert gap <= MOST_DISTANCE, name
        assert f1 >= LEAST_F1, name
        assert bare_f1 >= LEAST_F1_OF_BARE_EVENTS.get(name, 0), name


def mine(path):
    child = subprocess.Popen([COMMAND, "mine", path], stdout=subprocess.DEVNULL)
    _, child.returncode, usage = os.wait4(child.pid, 0)
    assert child.returncode == 0
    return usage


def test_ten_times_the_events(tmp_path):
    """Time `stepmark mine`, less the time that it takes to start. Each time is the least of five."""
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
