"""Apps that confirm nothing, call their buttons anything, and name a record only in their text."""

import pytest

from tests.support.autopilot_driver import AutopilotDriver
from tests.support.releases import Release
from tests.support.shop import VALUES
from tests.support.stage import Stage

# The form closes at once. `then` is done after so many milliseconds.
QUIET = """
const [form, button] = ["form", "button"].map((each) => document.querySelector(each));
Object.assign(button, {type: "button", textContent: "Create invoice"});
const send = () => fetch("/writes", {method: "POST", body: JSON.stringify({note: form.note.value})});
const complain = () => (news.innerHTML = '<p role="alert" class="error">It could not be saved.</p>');
button.onclick = () => { form.hidden = true; setTimeout(%s, %d); };
"""
NAMED_IN_TEXT = """
const heading = document.querySelector("h2");
heading.role = "none";
heading.before(Object.assign(document.createElement("h3"), {textContent: "Edit customer"}));
"""
MORE = """
const form = document.querySelector("form"), box = form.notify.parentElement;
const more = Object.assign(document.createElement("button"), {type: "button", textContent: "More options"});
box.before(more);
box.hidden = true;
more.onclick = () => { box.hidden = false; %s };
"""


@pytest.fixture(scope="module")
def shop():
    with Release() as app:
        yield app


@pytest.fixture
def autopilot(desk, regular):
    ready = AutopilotDriver(desk, regular)
    yield ready
    ready.clear()


@pytest.fixture(scope="module")
def learn(desk, regular, shop):
    def learnt(script, *clicked):
        shop.reset(script=script)
        stage = Stage(desk, regular, shop.server_port)
        me = stage.begin(f"{shop.url}/customers")
        me.click(me.page.get_by_role("link", name="Bo Chan"))
        me.type(me.page.get_by_label("Note"), "Likes maps")
        for each in clicked:
            me.click(me.page.get_by_text(each))
        regular.wait_for(lambda: shop.writes)
        regular.glance()
        stage.finish()
        stage.close_tabs()
        procedure = desk.api.publish(*stage.workflows)
        AutopilotDriver(desk, regular).allow(procedure, autopilot="member", batches="member")
        return procedure

    return learnt


@pytest.fixture(scope="module")
def invoicing(learn):
    return learn(QUIET % ("send", 0), "Create invoice")


@pytest.mark.parametrize(
    ("release", "words"),
    [
        ({"script": QUIET % ("complain", 900)}, "It could not be saved."),
        ({"script": QUIET % ("send", 0), "answers": {"/writes": 500}}, "answered with the error 500"),
    ],
    ids=["a late complaint", "an error"],
)
def test_a_form_that_closes_is_not_yet_a_success(autopilot, shop, invoicing, release, words, has_words):
    shop.reset(**release)
    autopilot.start(invoicing, **VALUES)
    autopilot.approves()
    autopilot.reads("Over to you.")
    autopilot.reads(words if has_words or "answers" in release else "The page sent nothing")
    assert (autopilot.stored()["outcomes"], autopilot.acts().count(3)) == (["verified"] * 2, 1)


def test_a_batch_does_not_leave_a_page_that_has_yet_to_send_its_row(autopilot, shop, invoicing):
    shop.reset(script=QUIET % ("send", 900))
    autopilot.opens_batch(invoicing, "Customer,Note\nAnn Lee,One\nCy Diaz,Two\n")
    autopilot.starts_batch("Start 2 rows")
    autopilot.person.press_in_panel("Yes, for all rows")
    autopilot.reads("Finished: 2 of 2 done.")
    assert shop.writes == [{"note": "One"}, {"note": "Two"}]


@pytest.mark.parametrize("is_the_neighbour", [False, True])
def test_a_record_that_only_the_text_names_is_told_from_its_neighbour(
    autopilot, shop, learn, is_the_neighbour
):
    procedure = learn(NAMED_IN_TEXT, "Save")
    shop.reset(*["opens the neighbour"] * is_the_neighbour, script=NAMED_IN_TEXT)
    autopilot.start(procedure, **VALUES)
    autopilot.approves()
    autopilot.reads("I can’t tell that this page is about" if is_the_neighbour else "is done")
    assert [each["customer"] for each in shop.writes] == ["Ann Lee"] * (not is_the_neighbour)


def test_a_field_that_the_app_has_set_back_since_is_not_saved(autopilot, shop, learn):
    procedure = learn(MORE % "", "More options", "Notify them", "Save")
    shop.reset(script=MORE % "form.note.value = 'The old note';")
    autopilot.start(procedure, **VALUES)
    autopilot.reads("That is not what was entered.")
    assert shop.writes == []
