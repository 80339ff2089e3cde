"""The highlight, in pictures of the display: by accessibility at both scales, and without it by OCR."""

import pytest

from core.screen.geometry import centre, contains
from tests.support import x11
from tests.support.office import SAVE, Office, box_of


def publish(me):
    (workflow,) = me.api.workflows_of(recording := me.finish())
    return recording, me.api.publish(workflow)


def methods_in(api):
    (run,) = api.rows("executions/")
    seen = (each["observation"] for each in api.rows(f"executions/{run['id']}/log/"))
    return run["outcomes"], {each["evidence"]["method"] for each in seen if "evidence" in each}


@pytest.mark.parametrize("scale", [1, 2])
@pytest.mark.parametrize("toolkit", ["gtk", "qt"])
def test_the_highlight_is_within_two_pixels_follows_its_window_and_lets_the_click_through(
    desk, stack, tmp_path, toolkit, scale
):
    stack.enter_context(x11.scaled(scale))
    form = stack.enter_context(x11.Workplace(toolkit, scale, tmp_path, is_announced=True))
    form.place(30, 60)
    me = stack.enter_context(Office(desk.api, tmp_path)).connect()
    me.record()
    me.click(me.control("Urgent", form.app))
    me.click(me.control("Save", form.app))
    recording, procedure = publish(me)
    assert desk.events_of(recording)[1]["event"]["target"]["provenance"]["scale_factor"] == scale

    me.choose(procedure)
    me.press("Guide me")
    me.reads("Step 2 of 2")
    first = me.is_shown(box_of(me.picture(), SAVE))
    me.snap(f"highlight-{toolkit}-{scale}")
    form.place(111, 233, 801, 777)
    me.wait_for(
        lambda: me.control("Save", form.app) == pytest.approx(box_of(me.picture(), SAVE), abs=2) != first
    )
    second = me.is_shown(me.wait_for(lambda: (box := box_of(me.picture(), SAVE))[2] > first[2] and box))
    me.click(second)
    me.reads("Done.")
    assert form.app.output.count("saved") == 2
    assert methods_in(desk.api) == (["verified", "unchecked"], {"a11y"})


@pytest.mark.parametrize("recorded_with", [False, True])
def test_with_accessibility_off_a_recording_is_limited_and_guidance_goes_by_ocr(
    desk, stack, tmp_path, recorded_with
):
    api, off = desk.api, {"NO_AT_BRIDGE": "1"}
    me = stack.enter_context(Office(api, tmp_path)).connect()

    def places(width):
        """Of its controls, which the app tells only while its accessibility is on."""
        with x11.Workplace("gtk", 1, tmp_path) as twin:
            twin.place(0, 0, width, 330)
            me.wait_for(lambda: me.window_of(twin.app).rect_px[2] == width)
            left, top, _, _ = me.window_of(twin.app).rect_px
            boxes = {name: me.control(name, twin.app) for name in ("File", "PIN", "Urgent", "Save")}
            me.click(boxes["File"])
            boxes["Archive"] = me.control("Archive", twin.app)
        # A tick box is clicked on its label, and a field near its start.
        boxes |= {name: (*boxes[name][:2], 90, boxes[name][3]) for name in ("PIN", "Urgent")}
        return {name: (x - left, y - top, *size) for name, (x, y, *size) in boxes.items()}

    def opened(x, y, width, **environment):
        within, form = places(width), x11.Workplace("gtk", 1, tmp_path, **environment)
        form.place(x, y, width, 330)
        me.wait_for(lambda: me.window_of(form.app).rect_px[2:] == (width, 330))
        left, top, _, _ = me.window_of(form.app).rect_px
        return form, {name: (x + left, y + top, *size) for name, (x, y, *size) in within.items()}

    form, boxes = opened(40, 60, 400, **({} if recorded_with else off))
    with form:
        me.record()
        me.click(boxes["PIN"])
        me.type("tulip-8841")
        for name in ("File", "Archive", "Urgent", "Save"):
            me.click(boxes[name])
        if not recorded_with:
            me.reads("This recording is limited.", "Parcels does not say what its window holds.")
        recording, procedure = publish(me)
    events = [each["event"] for each in desk.events_of(recording)]
    assert [each["target"]["ocr"]["text"] for each in events[-4:]] == ["File", "Archive", "Urgent", "Save"]
    assert not any("value" in each for each in events if each["type"] == "input")
    if not recorded_with:
        (limitation,) = api.get(f"recordings/{recording}/")["limitations"]
        assert limitation["reason"] == "Parcels does not say what its window holds."
        assert limitation["remedy"].startswith("Start it again.")
        assert not any("a11y" in each.get("target", {}) for each in events)

    form, boxes = opened(420, 380, 560, **off)
    stack.enter_context(form)
    me.choose(procedure)
    me.press("Guide me")
    me.wait_for(me.rings)
    me.snap(f"ocr-{recorded_with}")
    me.click(me.rings()[0])
    me.type("rose-1")
    for name in ("File", "Archive", "Urgent", "Save"):
        me.reads(f"“{name}”")
        ring = me.wait_for(
            lambda box=boxes[name]: [each for each in me.rings() if contains(box, centre(each))]
        )[0]
        me.click(ring)
    me.reads("Done.")
    assert form.app.output.count("saved") == 2
    assert methods_in(api) == (["unchecked"] * len(events), {"ocr"})
