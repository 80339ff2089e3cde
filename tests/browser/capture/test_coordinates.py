"""The marker and the live highlight, against the pixels of a magenta button."""

import os
import time

import pytest
from PIL import ImageChops, ImageGrab

from tests.support.processes import on_path, run
from tests.support.stage import Stage
from tests.support.x11 import xvfb

MAGENTA, ACCENT = (255, 0, 255), (91, 75, 219)
# From the control's edge to the outside of the ring, in CSS pixels.
RING = 6


def box_of(colour, image, within=40):
    """Left, top, right and bottom of all that has the colour."""
    bands = [
        band.point(lambda level, wanted=wanted: 255 * (abs(level - wanted) <= within))
        for band, wanted in zip(image.split(), colour, strict=True)
    ]
    return ImageChops.darker(ImageChops.darker(bands[0], bands[1]), bands[2]).getbbox()


def error(a, b):
    return max(abs(one - other) for one, other in zip(a, b, strict=True)) if a and b else float("inf")


@pytest.fixture(scope="module")
def display(tmp_path_factory):
    with xvfb(tmp_path_factory.mktemp("x"), "3200x1500") as number:
        yield number


@pytest.mark.parametrize(
    ("scale", "zoom", "name"),
    [
        (1, 1, "marker"),
        (1.5, 1, "marker-framed"),
        (2, 1, "marker"),
        (1, 0.8, "marker-framed"),
        (1.5, 1.25, "marker"),
    ],
)
def test_the_marker_and_the_highlight_are_on_the_control(
    scale, zoom, name, desk, playwright, port, display, tmp_path
):
    flags = [f"--force-device-scale-factor={scale}", "--window-size=1000,700", "--window-position=37,21"]
    person = desk.open_browser(
        playwright, tmp_path, flags=flags, headless=False, env=os.environ | {"DISPLAY": display}
    )
    with person.context:
        stage = Stage(desk, desk.connect(person), port)
        person.panel.evaluate(
            "chrome.windows.getCurrent().then(({id}) => chrome.windows.update(id, {left: 1050, width: 240}))"
        )

        def seen():
            return ImageGrab.grab(xdisplay=display).convert("RGB")

        def click():
            """By what the display shows, so that no coordinate comes from the browser."""
            left, top, right, bottom = person.wait_for(lambda: box_of(MAGENTA, seen()))
            for command in (
                ["mousemove", (left + right) // 2, (top + bottom) // 2],
                ["mousedown", 1, "sleep", 0.08, "mouseup", 1],
            ):
                person.glance()
                run(on_path("xdotool", "xdotool"), *command, env={"DISPLAY": display})
            person.page.frames[-1].get_by_text("All saved").wait_for()

        me = stage.begin(name)
        person.worker.evaluate(
            "(zoom) => chrome.tabs.query({url: 'http://app.test/*'})"
            ".then(([tab]) => chrome.tabs.setZoom(tab.id, zoom))",
            zoom,
        )
        me.page.wait_for_function(f"Math.abs(devicePixelRatio - {scale * zoom}) < 0.01")
        me.page.frames[-1].locator("button").scroll_into_view_if_needed()
        person.acted_at = time.time()
        click()
        (event,) = stage.finish(["Click Save."])
        x, y, width, height = event.target.box_in_image()
        marker_error = error((x, y, x + width, y + height), box_of(MAGENTA, stage.screenshot(0)))
        assert marker_error <= 2
        assert (round(event.target.provenance.scale_factor, 2), round(event.target.provenance.zoom, 2)) == (
            scale,
            zoom,
        )

        stage.start_run().page.emulate_media(reduced_motion="reduce")

        def highlight_error():
            shown = seen()
            if (control := box_of(MAGENTA, shown)) is None:
                return float("inf")
            reach = RING * scale * zoom
            left, top, right, bottom = (
                edge + round(2 * reach) * side for edge, side in zip(control, (-1, -1, 1, 1), strict=True)
            )
            ring = box_of(ACCENT, shown.crop((left, top, right, bottom)), within=25)
            return error(
                control,
                ring
                and (
                    left + ring[0] + reach,
                    top + ring[1] + reach,
                    left + ring[2] - reach,
                    top + ring[3] - reach,
                ),
            )

        person.wait_for(lambda: highlight_error() <= 2, lambda: f"It is off by {highlight_error()} px.")
        print(f"marker {marker_error:.1f} px, highlight {highlight_error():.1f} px")
        click()
        stage.expect_completion()
