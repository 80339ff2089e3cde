"""What every back end must do. Linux is real here, and macOS a stand-in."""

from contextlib import suppress

import pytest
from PIL import Image, ImageChops

from core.screen.geometry import centre, contains
from desktop import selftest
from desktop.platforms.interface import Key, Press, Unavailable
from desktop.platforms.trees import topmost_at
from tests.support.processes import wait_for


def control(platform, name, **state):
    """Once the app shows it so."""

    def find():
        with suppress(Unavailable):
            alike = (
                each for each in platform.scan(platform.active_window()) if each.role and each.name == name
            )
            return next((each for each in alike if each.now.as_json().items() >= state.items()), None)

    return wait_for(
        find,
        explain=lambda: [(each.name, each.now.as_json()) for each in platform.scan(platform.active_window())],
    )


def painted_box(platform, window):
    """Where the button's own colour is, in a picture of its whole display."""
    (display,) = [each for each in platform.displays() if contains(each.rect_px, centre(window.rect_px))]
    image = platform.grab(display.rect_px)
    unlike = ImageChops.difference(image, Image.new("RGB", image.size, "#ff00ff")).convert("L")
    left, top, right, bottom = unlike.point(lambda level: 255 * (level == 0)).getbbox() or (0, 0, 0, 0)
    return display.rect_px[0] + left, display.rect_px[1] + top, right - left, bottom - top


def test_a_control_has_its_role_name_path_and_state_and_is_found_at_a_point(platform):
    save, window = control(platform, "Save"), platform.active_window()
    assert (window.title, save.role, save.path[0], save.now.disabled) == (
        "Parcels",
        "button",
        "window Parcels",
        None,
    )
    assert control(platform, "Ship").now.disabled
    assert [control(platform, each).role for each in ("Customer", "Urgent")] == ["textbox", "checkbox"]
    assert platform.window_at(centre(save.rect_px)) == window
    assert topmost_at(centre(save.rect_px), platform.scan(window)).ref == save.ref
    assert platform.window_at((window.rect_px[0] - 40, window.rect_px[1])) is None


def test_its_box_is_where_its_pixels_are_also_after_the_window_has_moved(me, platform):
    def boxes():
        return control(platform, "Save").rect_px, painted_box(platform, platform.active_window())

    def agreed_box():
        own, painted = boxes()
        return own == pytest.approx(painted, abs=2) and own

    first = wait_for(agreed_box, explain=boxes)
    me.move_the_window()
    wait_for(lambda: agreed_box() not in (False, first), explain=boxes)


def test_input_is_heard_in_order_and_reaches_the_app_and_no_typed_secret_is_told(me, platform):
    heard, points = (
        [],
        {name: centre(control(platform, name).rect_px) for name in ("Customer", "PIN", "Urgent", "Save")},
    )
    with platform.listen(heard.append):
        for name, text in (("Customer", "Ann Lee"), ("PIN", "tulip")):
            me.click(points[name])
            me.type(text)
        me.click(points["Urgent"])
        me.press("Ctrl+S")
        me.press("Escape")
        me.click(points["Save"])
        wait_for(lambda: len(heard) == 22 and me.has_saved, explain=lambda: heard)
    keys, presses = ([each for each in heard if isinstance(each, kind)] for kind in (Key, Press))
    assert [each.name for each in keys] == [None] * 12 + ["Ctrl+S", "Escape"]
    assert [(each.button, each.is_down) for each in presses] == [("left", True), ("left", False)] * 4
    assert [each.point for each in presses[::2]] == [pytest.approx(each, abs=1) for each in points.values()]
    assert control(platform, "Customer", value="Ann Lee")
    assert control(platform, "Urgent", checked=True)
    assert control(platform, "PIN", secret=True, filled=True)
    assert "tulip" not in repr(platform.scan(platform.active_window()))


def test_an_open_menu_is_on_top_of_what_it_covers(me, platform):
    file = control(platform, "File")
    assert "Archive" not in [each.name for each in platform.scan(platform.active_window())]
    me.click(centre(file.rect_px))
    archive = control(platform, "Archive")
    on_top = topmost_at(centre(archive.rect_px), platform.scan(platform.window_at(centre(archive.rect_px))))
    assert (archive.role, on_top.name) == ("menuitem", "Archive")


def test_an_app_that_hangs_is_given_up_and_input_is_still_heard(me, platform):
    heard, point = [], centre(control(platform, "Save").rect_px)
    me.hang()
    with platform.listen(heard.append):
        with pytest.raises(Unavailable, match="does not answer"):
            platform.scan(platform.window_at(point))
        me.click(point, "right")
        wait_for(lambda: len(heard) == 2)
    assert (heard[0].button, platform.window_at(point).title) == ("right", "Parcels")


def test_the_self_test_passes(platform):
    control(platform, "Save")
    assert [(each.part, each.works) for each in selftest.run_probes()] == [
        (each, True) for each in selftest.PROBES
    ]
