import io

from PIL import Image
from playwright.sync_api import expect

from tests.support.overlay import read_overlay
from tests.support.person import snap


def at_save(stage, name):
    stage.record(name, lambda me: me.click("Save"), ["Click Save."])
    me = stage.start_run()
    return me, me.at("Save")


def finish(stage, me):
    me.click("Save")
    assert stage.expect_completion() == ["verified"]


def test_it_scrolls_to_its_target_and_follows_it_in_a_container(stage):
    me, save = at_save(stage, "scroller")
    expect(save).to_be_in_viewport(ratio=1)
    me.page.evaluate("$('#list').scrollTop += 40; scrollBy(0, 30)")
    me.at(save)
    me.page.evaluate("$('#list').scrollTop = 0")
    me.person.wait_for(lambda: me.person.overlay().ring is None)
    save.scroll_into_view_if_needed()
    finish(stage, me)


def test_it_brings_its_target_out_from_under_a_sticky_header(stage):
    me = stage.begin("sticky")
    me.page.evaluate("scrollTo(0, 500)")
    me.click("Save")
    stage.finish(["Click Save."])
    me = stage.start_run()
    assert me.at("Save").bounding_box()["y"] > 160
    finish(stage, me)


def test_a_transformed_target(stage):
    finish(stage, at_save(stage, "transform")[0])


def test_css_zoom(stage):
    me, _ = at_save(stage, "css-zoom")
    assert round(me.person.overlay().card[2]) == 300
    finish(stage, me)


def test_a_target_that_is_drawn_again(stage):
    me, _ = at_save(stage, "rerender")
    me.page.evaluate("draw(200)")
    finish(stage, me)


def test_a_virtual_list_is_scrolled_to_the_row_and_a_reused_element_is_not_highlighted(stage):
    me = stage.begin("virtual-list")
    me.page.evaluate("$('#list').scrollTop = 9000")
    me.click("Order 227")
    stage.finish(["Click Order 227."])
    me = stage.start_run()
    me.at("Order 227")
    me.page.evaluate("$('#list').scrollTop = 400")
    assert me.person.sees(hint="I can’t find it here.").ring is None
    me.page.evaluate("$('#list').scrollTop = 8960")
    me.click("Order 227")
    assert stage.expect_completion() == ["verified"]


def test_it_is_above_a_modal_dialog_and_works_there(stage):
    def task(me):
        me.click("Delete")
        if me.is_guided:
            me.at(me.page.get_by_label("Keep a copy"))
            snap(me.page, "modal")
            me.skip("Keep a copy")
        else:
            me.click(me.page.get_by_label("Keep a copy"))
        me.click("Confirm")

    stage.play("modal", task, ["Click Delete.", "Tick Keep a copy.", "Click Confirm."], skips=1)


def test_it_survives_a_strict_policy_and_hostile_styles(stage):
    stage.record("hostile", lambda me: me.click(me.page.get_by_label("Urgent")), ["Tick Urgent."])
    me = stage.start_run()
    urgent = me.at(me.page.get_by_label("Urgent"))
    look = """function () {
      const { fontSize, letterSpacing } = getComputedStyle(this.querySelector(".instruction"));
      return [fontSize, letterSpacing];
    }"""
    assert read_overlay(me.page, look) == ["15px", "normal"]
    x, y, _, height = me.person.overlay().ring
    picture = Image.open(io.BytesIO(me.page.screenshot())).convert("RGB")
    red, green, blue = picture.getpixel((x - 5, y + height / 2))
    assert blue > 200 > 110 > max(red, green)
    assert min(picture.getpixel((20, 700))) > 240
    me.click(urgent)
    stage.expect_completion()


def test_right_to_left_reduced_motion_and_screen_readers(stage):
    stage.record("rtl", lambda me: me.click("حفظ"), ["Click حفظ."])
    me = stage.start_run()
    me.page.emulate_media(reduced_motion="reduce")
    control = me.at("حفظ")
    card = me.person.overlay().card
    assert card[0] + card[2] < control.bounding_box()["x"]
    look = """function () {
      const { animationName } = getComputedStyle(this.querySelector(".ring"));
      return [animationName, this.querySelector("bdi").matches(":dir(rtl)")];
    }"""
    assert read_overlay(me.page, look) == ["none", True]
    nodes = me.page.context.new_cdp_session(me.page).send("Accessibility.getFullAXTree")["nodes"]
    (status,) = [node for node in nodes if node.get("role", {}).get("value") == "status"]
    assert {"name": "live", "value": {"type": "token", "value": "polite"}} in status["properties"]
    me.click(control)
    stage.expect_completion()


def test_using_it_takes_no_focus_and_closes_no_menu(stage):
    def task(me):
        me.click("More")
        for skipped, used in (("Print", "Export"), ("Landscape", "As PDF")):
            if me.is_guided:
                me.at(skipped)
                focus = me.page.evaluate("document.activeElement.outerHTML")
                me.skip(skipped)
                assert me.page.evaluate("document.activeElement.outerHTML") == focus
            else:
                me.click(skipped)
            me.click(used)

    steps = ["Click More.", "Click Print.", "Click Export.", "Click Landscape.", "Click As PDF."]
    stage.play("menus", task, steps, skips=2)


def test_it_is_absent_from_scans_and_later_screens_go_as_differences(stage):
    stage.record(
        "field",
        lambda me: [me.click(me.page.get_by_label("Urgent")), me.click("Save")],
        ["Tick Urgent.", "Click Save."],
    )
    stage.person.worker.evaluate(
        """() => {
          const send = WebSocket.prototype.send;
          globalThis.said = [];
          WebSocket.prototype.send = function (text) { said.push(JSON.parse(text)); send.call(this, text); };
        }"""
    )
    stage.guide(lambda me: [me.click(me.page.get_by_label("Urgent")), me.click("Save")])
    first, *later = [each for each in stage.person.worker.evaluate("said") if each["type"] == "run.screen"]
    assert [element["name"] for element in first["screen"]["elements"]] == ["Subject", "Urgent", "Save"]
    assert all("elements" not in each["screen"] for each in later)
    assert {part["name"] for each in later for part in each["changes"]["parts"] if "name" in part} == {
        "Urgent",
        "All saved",
    }


def test_an_idle_extension_is_not_in_the_page(stage):
    page = stage.person.context.new_page()
    stage.person.wait_for(
        lambda: len(stage.person.worker.evaluate("chrome.scripting.getRegisteredContentScripts()")) == 1
    )
    session, scripts = page.context.new_cdp_session(page), []
    session.on("Debugger.scriptParsed", lambda script: scripts.append(script["url"]))
    page.goto(stage.url("plain"))
    session.send("Debugger.enable")
    assert [url.rpartition("/")[2] for url in scripts if "://" in url] == ["stage.js"]
