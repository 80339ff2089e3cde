"""A region as video: from the client's picker to the portal's player, in Chromium."""

import io

import pytest
from PIL import Image
from playwright.sync_api import expect

from recorder.perception.frames import frames_at
from tests.support import x11
from tests.support.office import SAVE, Office, box_of
from tests.support.person import launch, snap
from tests.support.processes import run

REGION = (14, 22, 901, 803)
# Video blurs the edge of a colour over a pixel or two. This is halfway between the button and the window.
HALFWAY = 110
IN_THE_PAGE = """(marker) => {
  const [{ x, y, width, height }, { a, d, e, f }] = [marker.getBBox(), marker.getScreenCTM()];
  return [x * a + e, y * d + f, width * a, height * d];
}"""


@pytest.mark.parametrize("scale", [1, 2])
def test_a_marker_is_on_its_control_in_the_frame_whose_text_is_its_anchor(
    desk, playwright, stack, tmp_path, scale
):
    api = desk.api
    stack.enter_context(x11.scaled(scale))
    form = stack.enter_context(x11.Workplace("qt", scale, tmp_path, is_announced=True))
    form.place(70, 110)
    me = stack.enter_context(Office(api, tmp_path)).connect()
    me.press("Record video too")
    me.reads("Video is masked")
    run("xdotool", "key", "Tab", "Down")
    me.snap(f"video-offered-{scale}")
    me.press("Start recording")
    me.wait_for(lambda: me.platform.active_window().title == "Choose a region")
    x, y, width, height = REGION
    run(
        "xdotool",
        "sleep",
        0.5,
        "mousemove",
        x,
        y,
        "mousedown",
        1,
        "mousemove",
        x + width,
        y + height,
        "mouseup",
        1,
    )
    me.reads("Pause")
    me.click(me.control("Urgent", form.app))
    me.press("Pause")
    me.click(me.control("Urgent", form.app))
    me.press("Resume")
    me.click(me.control("Save", form.app))
    api.workflows_of(recording := me.finish())

    _, clip = api.rows(f"recordings/{recording}/clips/")
    _, save = desk.events_of(recording)
    footage = clip["footage"]
    assert footage["crop_region"] == pytest.approx(REGION, abs=2 * scale)
    assert footage["resolution"] == footage["crop_region"][2:]
    assert clip["anchors"][save["id"]]["text"] == save["event"]["target"]["ocr"]["text"] == "Save"
    video = api.request("GET", f"recordings/{recording}/clips/{clip['id']}/video/").content
    (frame,) = frames_at(video, [(save["event"]["timestamp"] - footage["timestamp"]) / 1000])

    context = stack.enter_context(launch(playwright, tmp_path / "profile"))
    context.add_cookies([desk.cookie])
    page = context.pages[0]
    page.goto(f"{api.url}/recordings/{recording}/")
    page.get_by_role("link", name="Video").click()
    page.get_by_role("button", name="Click Save").click()
    marker = page.locator("g[visibility=visible] rect")
    expect(page.get_by_role("button", name="Click Save")).to_have_attribute("aria-current", "true")
    projected = [float(marker.get_attribute(each)) for each in ("x", "y", "width", "height")]
    assert projected == pytest.approx(box_of(frame, SAVE, HALFWAY), abs=2)
    snap(page, f"player-{scale}")

    drawn = marker.evaluate(IN_THE_PAGE)
    page.locator(".picture svg").evaluate("(drawing) => drawing.style.setProperty('opacity', 0)")
    shown = Image.open(io.BytesIO(page.screenshot())).convert("RGB")
    assert drawn == pytest.approx(box_of(shown, SAVE, HALFWAY), abs=2)

    page.get_by_role("button", name="Tick Urgent").click()
    page.get_by_role("button", name="Play").click()
    page.wait_for_function("() => [...document.querySelectorAll('circle')].at(-1).r.baseVal.value > 0")
    expect(page.get_by_role("button", name="Play")).to_be_visible()
