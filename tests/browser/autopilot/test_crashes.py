"""Whatever dies, the run or the batch goes on, and the app gets no write twice."""

import pytest
from playwright.sync_api import expect

from tests.support.autopilot_driver import AutopilotDriver
from tests.support.desk import Desk
from tests.support.server import deployed
from tests.support.shop import VALUES, WRITTEN

ASKING = "Shall I do it?"
ROWS = "Customer,Note\nAnn Lee,One\nCy Diaz,Two\nDi Evans,Three\n"


@pytest.fixture(scope="module")
def desk(tmp_path_factory):
    """Its own, since these tests kill it."""
    with deployed(tmp_path_factory.mktemp("crashing"), "embedded") as server:
        yield Desk(server)


@pytest.fixture(scope="module")
def procedure(desk, open_shop, playwright, tmp_path_factory):
    person = desk.open_browser(playwright, tmp_path_factory.mktemp("author"))
    with person.context:
        return open_shop.record(desk, desk.connect(person))


@pytest.fixture
def autopilot(desk, person, procedure):
    ready = AutopilotDriver(desk, person)
    ready.allow(procedure, autopilot="member", batches="member")
    yield ready
    ready.clear()
    ready.person.context.close()


@pytest.fixture
def kill(autopilot, desk, playwright, tmp_path):
    """Kills one part, and starts it again after `meanwhile`."""

    def kill(part, meanwhile=lambda: None):
        if part == "worker":
            autopilot.person.kill_the_worker()
            meanwhile()
        elif part == "server":
            desk.server.process.kill()
            try:
                meanwhile()
            finally:
                desk.server.start()
        else:
            autopilot.person.kill_the_browser()
            meanwhile()
            autopilot.person = desk.open_browser(playwright, tmp_path / "profile")

    return kill


def approve_and_keep_the_answer_back(autopilot, shop, button="Yes, do it"):
    autopilot.reads(ASKING)
    before = len(shop.writes)
    shop.may_answer.clear()
    autopilot.person.press_in_panel(button)
    autopilot.person.wait_for(lambda: len(shop.writes) > before)


def notes(shop):
    return [each["note"] for each in shop.writes]


@pytest.mark.parametrize("part", ["worker", "server"])
def test_a_run_outlives_a_death_before_its_write_and_one_during_it(autopilot, shop, procedure, kill, part):
    autopilot.start(procedure, **VALUES)
    autopilot.person.wait_for(autopilot.acts)
    kill(part)
    # Left alone, the worker is started again by an alarm.
    shown = autopilot.panel.locator("main").inner_text
    autopilot.person.wait_for(lambda: ASKING in shown(), shown, seconds=60)
    approve_and_keep_the_answer_back(autopilot, shop)
    kill(part, shop.may_answer.set)
    # The worker was the one that watched the request, and the page's banner proves nothing.
    words, outcome = ("is done", "verified") if part == "server" else ("answered was lost", "unknown")
    autopilot.reads(words)
    assert (shop.writes, autopilot.acts().count(5)) == ([WRITTEN], 1)
    assert [each["outcome"] for each in autopilot.stored()["writes"]] == [outcome]


def test_a_worker_that_dies_with_an_act_on_its_way_does_not_send_it_again(autopilot, shop, procedure, kill):
    autopilot.start(procedure, **VALUES)
    autopilot.reads(ASKING)
    autopilot.person.worker.evaluate(
        """() => {
          const send = chrome.tabs.sendMessage;
          chrome.tabs.sendMessage = (tab, word, ...rest) =>
            word.type === "act" ? new Promise(() => (globalThis.isStalled = true)) : send(tab, word, ...rest);
        }"""
    )
    autopilot.approves()
    autopilot.person.wait_for(lambda: autopilot.person.worker.evaluate("globalThis.isStalled"))
    kill("worker", autopilot.panel.reload)
    autopilot.reads("I can’t tell whether this was done")
    assert shop.writes == []
    autopilot.person.click(autopilot.person.page.get_by_role("button", name="Save"))
    autopilot.reads("is done")
    assert shop.writes == [WRITTEN]


def test_a_browser_that_is_opened_again_waits_to_be_told_and_then_fills_the_form_again(
    autopilot, shop, procedure, kill
):
    autopilot.start(procedure, **VALUES)
    autopilot.reads(ASKING)
    kill("browser")
    autopilot.reads("Paused at step 5")
    with autopilot.person.context.expect_page() as opened:
        autopilot.person.press_in_panel("Continue for me")
    autopilot.reads("Over to you.")
    opened.value.get_by_role("link", name="Ann Lee", exact=True).click()
    autopilot.approves()
    autopilot.reads("is done")
    assert shop.writes == [WRITTEN]


def test_a_write_that_a_browser_did_not_live_to_see_is_put_to_the_person(autopilot, shop, procedure, kill):
    autopilot.start(procedure, **VALUES)
    approve_and_keep_the_answer_back(autopilot, shop)
    kill("browser", shop.may_answer.set)
    autopilot.reads("Paused at step 5")
    with autopilot.person.context.expect_page() as opened:
        autopilot.person.press_in_panel("Continue for me")
    opened.value.get_by_role("link", name="Ann Lee", exact=True).wait_for()
    autopilot.reads("Over to you.")
    autopilot.reads("look in the app before you do it again")
    assert (shop.writes, autopilot.acts().count(5)) == ([WRITTEN], 1)
    assert autopilot.stored()["status"] == "running"


def test_a_batch_goes_on_by_itself(autopilot, shop, procedure, kill):
    autopilot.opens_batch(procedure, ROWS)
    autopilot.starts_batch("Start 3 rows")
    approve_and_keep_the_answer_back(autopilot, shop, "Yes, for all rows")
    kill("server", shop.may_answer.set)
    autopilot.person.wait_for(lambda: len(shop.writes) > 1)
    kill("server", autopilot.panel.reload)
    autopilot.reads("Finished: 3 of 3 done.")
    assert notes(shop) == ["One", "Two", "Three"]


def test_a_batch_goes_on_past_the_row_whose_answer_died_with_the_worker(autopilot, shop, procedure, kill):
    autopilot.opens_batch(procedure, ROWS)
    autopilot.panel.get_by_label("Skip a row that gets stuck").check()
    autopilot.starts_batch("Start 3 rows")
    approve_and_keep_the_answer_back(autopilot, shop, "Yes, for all rows")
    kill("worker", shop.may_answer.set)
    autopilot.person.wait_for(lambda: len(shop.writes) > 2, seconds=60)
    autopilot.reads("Finished: 2 of 3 done, 1 to check.")
    assert notes(shop) == ["One", "Two", "Three"]


def test_a_batch_in_a_killed_browser_resumes_with_no_row_lost_or_done_twice(autopilot, shop, procedure, kill):
    autopilot.opens_batch(procedure, ROWS)
    autopilot.starts_batch("Start 3 rows")
    autopilot.reads(ASKING)
    kill("browser")
    autopilot.reads("The browser was closed.")
    autopilot.starts_batch("Resume")
    approve_and_keep_the_answer_back(autopilot, shop, "Yes, for all rows")
    kill("browser", shop.may_answer.set)
    autopilot.reads("The browser was closed.")
    autopilot.starts_batch("Resume")
    autopilot.reads("Finished: 2 of 3 done, 1 to check.")
    row = autopilot.panel.get_by_role("listitem", name="Row 2")
    expect(row).to_contain_text("It may have been saved.")
    row.get_by_role("button", name="It was done").click()
    autopilot.reads("Finished: 3 of 3 done.")
    assert notes(shop) == ["One", "Two", "Three"]
