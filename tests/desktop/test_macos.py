"""What only macOS has, against its stand-in, and the back end's names against pyobjc's wheels."""

import ast
import re
import sys

import pytest

from core.screen.geometry import centre
from desktop import selftest
from desktop.platforms import open_platform
from desktop.platforms.interface import OVERLAY_TITLE, Display, Key
from tests.support import pyobjc
from tests.support.mac import Mac
from tests.support.processes import ROOT, run, wait_for

MODULES = {"Quartz": "Quartz", "AX": "ApplicationServices"}


@pytest.fixture
def mac(on_a_mac):
    with on_a_mac(Mac()) as opened:
        yield opened


def test_displays_of_different_scales_keep_their_own_pixels_and_do_not_overlap(mac):
    assert open_platform().displays() == [
        Display((0, 0, 2880, 1800), 2),
        Display((-3840, -200, 1920, 1080), 1),
    ]


@pytest.mark.parametrize(
    ("permission", "part"),
    [("Accessibility", "Controls"), ("Input Monitoring", "Input"), ("Screen Recording", "Displays")],
)
def test_a_denied_permission_is_named_with_its_remedy_and_the_rest_works(mac, permission, part):
    mac.denied.add(permission)
    (failed,) = [each for each in selftest.run_probes() if not each.works]
    assert failed.part == part
    assert f"Privacy & Security → {permission}" in failed.words


@pytest.mark.parametrize("why", ["Timeout", "UserInput"])
def test_a_tap_that_the_system_has_disabled_is_enabled_again(mac, why):
    heard = []
    with open_platform().listen(heard.append):
        mac.disable_the_tap(why)
        mac.press("Enter")
        wait_for(lambda: heard)
    assert (heard, mac.tap) == ([Key("Enter")], None)


def test_pyobjc_has_every_name_that_is_used_and_each_call_has_its_number_of_arguments():
    trees = [ast.parse(each.read_text()) for each in (ROOT / "desktop/platforms/macos").glob("*.py")]
    nodes = [node for tree in trees for node in ast.walk(tree)]
    calls = {each.func: each.args for each in nodes if isinstance(each, ast.Call)}
    uses = [
        each for each in nodes if isinstance(each, ast.Attribute) and getattr(each.value, "id", "") in MODULES
    ]
    assert len(uses) > 50
    for use in uses:
        constants, functions = pyobjc.names_in(MODULES[use.value.id])
        assert use.attr in (functions if use in calls else constants)
        if use in calls and not any(isinstance(each, ast.Starred) for each in calls[use]):
            assert len(calls[use]) == len(pyobjc.types_in(functions[use.attr][0])) - 1, use.attr


def test_our_overlay_is_no_window_and_our_own_is_active_only_when_it_is(mac):
    platform = open_platform()
    (app,) = platform.windows()
    mac.own_windows = {OVERLAY_TITLE: (0, 0, 1440, 900), "Stepmark": (1000, 0, 300, 300)}
    assert [each.title for each in platform.windows()] == ["Stepmark", "Parcels"]
    assert platform.window_at(centre(app.rect_px)) == platform.active_window() == app
    mac.is_ours_active = True
    assert platform.active_window().title == "Stepmark"


def test_whatever_is_called_again_and_again_has_an_autorelease_pool(mac):
    assert all(each.works for each in selftest.run_probes())
    once = "CGPreflightListenEventAccess CGEventTapCreate CFMachPortCreateRunLoopSource CFRunLoopGetCurrent"
    assert mac.unpooled == {*once.split(), "CFRunLoopAddSource", "CFMachPortInvalidate"}


def test_a_box_across_two_displays_is_pieced_together(mac):
    mac.corner = (-50, 0)
    image = open_platform().grab((-200, 300, 600, 200))
    assert (image.size, image.getpixel((130, 80)), image.getpixel((270, 80))) == (
        (600, 200),
        *[(255, 0, 255)] * 2,
    )
    assert image.getpixel((300, 80)) == (255, 255, 255)


def test_pyobjc_can_call_each_completion_handler():
    """Without metadata for a block's signature, pyobjc refuses a Python function."""
    known = (pyobjc.unpacked() / "ScreenCaptureKit/_metadata.py").read_text()
    used = re.findall(r"\.(\w+ompletionHandler_)", (ROOT / "desktop/platforms/macos/pixels.py").read_text())
    assert [f'b"{each.replace("_", ":")}"' in known for each in used] == [True, True]


def test_qt_is_told_that_raising_a_window_must_not_activate_the_app(on_linux):
    script = (
        "import os, desktop.ui; desktop.ui.create_application(); print(os.getenv('QT_MAC_SET_RAISE_PROCESS'))"
    )
    assert run(sys.executable, "-c", script, cwd=ROOT) == "0"
