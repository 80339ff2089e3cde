"""The editor, with a real pointer and keyboard."""

import re

import pytest
from playwright.sync_api import expect

from tests.support.builders import create_ticket, image
from tests.support.person import snap
from tests.support.processes import wait_for
from tests.support.tabs import close_tab, new_tab

OPEN, FILL, PRESS = "Click “New ticket”.", "Fill in “Subject”.", "Click “Save”."


@pytest.fixture
def procedure(desk):
    return desk.api.publish(desk.api.record(create_ticket())[0])


@pytest.fixture
def editing(desk, regular, procedure):
    """Opens the editor in a new tab."""
    pages = []

    def open_tab(url=desk.server.url):
        pages.append(page := regular.context.new_page())
        page.goto(f"{url}/procedures/{procedure['id']}/")
        page.get_by_role("link", name="Edit", exact=True).click()
        page.get_by_role("heading", name="Edit the procedure").wait_for()
        page.wait_for_load_state()
        return page

    yield open_tab
    for page in pages:
        close_tab(page)


def button(place, name):
    return place.get_by_role("button", name=name, exact=True)


def choose(page, number, name):
    button(page, f"More for step {number}").click()
    button(page, name).click()


def expect_steps(page, *words):
    expect(page.get_by_label("Instruction")).to_have_text(list(words))
    expect(page.locator(".htmx-settling, .htmx-request")).to_have_count(0)


def test_an_editor_rewords_deletes_adds_a_check_and_publishes(editing):
    page = editing()
    choose(page, 1, "Delete this step")
    expect_steps(page, FILL, PRESS)
    last = page.locator(".step").last
    last.get_by_text("Conditions").click()
    button(last, "Add the condition").click()
    expect(page.get_by_text("Complete the condition with some text.")).to_be_visible()
    last.get_by_label("Text of the condition").fill("Thank you")
    button(last, "Add the condition").click()
    expect(last.get_by_text("The page says: Thank you")).to_be_visible()
    # Publish is the click that ends this edit.
    last.get_by_label("Instruction").fill("Press “Save” once.")
    button(page, "Publish").click()
    expect(page.get_by_text("Published version 2.")).to_be_visible()
    expect(page.locator(".step .sentence")).to_contain_text(["Fill in Subject.", "Press Save once."])


def test_steps_move_by_keyboard_and_by_drag_and_back_by_undo(editing):
    page = editing()
    page.set_viewport_size({"width": 1280, "height": 2400})
    button(page, "Move step 1").press("ArrowDown")
    page.keyboard.press("ArrowDown")
    expect_steps(page, FILL, PRESS, OPEN)
    button(page, "Move step 2").hover()
    page.mouse.down()
    top = button(page, "Move step 1").bounding_box()
    page.mouse.move(top["x"], top["y"], steps=20)
    expect(page.locator("[data-sortable] > li").first).to_contain_text(PRESS)
    page.mouse.up()
    expect(page.get_by_text("It is step 1 now.")).to_be_visible()
    expect_steps(page, PRESS, FILL, OPEN)
    page.keyboard.press("Control+z")
    expect_steps(page, FILL, PRESS, OPEN)
    button(page, "Redo").click()
    expect_steps(page, PRESS, FILL, OPEN)


def test_a_step_that_an_edit_did_not_change_stays_as_it_is_and_is_renumbered(editing):
    page = editing()
    page.locator(".step").last.get_by_text("Conditions").click()
    choose(page, 1, "Duplicate")
    expect_steps(page, OPEN, OPEN, FILL, PRESS)
    expect(button(page, "Add the condition")).to_be_visible()
    choose(page, 4, "Move up")
    expect_steps(page, OPEN, OPEN, PRESS, FILL)
    button(page, "More for step 4").click()
    expect(button(page, "Move up")).to_be_visible()
    expect(button(page, "Move down")).to_have_count(0)
    snap(page, "editor-after-moves")


def test_typing_is_saved_unasked_and_a_second_editor_is_told(editing, desk, regular, procedure):
    # Another host name has other cookies.
    url, colleague = f"http://localhost:{desk.server.port}", desk.server.add_user("colleague@example.com")
    regular.context.add_cookies([desk.cookie | {"value": colleague.session, "url": url}])
    mine, theirs = editing(), editing(url)
    theirs.get_by_label("Instruction").first.fill("Theirs.")
    expect(theirs.get_by_text("Saved as a draft")).to_be_visible()
    mine.get_by_label("Instruction").first.fill("Mine.")
    expect(mine.get_by_role("alert")).to_contain_text("Theirs.")
    snap(mine, "conflict")
    choose(mine, 3, "Duplicate")
    expect(mine.get_by_text("so nothing was done")).to_be_visible()
    expect(mine.get_by_label("Instruction").first).to_have_text("Mine.")
    button(mine, "Keep mine").click()
    expect(mine.get_by_role("alert")).to_have_count(0)
    assert desk.api.get(f"procedures/{procedure['id']}/")["draft"]["steps"][0]["instruction"] == "Mine."
    choose(theirs, 1, "Delete this step")
    expect(theirs.get_by_text("so nothing was done")).to_be_visible()
    expect_steps(theirs, "Mine.", FILL, PRESS)


def test_nothing_typed_is_lost_to_a_failed_save_or_a_redrawn_page(editing, desk, procedure):
    page, held = editing(), []
    page.route(re.compile(r"/steps/[\w-]+/$"), lambda route: route.abort(), times=1)
    page.get_by_label("Instruction").first.fill("Offline.")
    expect(page.get_by_text("Not saved")).to_be_visible()
    expect(page.get_by_text("Saved as a draft")).to_be_visible()

    page.route("**/duplicate/", lambda route: held.append(route))
    choose(page, 2, "Duplicate")
    page.get_by_label("Instruction").last.fill("Mean")
    wait_for(lambda: held, pause=lambda _: page.wait_for_timeout(50))[0].continue_()
    expect(page.get_by_label("Instruction")).to_have_count(4)
    page.keyboard.type("while.")
    page.get_by_role("link", name="Close").focus()

    def saved():
        return [
            each["instruction"] for each in desk.api.get(f"procedures/{procedure['id']}/")["draft"]["steps"]
        ]

    wait_for(lambda: saved() == ["Offline.", FILL, FILL, "Meanwhile."], explain=saved)


def test_a_heading_and_a_warning_reach_the_slides(editing):
    page = editing()
    choose(page, 2, "Add a heading above")
    expect(page.get_by_label("Heading above this step")).to_be_focused()
    page.keyboard.type("The form")
    button(page, "Add below").nth(1).click()
    page.get_by_role("link", name="A warning").click()
    page.get_by_label("What it says").fill("No names.")
    page.get_by_role("button", name="Add").click()
    button(page, "Publish").click()
    page.get_by_role("link", name="Slides").click()
    button(page, "Next").click()
    expect(page.get_by_role("heading", name="The form")).to_be_visible()
    page.keyboard.press("ArrowRight")
    page.reload()
    expect(page.get_by_role("listitem")).to_contain_text(["No names."])
    expect(page.get_by_text("3 of 4")).to_be_visible()
    page.emulate_media(media="print")
    expect(page.get_by_role("listitem")).to_have_count(4)


def test_a_screenshot_is_cropped_and_marked_by_dragging(editing, desk, procedure):
    page = editing()
    page.set_viewport_size({"width": 1280, "height": 1400})
    page.get_by_role("link", name="Crop and mark up").first.click()
    page.wait_for_url("**/markup/")

    def drag(*points):
        box = page.locator(".canvas image").bounding_box()
        for (x, y), then in zip(points, (page.mouse.down, page.mouse.up), strict=True):
            page.mouse.move(box["x"] + x * box["width"] / 320, box["y"] + y * box["height"] / 200, steps=3)
            then()

    drag((20, 10), (220, 150))
    button(page, "Add an arrow").click()
    drag((200, 120), (120, 80))
    button(page, "Add text").click()
    page.keyboard.type("Here")
    drag((100, 100), (150, 140))
    snap(page, "markup")
    button(page, "Save").click()
    page.get_by_role("heading", name="Edit the procedure").wait_for()
    assert desk.api.get(f"procedures/{procedure['id']}/")["draft"]["steps"][0]["markup"] == {
        "crop": [20, 10, 200, 140],
        "arrows": [[200, 120, 120, 80]],
        "captions": [{"at": [150, 140], "text": "Here"}],
        "hides_marker": False,
    }


def test_a_reader_searches_comments_and_copies_for_a_help_centre(desk, regular, procedure):
    desk.api.call("PATCH", f"procedures/{procedure['id']}/", {"title": "Zebra <b>crossing</b>"})
    desk.api.post(f"procedures/{procedure['id']}/publish/")
    page = regular.context.new_page()
    page.goto(f"{desk.server.url}/procedures/")
    page.get_by_role("searchbox", name="Search").press_sequentially("zeb")
    expect(page.get_by_text("1 procedure", exact=True)).to_be_visible()
    page.get_by_role("link", name="Zebra").click()
    page.get_by_text("Comment", exact=True).first.click()
    page.get_by_role("textbox", name="Your comment").fill("Which one?")
    button(page, "Send").click()
    expect(page.get_by_text("1 comment")).to_be_visible()
    page.get_by_role("link", name="Share").click()
    button(page, "Copy for a help centre").click()
    expect(page.get_by_text("Copied. Paste it")).to_be_visible()

    page.goto("data:text/html;charset=utf-8,<div contenteditable>.</div>")
    page.locator("div").click()
    page.keyboard.press("Control+v")
    expect(page.locator("ol > li")).to_contain_text(["New ticket", "Subject", "Save"])
    expect(page.locator("img[src^='data:image/']")).to_have_count(3)
    expect(page.locator("style, script, b:text('crossing')")).to_have_count(0)


def test_an_editor_overrules_whether_a_step_changes_data_and_undoes_it(editing):
    page = editing()
    last = page.locator(".access").last
    expect(last.locator("summary")).to_contain_text("May change data")
    last.locator("summary").click()
    snap(page, "editor-access", full_page=True)
    button(last, "It only reads").click()
    expect(last.locator("summary")).to_have_text("Only reads An editor has said so.")
    expect(last.locator("summary")).to_be_focused()
    page.keyboard.press("Enter")
    expect(button(last, "Go by the evidence again")).to_be_visible()
    page.set_viewport_size({"width": 390, "height": 800})
    snap(page, "editor-access-phone")
    page.keyboard.press("Control+z")
    expect(last.locator("summary")).to_contain_text("May change data")


def test_one_persons_two_tabs_do_not_overwrite_each_other(editing):
    first, second = editing(), editing()
    second.get_by_label("Instruction").first.fill("Newer.")
    expect(second.get_by_text("Saved as a draft")).to_be_visible()
    first.get_by_label("Instruction").first.fill("Older.")
    expect(first.get_by_role("alert")).to_contain_text("Another tab of yours")
    first.get_by_role("link", name="Use theirs").click()
    expect_steps(first, "Newer.", FILL, PRESS)


def test_typing_goes_on_through_an_upload_and_a_new_step_and_publish_takes_the_last(editing):
    page, held = editing(), []
    page.route(re.compile("/(picture|append)/$"), lambda route: held.append(route))

    def release():
        wait_for(lambda: held, pause=lambda _: page.wait_for_timeout(50)).pop().continue_()

    page.get_by_label("Instruction").first.fill("One")
    file = {"name": "a.png", "mimeType": "image/png", "buffer": image((90, 90))}
    page.locator("[name=picture]").first.set_input_files(file)
    page.keyboard.type(" typed")
    release()
    page.keyboard.type(" during the upload.", delay=40)
    expect(page.locator(".step image").first).to_have_attribute("width", "90")
    page.get_by_role("textbox", name="The next step").fill("Four.")
    button(page, "Add the step").click()
    wait_for(lambda: held, pause=lambda _: page.wait_for_timeout(50))
    page.keyboard.type("Fi")
    release()
    page.keyboard.type("ve.", delay=40)
    expect_steps(page, "One typed during the upload.", FILL, PRESS, "Four.")
    button(page, "Publish").click()
    release()
    expect(page.locator(".sentence").last).to_have_text("Five.")


def test_a_button_works_while_the_text_editor_is_still_loading(desk, regular, procedure):
    held = []
    with new_tab(regular.context) as page:
        page.route("**/rich-text*.js", lambda route: held.append(route))
        page.goto(f"{desk.server.url}/procedures/{procedure['id']}/")
        page.get_by_role("link", name="Edit", exact=True).click()
        choose(page, 2, "Delete this step")
        expect(button(page, "More for step 3")).to_have_count(0)
        held[0].continue_()
        expect_steps(page, OPEN, PRESS)
