"""`make screenshots`: records the demo's sample, and takes the manual's pictures."""

import json
import shutil

from config.demo.seed import SAMPLE, SAMPLE_ORIGIN
from tests.support.practice import add_customer, controls
from tests.support.processes import ROOT

PICTURES = ROOT / "docs/pictures"


def test_record_the_sample_and_be_guided(desk, playwright, practice, tmp_path):
    flags = ["--window-size=960,620", "--force-device-scale-factor=1.5"]
    person = desk.connect(desk.open_browser(playwright, tmp_path, flags=flags))
    person.page.goto(practice)
    person.start_recording()
    add_customer(person, person.page, "Maple Street Books")
    person.wait_for(lambda: len(person.listed_steps()) == 6)
    person.panel.screenshot(path=PICTURES / "recording.png")
    portal, recording = person.finalize()
    write_sample(desk, recording, practice)

    procedure = desk.api.publish(desk.api.workflows_of(recording)[0])
    run = desk.guide(person, procedure)
    customers, add, name, plan, *_ = controls(person.page)
    for link in (customers, add):
        person.click(person.is_shown(link))
    person.type(person.is_shown(name), "Riverside Dental")
    person.is_shown(plan, progress="Step 4 of 6")
    person.page.screenshot(path=PICTURES / "guided.png")

    portal.bring_to_front()
    portal.set_viewport_size({"width": 1200, "height": 760})
    for picture, path in {"run": f"runs/{run}/", "editor": f"procedures/{procedure['id']}/edit/"}.items():
        portal.goto(f"{desk.server.url}/{path}")
        portal.screenshot(path=PICTURES / f"{picture}.png")


def write_sample(desk, recording, origin):
    shutil.rmtree(SAMPLE, ignore_errors=True)
    SAMPLE.mkdir()
    screens = {row["id"]: row["screen"] for row in desk.api.rows(f"recordings/{recording}/screens/")}
    lines = []
    for number, row in enumerate(desk.events_of(recording), 1):
        (SAMPLE / f"{number}.jpg").write_bytes(desk.api.request("GET", row["screenshot"]).content)
        order = [{"client": "sample", "seq": 3 * number + offset} for offset in range(3)]
        lines += [
            {"screen": screens[row["screen_before"]], **order[0]},
            {"event": row["event"] | order[1], "screenshot": f"{number}.jpg"},
            {"screen": screens[row["screen_after"]], **order[2]},
        ]
    text = "".join(f"{json.dumps(line)}\n" for line in lines)
    (SAMPLE / "recording.ndjson").write_text(text.replace(origin, SAMPLE_ORIGIN))
