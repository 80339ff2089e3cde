"""Everyday tasks are recorded once in real apps, published untouched, and done again with other values.

A trial is named APP-TASK-WAY, so `-k "redmine and language"` runs a part.
"""

from collections import defaultdict
from contextlib import ExitStack

import pytest

from tests.bench.first_contact import trials
from tests.bench.first_contact.directus import Directus
from tests.bench.first_contact.gitea import Gitea
from tests.bench.first_contact.mediawiki import MediaWiki
from tests.bench.first_contact.oscar import Oscar
from tests.bench.first_contact.phpmyadmin import PhpMyAdmin
from tests.bench.first_contact.pretix import Pretix
from tests.bench.first_contact.redmine import Redmine
from tests.bench.first_contact.request_tracker import RequestTracker
from tests.bench.first_contact.roundcube import Roundcube
from tests.bench.first_contact.wordpress import WordPress

APPS = [Redmine, WordPress, MediaWiki, PhpMyAdmin, Oscar, RequestTracker, Pretix, Roundcube, Gitea, Directus]
MUST_ALL_WORK, LEAST_SHARE = [Redmine, WordPress], 0.85
CASES = {
    f"{app.name}-{task.name}-{way}": (app, task, way)
    for app in APPS
    for task in app.tasks
    for way in trials.WAYS
}


@pytest.fixture(scope="module")
def results():
    found = defaultdict(list)
    yield found
    for (app, way), own in found.items():
        print(f"\n{app:12}{way:28}{sum(own)} of {len(own)}", end="")


@pytest.fixture(scope="module")
def bench_for(desk, playwright, tmp_path_factory):
    """Yield a function that returns an app's bench. One app and one browser run at a time."""
    current = {}

    def bench_for(app):
        if app not in current:
            current.clear()
            stack.close()
            started = trials.opened(desk, playwright, app(tmp_path_factory.mktemp(app.name), "en"))
            current[app] = stack.enter_context(started)
        return current[app]

    with ExitStack() as stack:
        yield bench_for


@pytest.mark.parametrize(("app", "task", "way"), CASES.values(), ids=CASES)
def test_a_task_works_with_other_values(bench_for, results, app, task, way):
    results[app.name, way].append(False)
    result = bench_for(app).trial(task, way)
    results[app.name, way][-1] = not (result.problem or result.harms)
    print(f"  {way}: {result.problem or 'yes'}", *result.harms)
    assert not result.harms
    assert not (result.problem and app in MUST_ALL_WORK)


def test_most_tasks_work_in_every_way(results):
    if sum(map(len, results.values())) < len(CASES):
        pytest.skip("Not every trial has a result.")
    for way in trials.WAYS:
        own = [each for app in APPS for each in results[app.name, way]]
        assert sum(own) >= LEAST_SHARE * len(own), way
