"""A loop's time and log for 50 rows and for 500, in pages of 25 from which each row leaves."""

import json
from pathlib import Path

from tests.support import tickets
from tests.support.backend import Backend, Runner
from tests.support.logic import Editor

PAGES = Path(__file__).parents[1] / "browser/autopilot/logic"
# Ten times the rows, and a fifth for noise
MOST = 12


def test_a_loop_grows_in_proportion_to_its_rows(desk, regular):
    runner, found = Runner(desk, regular), []
    with Backend(PAGES) as backend:
        backend.answer = tickets.Tickets()
        editor = Editor(desk, regular, runner.record(f"{backend.url}/lists.html", tickets.close, alone=True))
        editor.add("repeat", rows_of=1)
        procedure = editor.publish()
        for count in (50, 500):
            backend.reset("large links")
            backend.answer = app = tickets.Tickets(count)
            run = runner.run(procedure)
            assert (app.closed, run.execution["outcome"]) == (app.ids, "verified"), run.ending.reason
            log = desk.api.rows(f"executions/{run.execution['id']}/log/")
            found.append((run.ending.seconds, len(log), len(json.dumps(log))))
            print(
                f"\n{count} rows: {found[-1][0]:.0f} s, {found[-1][1]} entries, {found[-1][2] / 1000:.0f} kB"
            )
    ratios = [large / small for small, large in zip(*found, strict=True)]
    print("Ratios:", *(f"{each:.1f}" for each in ratios))
    assert max(ratios) <= MOST
