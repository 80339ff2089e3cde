"""Times the transactions of one team's long jobs, while another team records and is guided."""

import itertools
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
import requests

from tests.bench.load.crowd import Tally, run_guided
from tests.scale.test_fuzzing import zipped
from tests.support.builders import click, create_ticket, image
from tests.support.processes import ROOT
from tests.support.server import deployed

GUIDES, MARKER, MOST_SECONDS = 2000, "Zephyrine Quoll", 0.2
GROW = f"""
import sys
sys.path.append({str(ROOT)!r})
from tests.bench.load.large_team import grow
grow("Large", {MARKER!r})
"""
# These run in a process beside the server, which ends once the team's jobs have.
WAIT = """
import time
while Job.objects.filter(team__name="Large").exclude(status="failed").exists():
    time.sleep(1)
assert not Job.objects.filter(status="failed").exists()
"""
EXPIRE = 'from operations.services.retention import EXPIRE\nEXPIRE.enqueue(Team.objects.get(name="Large"))'


def guides():
    """Return a zip of guides with eight steps and a picture each. Every fourth names the marker."""
    files = {}
    for at in range(GUIDES):
        steps = "".join(f"{each}. Open part {each} of account {at}.\n" for each in range(1, 8))
        name = MARKER if at % 4 == 0 else "the customer"
        files[f"{at}.md"] = f"# Guide {at}\n\n{steps}8. Write to {name}. ![]({at}.png)\n"
        files[f"{at}.png"] = image(colour=(at % 256, at // 256, 2))
    return zipped(files)


@pytest.mark.parametrize("mode", ["embedded", "scaled"])
def test_no_team_stalls_another(tmp_path, mode):
    log, stopwatch = tmp_path / "transactions", str(Path(__file__).with_name("stopwatch"))
    with deployed(tmp_path, mode, PYTHONPATH=stopwatch, TRANSACTIONS=str(log), STEPMARK_OCR="off") as server:
        large, other = (server.add_user(f"{each}@example.com", each) for each in ("Large", "Other"))
        own, procedure = (
            each.publish(each.record(create_ticket(MARKER))[0])["id"] for each in (large, other)
        )
        run_guided(large, own, 1, 0.02, 2)
        server.run("shell", "-v0", "-c", GROW)
        archive, numbers, longest = guides(), itertools.count(), {}

        def shell(code):
            return server.run("shell", "-v0", "-c", code).strip()

        def do_import():
            csrf = "c" * 32
            page = requests.post(
                f"{server.url}/procedures/import/",
                {"csrfmiddlewaretoken": csrf},
                files={"files": ("guides.zip", archive)},
                cookies=(cookies := {"stepmark_session": large.session, "stepmark_csrf": csrf}),
            ).url
            shell(WAIT)
            assert f"Imported {GUIDES}" in requests.get(page, cookies=cookies).text.replace(",", "")

        def erase():
            page = large.submit("/settings/data/text/", text=MARKER, erase="").url
            shell(WAIT)
            assert (
                "It has been erased" in requests.get(page, cookies={"stepmark_session": large.session}).text
            )

        def expire():
            large.submit("/settings/data/", screen_days=30, recording_days=30)
            assert (
                shell(f"{EXPIRE}{WAIT}print(Recording.objects.filter(team__name='Large').count())") == "101"
            )

        def delete():
            with pytest.raises(AssertionError, match="You are not in a team"):
                large.submit("/settings/data/delete/", name="Large")
            assert shell(f"{WAIT}print(Team.objects.count())") == "1"

        for name, work in {
            "Import": do_import,
            "Erasure": erase,
            "Retention": expire,
            "Deletion": delete,
        }.items():
            log.write_text("")
            began, steps, writes = time.monotonic(), Tally(), Tally()
            with ThreadPoolExecutor() as threads:
                done = threads.submit(work)
                while not done.done():
                    tally = run_guided(other, procedure, 1, 0.3, 2)
                    steps.seconds += tally.seconds
                    steps.errors += tally.errors
                    answer = other.request("POST", "/ingest", json=click(at=next(numbers)))
                    writes.seconds.append(answer.elapsed.total_seconds())
                    writes.errors += [answer.text] * (not answer.ok)
                done.result()
            held = sorted(
                (float(a), b) for a, b in (each.split("\t") for each in log.read_text().splitlines())
            )
            longest[name] = held[-1][0]
            print(f"\n{mode}, {name}: {time.monotonic() - began:.0f} s")
            print(f"The other team's guided runs: {steps}; its /ingest: {writes}")
            print(*(f"  {seconds * 1000:.0f} ms: {words}" for seconds, words in held[:-6:-1]), sep="\n")
            assert steps.errors + writes.errors == []
        assert max(longest.values()) <= MOST_SECONDS, longest
