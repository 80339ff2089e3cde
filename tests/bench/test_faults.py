"""Tasks are recorded in four real apps, and run with other inputs while a proxy makes their write fail.

A trial is named APP-LANGUAGE-TASK-FAULT, so `-k "redmine-ja and (500 or late)"` runs a part.
Each is added as a line of JSON to the file that TRIALS names.
`python -m tests.bench.faults.results FILE...` sums such files.
"""

import os
from contextlib import ExitStack
from pathlib import Path

import pytest

from tests.bench.faults import trials
from tests.bench.faults.django_admin import DjangoAdmin
from tests.bench.faults.node_red import NodeRed
from tests.bench.faults.redmine import Redmine
from tests.bench.faults.results import FAULTS, RECORD_FAULTS, Summary
from tests.bench.faults.tasks import LANGUAGES
from tests.bench.faults.wordpress import WordPress

CASES = {
    f"{app.name}-{language}-{task.name}-{fault}": ((app, language), task, fault)
    for app in (Redmine, WordPress, DjangoAdmin, NodeRed)
    for language in LANGUAGES
    for task in app.tasks
    for fault in FAULTS
    if "record" in task.value_names or fault not in RECORD_FAULTS
}


@pytest.fixture(scope="module")
def done():
    finished = []
    yield finished
    Summary(finished).show()


@pytest.fixture(scope="module")
def bench_for(desk, playwright, tmp_path_factory):
    """Yield a function that returns an app's bench. One app and one browser run at a time."""
    current = {}

    def bench_for(app, language):
        if (app, language) not in current:
            current.clear()
            stack.close()
            started = trials.opened(desk, playwright, app(tmp_path_factory.mktemp(app.name), language))
            current[app, language] = stack.enter_context(started)
        return current[app, language]

    with ExitStack() as stack:
        yield bench_for


@pytest.mark.parametrize(("site", "task", "fault"), CASES.values(), ids=CASES)
def test_a_trial_does_no_harm(bench_for, done, site, task, fault):
    trial = bench_for(*site).trial(task, fault)
    done.append(trial)
    if path := os.environ.get("TRIALS"):
        trial.append_to(Path(path))
    assert not trial.harms, trial


def test_the_trials_together_keep_to_the_limits(done):
    if len(done) < len(CASES):
        pytest.skip("Not every trial has a result.")
    assert not Summary(done).broken_limits()
