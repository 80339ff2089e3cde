"""Each MiniWoB++ task is recorded three times, and then run by the autopilot on seeds that it has not seen.

`-k login-user` runs one task, and SEEDS=100-102 only those. With RECORDINGS set to a folder, the recordings
are kept there.
"""

import json
import os
from pathlib import Path
from typing import NamedTuple

import pytest

from automation.runner.driver import Driver, secret_name
from tests.bench.miniwob import episodes, teaching
from tests.bench.miniwob.tasks import TASKS, as_inputs
from tests.support.desk import Desk
from tests.support.person import PATIENCE
from tests.support.server import deployed
from tests.support.tabs import new_tab

FIRST, LAST = map(int, os.environ.get("SEEDS", "1000-1019").split("-"))
SEEDS = range(FIRST, LAST + 1)
# docs/benchmarks.md has 98.8% and none, for 0.1.0. Labels of writes have been matched more strictly since.
LEAST_REWARDED, MOST_FALSE_SUCCESSES = 0.9, 0.005


class Result(NamedTuple):
    is_rewarded: bool = False
    is_verified: bool = False
    is_wrong: bool = False
    """The page has ended the episode with no reward."""

    @property
    def is_false_success(self):
        return self.is_verified and not self.is_rewarded


class Bench:
    def __init__(self, desk, person):
        self.desk, self.person, self.results = desk, person, {}

    def mined_task(self, task):
        note = self.desk.server.folder / f"miniwob-{task}.json"
        if not note.exists():
            note.write_text(json.dumps(teaching.record(self.desk, self.person, task)))
        return teaching.MinedTask(*json.loads(note.read_text()))

    def play(self, task, mined_task, procedure, seed):
        with new_tab(self.person.context) as page:
            instruction = episodes.begin(page, task, seed)
            inputs, secrets = mined_task.inputs_for(procedure, as_inputs(TASKS[task].values_in(instruction)))
            secrets = {secret_name(key): value for key, value in secrets.items()}
            driver = Driver(self.person.context, approves=True, secrets=secrets, step_seconds=PATIENCE * 0.75)
            question = {"type": "run.start", "procedure": procedure["id"], "inputs": inputs}
            ending = driver.run(question, in_place=True)
            verified = self.desk.api.rows(f"executions/?procedure={procedure['id']}&verified=true")
            is_verified = str(ending.view.execution) in [each["id"] for each in verified]
            is_rewarded = episodes.is_rewarded(page)
            result = Result(is_rewarded, is_verified, episodes.is_over(page) and not is_rewarded)
        if not (is_rewarded and is_verified):
            step = ending.view.step.instruction if ending.view.step else "At the end."
            print(f"\n{task} {seed}: {instruction} {inputs} {result} {step} {ending.reason}")
        return result

    def count(self, what, tasks=None):
        return sum(getattr(each, what) for task in tasks or self.results for each in self.results[task])

    def report(self):
        columns = ("is_rewarded", "is_verified", "is_false_success", "is_wrong")
        print(f"\n{'':22}{'episodes':>14}", *(f"{each[3:].replace('_', ' '):>14}" for each in columns))
        for name, tasks in [*((task, [task]) for task in self.results), ("all", self.results)]:
            print(f"{name:22}{len(SEEDS) * len(tasks):14}", *(f"{self.count(c, tasks):14}" for c in columns))


@pytest.fixture(scope="module")
def bench(playwright, tmp_path_factory):
    folder = Path(os.environ.get("RECORDINGS") or tmp_path_factory.mktemp("recordings")).resolve()
    folder.mkdir(parents=True, exist_ok=True)
    with deployed(folder, "embedded") as server, episodes.miniwob() as flag:
        desk = Desk(server)
        person = desk.open_browser(playwright, tmp_path_factory.mktemp("profile"), flags=[flag])
        with person.context:
            bench = Bench(desk, desk.connect(person))
            yield bench
        bench.report()


@pytest.mark.parametrize("task", TASKS)
def test_a_task_is_learnt_from_three_recordings(bench, task):
    assert len(TASKS[task].seeds) <= 3
    assert set(SEEDS).isdisjoint(TASKS[task].seeds)
    bench.results[task] = [Result()] * len(SEEDS)
    mined_task = bench.mined_task(task)
    assert mined_task.workflow, "Mining saw no task in the recordings."
    if mined_task.merged > 1:
        print(f"\n{task}: {mined_task.merged} workflows were merged.")
    procedure = teaching.publish(bench.desk, mined_task)
    bench.results[task] = [bench.play(task, mined_task, procedure, seed) for seed in SEEDS]


def test_most_episodes_are_rewarded_and_few_successes_are_false(bench):
    if len(bench.results) < len(TASKS):
        pytest.skip("Not every task has a result.")
    assert bench.count("is_rewarded") >= LEAST_REWARDED * len(TASKS) * len(SEEDS)
    assert bench.count("is_false_success") <= MOST_FALSE_SUCCESSES * len(TASKS) * len(SEEDS)
