"""How long a command takes to start, and how much memory the server keeps after OCR."""

import json
import statistics
import sys
import time
from pathlib import Path

from tests.support.builders import SAVE, click, data_url, form, on
from tests.support.processes import ROOT, run, wait_for
from tests.support.server import COMMAND, deployed

ROUNDS = 15


def test_resolve_beside_its_imports(tmp_path):
    (case := tmp_path / "case.jsonl").write_text(
        json.dumps({"target": on(SAVE).as_json(), **form().as_json()})
    )
    commands = {
        (COMMAND, "resolve", case): [],
        (sys.executable, "-c", "import pydantic, rapidfuzz, numpy"): [],
    }
    for command in [*commands] * ROUNDS:
        began = time.perf_counter()
        run(*command)
        commands[command].append(time.perf_counter() - began)
    ours, floor = map(statistics.median, commands.values())
    print(f"\nstepmark resolve takes {ours:.2f} s, and its imports {floor:.2f} s: {ours / floor:.1f}×")


def megabytes(pid):
    """Return the resident memory of a process and its descendants."""
    children = " ".join(each.read_text() for each in Path(f"/proc/{pid}/task").glob("*/children")).split()
    return int(Path(f"/proc/{pid}/statm").read_text().split()[1]) / 256 + sum(map(megabytes, children))


def test_memory_a_minute_after_ocr(tmp_path):
    picture = data_url((ROOT / "operations/demo/sample/4.jpg").read_bytes(), "jpeg")
    with deployed(tmp_path, "embedded", STEPMARK_OCR="on") as server:
        api, pid = server.add_user("owner@example.com"), server.process.child.pid
        api.rows("recordings/")
        time.sleep(5)
        idle = megabytes(pid)
        api.post("/ingest", click() | {"screenshot": picture})
        events = f"recordings/{api.rows('recordings/')[0]['id']}/events/"
        wait_for(lambda: "ocr" in api.rows(events)[0]["event"]["target"], 120)
        busy = megabytes(pid)
        time.sleep(60)
        after = megabytes(pid)
    print(
        f"\nIdle {idle:.0f} MB, after OCR {busy:.0f} MB, a minute later {after:.0f} MB: {after / idle:.2f}×"
    )
    assert after <= 1.2 * idle
