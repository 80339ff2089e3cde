"""Times a scan against Playwright's `aria_snapshot`, and the delay that recording adds to a click."""

import json
import statistics
import time

import pytest

from tests.support.apps import PASSWORD, sign_in_to_wagtail
from tests.support.stage import serving

ROUNDS = 15
# The recorder's own path, from a change to the message that it would send. Masks for the screenshot included.
SCAN = """(() => {
  const send = chrome.runtime.sendMessage;
  let scan;
  chrome.runtime.sendMessage = async ({ message }) => ((scan = message.scan), { value: null });
  stepmark.rescan();
  stepmark.conclude();
  chrome.runtime.sendMessage = send;
  return JSON.stringify(scan);
})()"""
# From the moment the browser had the press to the page's own listener.
TIMER = """() => {
  window.delays = [];
  document.addEventListener("pointerdown", (event) => delays.push(performance.now() - event.timeStamp), true);
  document.addEventListener("click", (event) => { event.preventDefault(); event.stopPropagation(); }, true);
}"""


@pytest.fixture(scope="module")
def table(tmp_path_factory):
    folder = tmp_path_factory.mktemp("table")
    row = (
        "<tr><td><input type=checkbox aria-label=Select>"
        "<td><a href=/orders/{0}>Order {0}</a><td>Shipped on time"
        "<td><input aria-label=Note><td><button>Edit</button><td><button>Delete</button>"
    )
    (folder / "table.html").write_text(
        f"<!doctype html><h1>Orders</h1><table>{''.join(map(row.format, range(1000)))}"
    )
    with serving(folder) as port:
        yield f"http://app.test:{port}/table.html"


@pytest.fixture(params=["table", "wagtail", "notebook", "node_red"])
def place(request, person):
    """Return a page's name, its address, and the selector of a control to click."""
    url = request.getfixturevalue(request.param)
    if request.param == "wagtail":
        sign_in_to_wagtail(person.page, url)
        return "Wagtail, page editor", f"{url}pages/add/home/homepage/3/", "#id_title"
    if request.param == "notebook":
        person.page.goto(f"{url}?token={PASSWORD}")
        return "Jupyter Notebook, files", url, ".lm-TabBar-tab"
    if request.param == "node_red":
        return "Node-RED", url, "#red-ui-palette-search input"
    return "Table of 5,000 controls", url, "button"


def isolated_world(page):
    session, worlds = page.context.new_cdp_session(page), []
    session.on("Runtime.executionContextCreated", lambda event: worlds.append(event["context"]))
    session.send("Runtime.enable")
    top = session.send("Page.getFrameTree")["frameTree"]["frame"]["id"]
    (world,) = [each for each in worlds if each["name"] == "Stepmark" and each["auxData"]["frameId"] == top]
    return lambda script: session.send("Runtime.evaluate", {"expression": script, "contextId": world["id"]})[
        "result"
    ]["value"]


def timed(work):
    started = time.perf_counter()
    result = work()
    return 1000 * (time.perf_counter() - started), result


def click_delay(page, control):
    page.evaluate("delays.length = 0")
    x, y, width, height = control.bounding_box().values()
    page.mouse.move(x + width / 2, y + height / 2)
    for _ in range(ROUNDS):
        page.wait_for_timeout(1200)
        page.mouse.down()
        page.mouse.up()
    delays = page.evaluate("delays")
    assert len(delays) == ROUNDS
    return statistics.median(delays)


def test_a_scan_and_a_click(place, desk, person):
    name, url, selector = place
    page = person.page
    page.goto(url)
    control = page.locator(selector).locator("visible=true").first
    control.wait_for()
    page.evaluate(TIMER)
    idle = click_delay(page, control)

    person.start_recording()
    person.glance()
    evaluate, ours, theirs = isolated_world(page), [], []
    for _ in range(ROUNDS):
        ours.append(timed(lambda: evaluate(SCAN)))
        theirs.append(timed(lambda: page.aria_snapshot(mode="ai")))
    elements = json.loads(ours[-1][1])["elements"]
    assert len(elements) > (5000 if "Table" in name else 10)
    assert theirs[-1][1]
    scan, snapshot = (statistics.median(milliseconds for milliseconds, _ in each) for each in (ours, theirs))
    added = click_delay(page, control) - idle
    print(
        f"\n{name}: {len(elements)} elements in {scan:.1f} ms; aria_snapshot {snapshot:.1f} ms;"
        f" {snapshot / scan:.1f} times as fast. Recording adds {added:.1f} ms to a click."
    )
