import os
import re
import shlex
import tempfile
from pathlib import Path

import requests
from playwright.sync_api import expect

from tests.support.person import FLAGS, Person, chromium
from tests.support.practice import add_customer
from tests.support.processes import ROOT, answers, free_port, wait_for
from tests.support.server import Stepmark


def test_the_demo_opens_a_browser_in_which_a_newcomer_is_guided(playwright, tmp_path):
    port, wrapper = free_port(), tmp_path / "chromium"
    flags = [chromium(), *FLAGS, "--headless", f"--remote-debugging-port={port}"]
    # Root must get this flag from the demo. Others may lack a sandbox in a container.
    flags += ["--no-sandbox"] if os.geteuid() else []
    wrapper.write_text(f'#!/bin/sh\nexec {shlex.join(flags)} "$@"\n')
    wrapper.chmod(0o755)
    demo = Stepmark(tmp_path, CHROMIUM=str(wrapper), DISPLAY="unused").migrated()

    # The second start finds its procedure, and a practice app on another port.
    with demo.start("demo", "--no-browser"):
        assert "Load unpacked" in demo.process.output
    with demo.start("demo"):
        wait_for(lambda: answers(f"http://127.0.0.1:{port}/json/version"))
        newcomer = Person(playwright.chromium.connect_over_cdp(f"http://127.0.0.1:{port}").contexts[0])
        newcomer.page.get_by_role("link", name="Add customer").click()
        expect(newcomer.page.locator(".step image")).to_have_count(6)
        with newcomer.context.expect_page() as opened:
            newcomer.page.get_by_role("button", name="Guide me").click()
        add_customer(newcomer, opened.value, "Riverside Dental", newcomer.is_shown)
        newcomer.sees(opened.value, progress="Done")
        assert opened.value.url.startswith(re.findall(r"practice app at (\S+)", demo.process.output)[-1])


def told_by(demo):
    """What this start printed, once its headless part is through."""

    def latest():
        return demo.process.output.rpartition("Stepmark is at")[2]

    demo.process.wait_until(lambda: re.search("still serving|Traceback", latest()), 400)
    return latest()


def test_with_no_display_it_records_publishes_and_runs_the_task_each_time(tmp_path):
    demo = Stepmark(tmp_path, CHROMIUM=chromium(), DISPLAY="", WAYLAND_DISPLAY="").migrated()
    for _ in range(2):
        with demo.start("demo"):
            told = told_by(demo)
            assert "Every step was verified." in told, told
            practice = re.search(r"practice app at (\S+)", told)[1]
            assert requests.get(f"{practice}/api/customers").json()[:3] == [
                {"company": "Riverside Dental", "plan": "Team", "welcomed": True},
                {"company": "Maple Street Books", "plan": "Team", "welcomed": True},
                {"company": "Harbour Bakery", "plan": "Team", "welcomed": True},
            ]
            assert re.search(r"Riverside Dental +Team +welcomed", told)
            assert Path(re.search(r"PDF is at (.+)", told)[1]).read_bytes().startswith(b"%PDF")
            api = demo.add_user("owner@example.com", "Stepmark demo")
            (procedure,) = api.rows("procedures/?published=true")
            assert procedure["id"] in told


def test_a_chromium_that_exits_at_once_is_quoted_and_the_portal_still_serves(tmp_path):
    broken = tmp_path / "chromium"
    broken.write_text(
        f'#!/bin/sh\necho "$@" >> {tmp_path}/flags\necho "[1:ERROR:x.cc:9] No libfoo" >&2\nexit 7\n'
    )
    broken.chmod(0o755)
    with Stepmark(tmp_path, CHROMIUM=str(broken), DISPLAY="unused").migrated().start("demo") as demo:
        told = told_by(demo)
        assert "Chromium exited at once, with status 7. It said:\n  No libfoo" in told
        assert "The headless demo failed. Headless Chromium exited. It said:\n  No libfoo" in told
        assert answers(f"{demo.url}/healthz")
    of_the_window = (tmp_path / "flags").read_text().splitlines()[0]
    assert ("--no-sandbox" in of_the_window) == (os.geteuid() == 0)


# Confined as the snap is: it has a temporary folder of its own, and of the rest sees only its own folder.
SNAP = """#!/bin/sh
# Stands in for /snap/bin/chromium.
exec unshare --map-root-user --mount sh -c '
  mount --bind {own} /mnt && for each in /tmp {temporary} {root}; do mount -t tmpfs none $each; done &&
  mkdir -p {own} && mount --bind /mnt {own} && cd / && exec "$0" --no-sandbox "$@"' {chromium} "$@"
"""


def test_the_demo_runs_and_checks_work_with_a_confined_snap(tmp_path):
    (own := tmp_path / "home/snap/chromium").mkdir(parents=True)
    places = {"own": own, "temporary": tempfile.gettempdir(), "root": ROOT, "chromium": chromium()}
    (snap := tmp_path / "chromium").write_text(SNAP.format(**places))
    snap.chmod(0o755)
    demo = Stepmark(tmp_path, CHROMIUM=str(snap), HOME=str(tmp_path / "home"), DISPLAY="", WAYLAND_DISPLAY="")
    with demo.migrated().start("demo"):
        assert "Every step was verified." in (told := told_by(demo)), told
        assert f"{own}/common/stepmark/demo/extension" in told
        assert "1 passed" in demo.run("check")
    assert [each.name for each in (own / "common/stepmark").iterdir()] == ["demo"]
    snap.write_text(
        "#!/bin/sh\n# /snap/bin/chromium\necho 'stepmark.service is not a snap cgroup' >&2\nexit 1\n"
    )
    assert re.search("Runner +Chromium is a snap.*not a snap cgroup.*set CHROMIUM", demo.run("doctor"))
