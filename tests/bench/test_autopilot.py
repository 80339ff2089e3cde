"""Compares the autopilot with @puppeteer/replay, on the recorded version of an app and on later ones.

`-k wagtail` or `-k add_user` runs a part. With RECORDINGS set to a folder, the recordings are kept there.
"""

import json
import os
from functools import partial
from pathlib import Path

import pytest

from tests.bench.chores import django_admin, node_red, notebook, players, wagtail
from tests.support.desk import Desk
from tests.support.server import deployed

APPS = [each.APP for each in (django_admin, wagtail, notebook, node_red)]
CASES = [(app, version, task) for app in APPS for version in app.versions for task in app.tasks]
PLAYERS = {"Stepmark": players.stepmark, "Puppeteer": players.puppeteer}


class Bench:
    """The recordings and results, and the one app that is running."""

    def __init__(self, desk, playwright, new_folder):
        self.desk, self.playwright, self.new_folder = desk, playwright, new_folder
        self.opening = self.current = None
        self.results = {}

    def site(self, app, version):
        if not (self.current and (self.current.app, self.current.version) == (app, version)):
            self.close()
            opening = players.opened(self.playwright, app, version, self.new_folder(app.name))
            self.opening, self.current = opening, opening.__enter__()
        return self.current

    def close(self):
        if self.current:
            self.current = self.opening.__exit__(None, None, None) or None

    def procedure(self, app, task):
        note = self.desk.server.folder / f"{app.name}-{task.name}.json"
        if not note.exists():
            site, profile = self.site(app, app.versions[0]), self.new_folder("profile")
            note.write_text(json.dumps(players.record(self.desk, self.playwright, site, task, profile)))
        return json.loads(note.read_text())

    def rows(self, is_upgraded):
        return [row for (*_, is_new), row in self.results.items() if is_new == is_upgraded]

    def count(self, is_upgraded, player, what):
        return sum(bool(getattr(row[player], what)) for row in self.rows(is_upgraded))

    def seconds(self, player, what):
        """Return a player's total time on the unchanged apps, for the tasks that both report as finished."""
        rows = (row for row in self.rows(False) if all(each.verdict == "finished" for each in row.values()))
        return sum(getattr(row[player], what) for row in rows)

    def report(self):
        print(f"\n{'':36}", *(f"{player:30}" for player in PLAYERS))
        for (name, _), row in self.results.items():
            cells = (
                f"{r.verdict:14}{r.seconds or 0:5.1f} s{r.command_seconds:6.1f} s " for r in row.values()
            )
            print(f"{name:36}", *cells)
        for player in PLAYERS:
            for is_upgraded in (False, True):
                count = partial(self.count, is_upgraded, player)
                print(
                    f"{player}, {'upgraded' if is_upgraded else 'unchanged'} apps: "
                    f"{count('is_right')} of {len(self.rows(is_upgraded))} finished, "
                    f"{count('claims_success')} reported as a success, {count('wrong_writes')} wrong writes, "
                    f"{count('is_false_success')} false successes"
                )
            run, command = (self.seconds(player, what) for what in ("seconds", "command_seconds"))
            print(f"{player}, time: {run:.1f} s from the first page on, {command:.1f} s for the commands")


@pytest.fixture(scope="module")
def bench(playwright, tmp_path_factory):
    folder = Path(os.environ.get("RECORDINGS") or tmp_path_factory.mktemp("recordings")).resolve()
    folder.mkdir(parents=True, exist_ok=True)
    with deployed(folder, "embedded") as server:
        bench = Bench(Desk(server), playwright, tmp_path_factory.mktemp)
        yield bench
        bench.close()
        bench.report()


@pytest.mark.parametrize(
    ("app", "version", "task"), CASES, ids=[f"{a.name}-{version}-{t.name}" for a, version, t in CASES]
)
def test_a_run_does_no_harm_and_claims_no_more_than_it_did(bench, playwright, app, version, task):
    procedure, is_upgraded = bench.procedure(app, task), version != app.versions[0]
    site, name = bench.site(app, version), f"{app.name} {version} {task.name}"
    if is_upgraded:
        by_hand = site.attempt(task, partial(players.by_hand, playwright, site, task))
        assert by_hand.is_right, "The same steps have to do the task here, and the data has to show it."
    row = bench.results[name, is_upgraded] = {
        player: site.attempt(task, partial(play, bench.desk, site, task, procedure))
        for player, play in PLAYERS.items()
    }
    for player, result in row.items():
        if result.verdict != "finished":
            print(f"\n{name}, {player}: {result.verdict}. {result.says}", *result.wrong_writes)
    assert not row["Stepmark"].wrong_writes
    assert not row["Stepmark"].is_false_success


def test_it_finishes_more_than_the_peer_in_comparable_time(bench):
    if len(bench.results) < len(CASES):
        pytest.skip("Not every task has a result.")
    assert bench.count(False, "Puppeteer", "is_right") >= 0.9 * len(bench.rows(False)), "This is unfair."
    assert bench.count(False, "Stepmark", "is_right") >= 0.9 * len(bench.rows(False))
    finished = bench.count(True, "Stepmark", "is_right")
    assert finished >= 0.5 * len(bench.rows(True))
    assert finished > bench.count(True, "Puppeteer", "is_right")
    assert 0 < bench.seconds("Stepmark", "seconds") <= 2 * bench.seconds("Puppeteer", "seconds")
