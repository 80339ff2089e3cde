"""Where the desktop cannot be read, it says why."""

from contextlib import closing

import pytest

from desktop import selftest
from desktop.platforms import open_platform
from desktop.platforms.interface import Unavailable
from tests.support.x11 import Workplace


@pytest.mark.parametrize(
    ("system", "variables", "words"),
    [
        ("win32", {}, "not supported on Windows"),
        ("linux", {"WAYLAND_DISPLAY": "wayland-0"}, "Sign in to an X11 session"),
        ("linux", {"DISPLAY": "", "WAYLAND_DISPLAY": "", "XDG_SESSION_TYPE": ""}, "There is no X display"),
    ],
)
def test_a_system_that_is_not_supported_is_named(monkeypatch, system, variables, words):
    monkeypatch.setattr("desktop.platforms.SYSTEM", system)
    for name, value in variables.items():
        monkeypatch.setenv(name, value)
    (finding,) = selftest.run_probes()
    assert (finding.works, words in finding.words) == (False, True)


def test_with_no_tree_or_no_bus_the_window_is_still_known(on_linux, monkeypatch, tmp_path):
    with Workplace("gtk", 1, tmp_path, NO_AT_BRIDGE="1"), closing(open_platform()) as platform:
        window = platform.active_window()
        assert window.title == "Parcels"
        with pytest.raises(Unavailable, match="does not say what its window holds"):
            platform.scan(window)
        monkeypatch.setenv("DBUS_SESSION_BUS_ADDRESS", f"unix:path={tmp_path}/none")
        with pytest.raises(Unavailable, match="Install at-spi2-core"):
            platform.scan(window)
