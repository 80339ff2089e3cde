"""`stepmark check`, against releases of the shop."""

import json
from xml.etree import ElementTree

import pytest

from tests.support.person import snap
from tests.support.processes import free_port
from tests.support.releases import Release
from tests.support.tabs import new_tab

SAVES_ITSELF = """
const post = (path, more) => fetch(path, {method: "POST", body: "{}", ...more});
const socket = new WebSocket(`ws://${location.host}/socket`);
socket.onopen = () => socket.send("hello");
navigator.serviceWorker.register("/worker.js");
addEventListener("change", () => {
  post("/draft");
  navigator.sendBeacon("/beacon", "{}");
  socket.send("changed");
  navigator.serviceWorker.ready.then(({active}) => active.postMessage("save"));
});
for (const type of ["pagehide", "visibilitychange"])
  addEventListener(type, () => { navigator.sendBeacon("/left", "{}"); post("/left", {keepalive: true}); });
"""
# The list comes only once a POST has been answered.
READS_BY_POST = """
const table = document.querySelector("table");
table.hidden = true;
fetch("/search", {method: "POST", body: JSON.stringify(%s)}).then(() => (table.hidden = false));
"""


@pytest.fixture(scope="module")
def open_shop():
    with Release() as shop:
        yield shop


@pytest.fixture
def guide(desk, procedure):
    """A copy with a health of its own."""
    bundle = desk.api.request("GET", f"procedures/{procedure['id']}/export/bundle/").content
    (copy,) = desk.api.request("POST", "procedures/import/", files={"files": ("guide.zip", bundle)}).json()
    yield copy["id"]
    desk.api.call("DELETE", f"procedures/{copy['id']}/")


@pytest.fixture
def check(desk, guide, shop):
    def run(*more):
        done = desk.server.attempt("check", guide, "--json", *more)
        assert "Traceback" not in done.stderr, done.stderr
        (result,) = json.loads(done.stdout)["results"]
        return result | {"exit": done.returncode, "outcomes": [each["outcome"] for each in result["steps"]]}

    return run


@pytest.fixture
def health(desk, guide):
    return lambda: tuple(map(desk.api.get(f"procedures/{guide}/")["health"].get, ["status", "step"]))


def test_it_finds_the_write_and_sends_nothing_though_the_form_saves_itself(
    desk, guide, shop, health, tmp_path
):
    shop.reset(script=SAVES_ITSELF)
    done = desk.server.attempt("check", guide, f"--junit={tmp_path}/reports/check.xml")
    assert (done.returncode, shop.writes, shop.messages) == (0, [], ["hello"]), done.stdout + done.stderr
    lines = done.stdout.splitlines()
    assert lines[:2] == [
        "Passed up to step 1 of 5: Update customer",
        "  Step 2 of 5: It stops here, as its field saves itself.",
    ]
    assert "  Found, and not done: step 5, Click “Save”." in lines, done.stdout
    assert lines[-1] == "1 passed (1 checked only in part)."
    report = ElementTree.parse(tmp_path / "reports/check.xml").getroot()
    assert [report.get(each) for each in ("tests", "failures", "errors")] == ["1", "0", "0"]
    assert health() == ("unverified", None)
    assert desk.api.get(f"procedures/{guide}/usage/")["runs"] == 0


def test_with_yes_it_goes_through_with_the_given_and_the_recorded_inputs(check, shop, health):
    result = check("--yes", "--input=note=From a check")
    assert (result["exit"], result["outcomes"], health()) == (0, ["verified"] * 5, ("verified", None))
    assert [(each["customer"], each["note"]) for each in shop.writes] == [("Bo Chan", "From a check")]


def test_a_break_is_told_from_the_rest_and_ends_when_the_app_is_mended(desk, check, guide, shop, health):
    gone = "document.querySelector('select').parentElement.remove()"
    shop.reset(script=gone)
    steps = [
        {"type": "navigate", "url": f"{shop.url}/customers"},
        {"type": "click", "selectors": [["aria/Cy Diaz"]], "offsetX": 1, "offsetY": 1},
        {"type": "waitForElement", "selectors": [["aria/Note"]]},
    ]
    flow = {"files": ("flow.json", json.dumps({"title": "Zoom in on a customer", "steps": steps}))}
    (other,) = desk.api.request("POST", "procedures/import/", files=flow).json()
    desk.api.post(f"procedures/{other['id']}/publish/")
    done = desk.server.attempt("check", guide, other["id"], "--timeout=8")
    assert (done.returncode, done.stderr.splitlines()[-1]) == (1, "CommandError: 1 broken, 1 passed."), (
        done.stdout
    )
    assert "Not reached: steps 4, 5" in done.stdout
    assert health() == ("broken", 3)
    shop.reset()
    assert (check()["exit"], health()) == (0, ("unverified", None))


@pytest.mark.parametrize(
    ("release", "options", "step"),
    [
        ({"script": "document.querySelector('button').remove()"}, [], 5),
        ({"script": "history.replaceState(null, '', '/clients')"}, [], 1),
        ({"answers": {"/customers": 404}}, [], 1),
        ({"Gold": "Platinum"}, [], 3),
    ],
    ids=["no button", "moved", "gone", "no option"],
)
def test_what_a_release_breaks(check, shop, health, release, options, step):
    shop.reset(**release)
    result = check("--timeout=8", *options)
    assert (result["exit"], result["verdict"], health()) == (1, "broken", ("broken", step)), result


def test_a_write_that_fails_is_not_tried_again_and_finding_its_button_does_not_mend_it(check, shop, health):
    shop.reset("silent")
    assert (check("--yes", "--timeout=8")["verdict"], len(shop.writes)) == ("broken", 1)
    assert (check()["verdict"], health()) == ("passed", ("broken", 5))


@pytest.mark.parametrize(
    ("faults", "release", "options", "words"),
    [
        (["locked"], {}, [], "asks for a sign-in"),
        ([], {"answers": {"/customers": 503}}, [], "answered 503 for /customers"),
        ([], {"answers": {"/setup": 500}}, [], "answered 500 for /setup"),
        ([], {}, [f"--origin=http://127.0.0.1:{free_port()}"], "does not answer"),
        ([], {}, ["--input=customer=Nobody Atall"], "Give another value for customer"),
        ([], {"script": READS_BY_POST % "{}"}, [], "/search, which was kept back"),
        (["covered"], {}, [], "covers it"),
        (["refuses"], {}, ["--yes"], "The note is too rude"),
    ],
    ids=["login", "down", "half down", "no server", "no record", "reads by POST", "covered", "refused"],
)
def test_what_cannot_be_checked_is_not_broken(check, shop, health, faults, release, options, words):
    shop.reset(*faults, **release)
    result = check("--timeout=10", *options)
    assert (result["exit"], result["verdict"], health()) == (3, "unchecked", ("unverified", None)), result
    assert words in result["reason"]


@pytest.mark.parametrize(
    ("body", "options"), [({}, ["--allow=/sea*"]), ({"query": "query { customers { name } }"}, [])]
)
def test_a_post_that_only_reads_is_let_through(check, shop, body, options):
    shop.reset(script=READS_BY_POST % json.dumps(body))
    assert (check(*options)["verdict"], shop.writes) == ("passed", [body])


def test_changed_controls_are_drift_and_each_gets_one_repair(desk, check, guide, shop, health):
    moved = "{const place = document.createElement('aside'), save = document.querySelector('form button');"
    shop.reset(script=moved + "save.before(place); place.append(save);}", Note="Notes")
    for _ in range(2):
        result = check()
        assert (result["exit"], result["verdict"], shop.writes) == (0, "drifting", []), result
    assert [each["number"] for each in result["steps"] if each["has_changed"]] == [2, 5]
    assert health() == ("drifting", 2)
    save, note = desk.api.rows(f"repairs/?procedure={guide}")
    assert (len(note["confirmations"]), save["confirmations"]) == (1, [])
    assert [each["kind"] for each in save["concerns"]] == ["untried"]
    for each in (note, save):
        desk.api.post(f"repairs/{each['id']}/accept/")
    assert (check("--yes")["verdict"], health()) == ("passed", ("verified", None))


def test_it_misses_the_save_button_from_where_it_stops_and_all_pages_say_so(
    desk, regular, check, guide, shop, health
):
    def verdicts(result):
        (last, *_) = desk.api.rows("checks/")
        shown = [result["summary"], desk.api.get(f"procedures/{guide}/")["health"]["summary"]]
        with new_tab(regular.context) as page:
            for name, path, place in (
                ("check", f"checks/{last['id']}/", ".result header"),
                ("procedure", f"procedures/{guide}/", "main header"),
                ("library", "procedures/", f"li:has([data-guide='{guide}'])"),
            ):
                page.goto(f"{desk.server.url}/{path}")
                shown.append(page.locator(f"{place} .badge.good, {place} .badge.bad").inner_text())
                snap(page, f"{result['verdict']}-{name}")
        return set(shown)

    step = desk.api.get(f"procedures/{guide}/")["published"]["steps"][2]["id"]
    desk.api.call("PATCH", f"procedures/{guide}/steps/{step}/", {"access": "write"})
    desk.api.post(f"procedures/{guide}/publish/")
    shop.reset(script="document.querySelector('button').remove()")
    result = check()
    assert (result["exit"], health(), verdicts(result)) == (1, ("broken", 5), {"Broken at step 5"}), result
    assert result["outcomes"] == ["verified", "verified", "found", "found", "broken"]
    shop.reset()
    result = check()
    assert (result["exit"], health(), shop.writes) == (0, ("unverified", None), []), result
    assert verdicts(result) == {"Passed up to step 2 of 5"}
