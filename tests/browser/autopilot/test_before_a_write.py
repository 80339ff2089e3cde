"""The record and each value are the ones that were asked for. What the server received is the judge."""

import json
from functools import cache
from pathlib import Path

import pytest

FOLDERS = [Path(__file__).with_name("before_a_write")]
# A run that is to stop is given this long for a step, and one that is to finish the usual time.
STOP_SECONDS = 7


@pytest.fixture(scope="module")
def learn(runner, open_backend):
    """Each page is recorded once."""

    @cache
    def learnt(page, task, mode=""):
        open_backend.reset(mode)

        def until_confirmed(me):
            task(me)
            me.page.locator("[role=status]:not(:empty)").wait_for()

        return runner.record(f"{open_backend.url}/{page}.html", until_confirmed)

    return learnt


@pytest.fixture
def expect(runner, backend):
    def outcome(procedure, mode, saved, inputs=(), says=""):
        """With None for `saved`, the run has to stop. `inputs` are in the order of the procedure's."""
        backend.reset(mode)
        keys = [each["key"] for each in procedure["published"]["inputs"] if inputs or not each.get("default")]
        options = {} if saved else {"step_seconds": STOP_SECONDS}
        ending, _ = runner.run(procedure, dict(zip(keys, inputs, strict=True)), **options)
        received = [each.body for each in backend.requests if each.path == "/api/save"]
        assert (ending.kind, received) == (("finished", [saved]) if saved else ("stuck", [])), ending.reason
        assert says in ending.reason
        return ending

    return outcome


def pick_a_day(me):
    if me.page.get_by_role("textbox").count():
        me.click(me.page.get_by_role("textbox"))
    me.click(me.page.get_by_text("9", exact=True))
    me.click(me.page.get_by_role("button").last)


@pytest.mark.parametrize("page", ["day", "day-ja"])
@pytest.mark.parametrize(("mode", "saved"), [("", {"day": "2031-06-09"}), ("later", None)])
def test_a_day_of_another_month_is_not_saved(learn, expect, page, mode, saved):
    # A calendar that fills a field is one step with an input. One that stands alone is a click on the day.
    expect(learn(page, pick_a_day), mode, saved, ["2031-06-09"] if page == "day" else [])


def test_a_day_is_not_saved_where_no_heading_names_the_month(learn, expect):
    expect(learn("day", pick_a_day), "later, with no heading", None, ["2031-06-09"])


def close_a_job(me):
    me.drag(me.page.get_by_text("Mend the roof"), me.page.locator("ol").last)


def drop_on_a_card(me):
    me.drag(me.page.get_by_text("Dach flicken"), me.page.get_by_text("Tor streichen"))


@pytest.mark.parametrize(
    ("page", "task", "saved"),
    [
        ("board", close_a_job, {"card": "Mend the roof", "to": "Closed"}),
        ("board-de", drop_on_a_card, {"card": "Dach flicken", "to": "Erledigt"}),
    ],
)
@pytest.mark.parametrize("mode", ["moved", "gone"])
def test_a_card_goes_to_the_column_of_that_name_or_nowhere(learn, expect, page, task, saved, mode):
    expect(learn(page, task), mode, saved if mode == "moved" else None)


@pytest.fixture(scope="module")
def imported(desk, open_backend, tmp_path_factory):
    @cache
    def published(page, label, confirmation):
        steps = [
            {"type": "navigate", "url": f"{open_backend.url}/{page}.html"},
            {"type": "click", "frame": [1], "selectors": [[f"aria/{label}"], ["#take"]]},
            {"type": "waitForElement", "frame": [1], "selectors": [[f"text/{confirmation}"]]},
        ]
        flow = json.dumps({"title": page, "steps": steps}).encode()
        (procedure,) = desk.api.request(
            "POST", "procedures/import/", files={"files": ("a.json", flow)}
        ).json()
        desk.api.post(f"procedures/{procedure['id']}/publish/")
        return desk.api.get(f"procedures/{procedure['id']}/")

    return published


@pytest.mark.parametrize(
    "flow",
    [("frames", "Reserve", "Reserved"), ("frames-fr", "Réserver", "Casier attribué")],
    ids=lambda each: each[0],
)
@pytest.mark.parametrize(
    ("frames", "saved"),
    [("help west", {"locker": "west"}), ("east west?", None), ("east west", None), ("east west#", None)],
)
def test_a_frame_that_only_its_position_tells_is_not_written_in(imported, expect, flow, frames, saved):
    expect(imported(*flow), frames, saved)


def choose_by_keys(me):
    me.type(me.page.locator("input"), "Mar")
    me.see("Marta Vell")
    me.press("ArrowDown")
    me.press("Enter")
    me.click(me.page.get_by_role("button"))


@pytest.mark.parametrize("page", ["suggestions", "suggestions-pl"])
@pytest.mark.parametrize(("name", "saved"), [("Jon Pike", {"driver": "Jon Pike"}), ("Jon Pik", None)])
def test_a_suggestion_that_keys_chose_is_chosen_by_its_name(learn, expect, page, name, saved):
    expect(learn(page, choose_by_keys), "", saved, [name])


SHELVES = "attic east-hall east-hall-2 porch"


def remove_a_shelf(me):
    me.click(me.page.locator("li a, td button").nth(1))
    if me.page.get_by_text("はい").count():
        me.click("はい")


@pytest.mark.parametrize("page", ["items", "items-fi"])
@pytest.mark.parametrize(
    ("shelves", "saved"),
    [("attic east-hall porch", {"removed": "east-hall"}), ("attic east-hall-2 porch", None), ("porch", None)],
)
def test_the_neighbour_of_an_item_that_has_gone_stays(learn, expect, page, shelves, saved):
    expect(learn(page, remove_a_shelf, SHELVES), shelves, saved)


def test_a_question_about_a_neighbour_is_not_confirmed(learn, expect):
    expect(learn("items", remove_a_shelf, SHELVES), f"{SHELVES}!", None, says="is about “attic”")


def order_a_part(me):
    me.type(me.page.get_by_role("textbox"), "QW111222")
    me.click(me.page.get_by_role("button"))


@pytest.mark.parametrize("page", ["mask", "mask-es"])
@pytest.mark.parametrize(("part", "saved"), [("RS345678", {"part": "RS345678"}), ("RS3456789", None)])
def test_a_mask_that_takes_the_keys_itself_is_typed_into(learn, expect, page, part, saved):
    expect(learn(page, order_a_part), "", saved, [part])


MAIL = "ida@example.org"


def add_a_payee(me):
    me.type(me.page.get_by_label("Mail"), "max@example.com")
    me.choose(me.page.get_by_label("Currency"), "Yen")
    me.click("Preview")
    me.type(me.page.get_by_label("Entry"), "First words")
    me.click("Keep the payee")


@pytest.mark.parametrize(
    "script",
    [
        "mail.onblur = () => (mail.value = 'ida@example.com')",
        "preview.onclick = () => (mail.value = 'other@example.org')",
        "entry.oninput = () => (mail.value += '.uk')",
    ],
    ids=["on leaving", "by a button that may write", "by a later field"],
)
def test_a_masked_address_is_compared_in_the_page(learn, expect, script):
    ending = expect(learn("form", add_a_payee), script, None, [MAIL, "Rent"], says="“Mail”")
    assert "@" not in ending.reason


def formats(expression, when="input"):
    return f"entry.on{when} = () => (entry.value = {expression})"


@pytest.mark.parametrize(
    ("script", "given", "held"),
    [
        (formats("Number(entry.value).toLocaleString('en')"), "1250", "1,250"),
        (formats("entry.value.replace(/^(\\d+)$/, '$$$1.00')", "blur"), "1250", "$1250.00"),
        (formats("entry.value.replace(/^(\\d\\d)(\\d\\d)/, '$1.$2.')"), "09062031", "09.06.2031"),
        (formats("(entry.value / 100).toFixed(2)"), "1250", None),
        (formats("(entry.value / 1000).toFixed(3)", "blur"), "1250", None),
        (formats("entry.value.replace('09/06', '06/09')", "blur"), "09/06/2031", None),
        (formats("entry.value.toUpperCase()"), "xK4p", None),
        (formats("''", "blur"), "Rent", None),
        ("entry.onblur = () => queueMicrotask(() => (entry.value = 'Rant'))", "Rent", None),
        ("entry.maxLength = 3", "Rent", None),
    ],
    ids=[
        "grouped",
        "a price",
        "a date",
        "cents",
        "mills",
        "swapped",
        "capitals",
        "emptied",
        "redrawn",
        "cut",
    ],
)
def test_a_field_may_add_separators_and_change_nothing_else(learn, expect, script, given, held):
    expect(learn("form", add_a_payee), script, held and {"mail": MAIL, "entry": held}, [MAIL, given])


def add_a_tag(me):
    me.type(me.page.get_by_label("Etikett"), "dringend")
    me.click("Dazu")
    me.click("Fertig")


@pytest.mark.parametrize(("mode", "saved"), [("", {"tag": "vertraulich"}), ("loses it", None)])
def test_a_field_may_be_emptied_only_if_the_page_has_taken_its_value(learn, expect, mode, saved):
    expect(learn("tags-de", add_a_tag), mode, saved, ["vertraulich"])


def shred_letters(me):
    me.type(me.page.get_by_role("textbox"), "Harbour office")
    me.click("#open")
    me.click("#yes")


@pytest.mark.parametrize("page", ["question", "question-ja"])
@pytest.mark.parametrize(
    ("mode", "saved"), [("1", {"mailbox": "Pilot house", "letters": 1}), ("40", None), ("1 more", None)]
)
def test_a_dialog_in_the_page_may_differ_only_by_the_runs_own_values(learn, expect, page, mode, saved):
    expect(learn(page, shred_letters, "1"), mode, saved, ["Pilot house"])


def lend_the_tandem(me):
    me.click(me.page.locator("[value=Tandem]"))
    me.click(me.page.get_by_role("button"))


@pytest.mark.parametrize("layout", ["table", "list"])
@pytest.mark.parametrize(("ticked", "saved"), [("", ["Tandem"]), ("Vouwfiets", None)])
def test_a_row_that_was_ticked_already_is_not_written_too(learn, expect, layout, ticked, saved):
    expect(learn("ticks", lend_the_tandem, layout), f"{layout} {ticked}", saved)


def suspend_a_member(me):
    me.type(me.page.get_by_role("searchbox"), "Ugo Bellini")
    me.click("Trova")
    me.page.locator("li").wait_for()
    if me.page.get_by_role("link").count():
        me.click(me.page.get_by_role("link"))
    me.click("Sospendi")


@pytest.mark.parametrize(
    ("mode", "name", "saved"),
    [
        ("link", "Ugo Belli", "Ugo Belli"),
        ("button", "Ugo Bellini", "Ugo Bellini"),
        ("button", "Ugo Belli", None),
    ],
)
def test_a_search_for_another_name_never_ends_at_the_recorded_one(learn, expect, mode, name, saved):
    expect(learn("results", suspend_a_member, mode), mode, saved, [name])


def set_a_budget(me):
    me.click(me.page.get_by_role("tab", name="Spring fair"))
    me.type(me.page.get_by_role("textbox"), "900")
    me.click("Keep")


@pytest.mark.parametrize(
    ("plans", "saved"),
    [
        ("Spring fair,Regatta,Spring fair stalls", {"plan": "Spring fair", "budget": "450"}),
        ("Regatta,Spring fair stalls", None),
    ],
)
def test_a_step_that_only_opens_does_not_open_a_record_of_nearly_that_name(learn, expect, plans, saved):
    expect(learn("tabs", set_a_budget, "Regatta,Spring fair"), plans, saved, ["450"])


def order_in_two_pages(me):
    me.type(me.page.get_by_role("textbox"), "Norra kajen")
    me.click("Nästa")
    me.click("Beställ")


@pytest.mark.parametrize(
    ("layout", "fault", "saved"),
    [("", "", {"text": "Södra piren 4"}), ("", "summary", None), ("bare", "leaving", None)],
)
def test_a_value_from_an_earlier_page_of_a_wizard_is_compared_too(learn, expect, layout, fault, saved):
    expect(learn("wizard", order_in_two_pages, layout), f"{layout} {fault}", saved, ["Södra piren 4"])
