"""Each action, done for the person. The framework’s or the editor’s own state is the judge."""

import pytest
from playwright.sync_api import expect

from core.screen.elements import Element, Screen
from tests.support.autopilot_driver import AutopilotDriver
from tests.support.builders import did
from tests.support.stage import Stage


@pytest.fixture
def stage(desk, regular, port):
    return Stage(desk, regular, port)


@pytest.fixture
def autopilot(desk, regular):
    ready = AutopilotDriver(desk, regular)
    yield ready
    ready.clear()


def learn(stage, autopilot, name, task):
    """The published procedure, and its actions."""
    task(stage.begin(name))
    stage.person.glance()
    actions = [each.type for each in stage.finish()]
    stage.close_tabs()
    api, path = stage.desk.api, f"recordings/{stage.recording}/"
    for later in api.rows(f"{path}raw-workflows/")[1:]:
        api.post(f"{path}events/{later['events'][0]}/join/")
    autopilot.allow(procedure := api.publish(*api.workflows_of(stage.recording)), autopilot="member")
    return procedure, actions


def see_it_through(autopilot):
    """The outcomes, with each question approved."""
    yes = autopilot.panel.get_by_role("button", name="Yes, do it")

    def is_over():
        # The button may go at any moment, once the last approval has arrived.
        yes.evaluate_all("(found) => found.forEach((each) => each.click())")
        return autopilot.stored()["status"] == "completed"

    autopilot.person.wait_for(is_over, autopilot.panel.locator("main").inner_text, seconds=90)
    return autopilot.stored()["outcomes"]


@pytest.mark.parametrize("framework", ["react", "vue"])
def test_hover_click_type_select_check_key_and_drag(stage, autopilot, framework):
    def task(me):
        me.person.point_at(me.find("Extras"))
        me.click("Gift wrap")
        me.type(me.page.get_by_label("Title"), "Atlas")
        me.choose(me.page.get_by_label("Size"), "Large")
        me.click(me.page.get_by_label("Urgent"))
        me.type(me.page.get_by_label("Tag"), "maps")
        me.press("Enter")
        me.drag("#parcel", me.page.get_by_label("Packed"))
        me.click("Save")

    procedure, actions = learn(stage, autopilot, f"order-{framework}", task)
    assert actions == ["hover", "click", "input", "select", "check", "input", "key", "drag", "click"]
    autopilot.start(procedure, title="Zoë’s <b>globe</b>", tag="round")
    # Nothing on the page confirms the drag, and the run does not claim that it was verified.
    assert see_it_through(autopilot) == ["verified"] * 7 + ["unchecked", "verified"]
    assert autopilot.person.page.evaluate("saved") == [
        {
            "title": "Zoë’s <b>globe</b>",
            "size": "Large",
            "urgent": True,
            "tags": ["round"],
            "wrapped": True,
            "lane": "Packed",
        }
    ]


def write_notes(me):
    me.type("#editor", "old words")
    me.click("Save")


@pytest.mark.parametrize("editor", ["prosemirror", "draft", "codemirror5", "codemirror6"])
def test_typing_reaches_an_editors_own_model(stage, autopilot, editor):
    procedure, _ = learn(stage, autopilot, editor, write_notes)
    autopilot.start(procedure, notes="Dear Zoë, <b>thanks</b> (really)")
    assert see_it_through(autopilot) == ["verified"] * 2
    assert autopilot.person.page.evaluate("held()") == "Dear Zoë, <b>thanks</b> (really)"


@pytest.mark.parametrize("sabotage", ["field.value = 'Something else'", "field.value = ''"])
def test_a_value_that_the_field_does_not_keep_is_handed_over(stage, autopilot, sabotage):
    def task(me):
        me.type(me.page.get_by_label("Title"), "Atlas")
        me.click("Save")

    procedure, _ = learn(stage, autopilot, "order-react", task)
    autopilot.start(procedure)
    autopilot.person.page.get_by_label("Title").evaluate(
        f"(field) => void (field.oninput = () => {{ {sabotage} }})"
    )
    autopilot.panel.get_by_label("Title").fill("Globe")
    autopilot.person.press_in_panel("Start")
    autopilot.reads("Over to you.")
    assert (autopilot.stored()["outcomes"], autopilot.person.page.evaluate("saved")) == ([], [])


def test_a_drag_that_a_page_follows_by_the_pointer(stage, autopilot):
    procedure, _ = learn(stage, autopilot, "drag-pointer", lambda me: me.drag("#card", "#finished"))
    autopilot.start(procedure)
    assert see_it_through(autopilot) == ["verified"]
    card, box = (autopilot.person.page.locator(each).bounding_box() for each in ("#card", "#finished"))
    assert box["y"] < card["y"] + card["height"] / 2 < box["y"] + box["height"]


def test_a_list_is_scrolled_until_it_has_the_control(stage, autopilot):
    def task(me):
        me.page.evaluate("$('#list').scrollTop = 9000")
        me.click("Order 227")

    procedure, _ = learn(stage, autopilot, "virtual-list", task)
    autopilot.start(procedure)
    assert see_it_through(autopilot) == ["verified"]
    expect(autopilot.person.page.get_by_role("status")).to_have_text("Opened order 227")


def test_a_step_that_scrolls(stage, autopilot, desk):
    """Only other clients record one."""
    save = Element(tag="button", role="button", name="Save", text="Save", ref="1")
    before = Screen(url=stage.url("scroller"), title="Scroller", elements=[save])
    after = before.replace(elements=[save, Element(role="status", name="All saved")])
    items = [before, did("scroll", save, before), before, did("click", save, before), after]
    autopilot.allow(procedure := desk.api.publish(*desk.api.record(items)), autopilot="member")
    autopilot.start(procedure, "Do this step")
    autopilot.reads("Step 2 of 2")
    expect(autopilot.person.page.get_by_role("button", name="Save")).to_be_in_viewport()
    assert autopilot.acts() == [1]


def test_a_link_to_a_new_tab_going_back_to_the_first_and_going_to_an_address(stage, autopilot):
    def task(me):
        first = me.page
        with first.expect_popup() as opened:
            me.click(first.get_by_role("link", name="Open the form"))
        me.person.page = opened.value
        me.person.glance()
        me.click("Save")
        me.person.page = first
        first.bring_to_front()
        me.person.glance()
        me.click("Mark as read")
        me.person.glance()
        first.goto(stage.url("order-vue"))
        me.person.glance()
        me.click(first.get_by_label("Urgent"))
        me.click("Save")

    procedure, actions = learn(stage, autopilot, "new-tab", task)
    assert actions == ["click", "click", "tab", "click", "navigate", "check", "click"]
    autopilot.start(procedure)
    assert see_it_through(autopilot) == ["verified"] * 7
    first, second = [each for each in autopilot.person.context.pages if ".test:" in each.url]
    assert first.evaluate("sessionStorage.read") == "yes"
    expect(second.get_by_role("status")).to_have_text("All saved")
    assert [each["urgent"] for each in first.evaluate("saved")] == [True]


def test_a_menu_that_only_a_real_pointer_opens_is_handed_over_and_the_run_goes_on(stage, autopilot):
    def task(me):
        me.person.point_at(me.find("Reports"))
        me.click("Monthly")

    procedure, _ = learn(stage, autopilot, "hover-css", task)
    autopilot.start(procedure)
    autopilot.reads("Over to you.")
    autopilot.person.page.get_by_role("button", name="Reports").hover()
    see_it_through(autopilot)
    expect(autopilot.person.page.get_by_role("status")).to_have_text("All saved")


@pytest.mark.parametrize(
    ("hinder", "words"),
    [
        ("save.disabled = true", "switched off"),
        (
            "save.animate({translate: ['0 0', '300px 0']}, {duration: 1700, iterations: Infinity})",
            "keeps moving",
        ),
        ("save.style.visibility = 'hidden'", "can’t find it"),
    ],
    ids=["disabled", "moving", "hidden"],
)
def test_a_control_that_is_not_ready_is_not_pressed(stage, autopilot, hinder, words):
    procedure, _ = learn(stage, autopilot, "plain", lambda me: me.click("Save"))
    autopilot.start(procedure)
    autopilot.reads("Shall I do it?")
    autopilot.person.press_in_panel("Pause")
    autopilot.person.page.get_by_role("button", name="Save").evaluate(f"(save) => void ({hinder})")
    autopilot.person.press_in_panel("Resume")
    autopilot.person.press_in_panel("Continue for me")
    if words == "keeps moving":
        autopilot.approves()
    autopilot.reads("Over to you.")
    autopilot.reads(words)
    expect(autopilot.person.page.get_by_role("status")).to_have_count(0)
