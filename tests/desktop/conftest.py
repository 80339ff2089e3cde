import sys
from contextlib import ExitStack, closing, contextmanager

import pytest
from playwright.sync_api import sync_playwright

from desktop.platforms import open_platform
from tests.support import x11
from tests.support.desk import Desk
from tests.support.mac import Mac
from tests.support.server import deployed

WORKPLACES = [
    ("gtk", 1),
    ("gtk", 2),
    ("qt", 1),
    ("qt", 2),
    ("mac", 1),
    ("mac", 2),
]


@pytest.fixture(scope="session")
def session(tmp_path_factory):
    with x11.session(tmp_path_factory.mktemp("session")) as found_by:
        yield found_by


@pytest.fixture
def on_linux(session, monkeypatch):
    for name in ("WAYLAND_DISPLAY", "XDG_SESSION_TYPE"):
        monkeypatch.delenv(name, raising=False)
    for name, value in session.items():
        monkeypatch.setenv(name, value)


@pytest.fixture
def on_a_mac(monkeypatch):
    @contextmanager
    def opened(mac):
        for name, module in mac.modules().items():
            monkeypatch.setitem(sys.modules, name, module)
        monkeypatch.setattr("desktop.platforms.SYSTEM", "darwin")
        yield mac
        for name in [each for each in sys.modules if each.startswith("desktop.platforms.macos")]:
            del sys.modules[name]

    return opened


@pytest.fixture(params=WORKPLACES, ids=lambda each: f"{each[0]} at {each[1]}")
def me(request, tmp_path, on_a_mac):
    """Someone in front of the same form, on each system and at each scale."""
    toolkit, scale = request.param
    if toolkit != "mac":
        request.getfixturevalue("on_linux")
    opened = on_a_mac(Mac(display=3 - scale)) if toolkit == "mac" else x11.Workplace(toolkit, scale, tmp_path)
    with opened as workplace:
        yield workplace


@pytest.fixture
def platform(me):
    with closing(open_platform()) as opened:
        yield opened


@pytest.fixture
def stack():
    with ExitStack() as opened:
        yield opened


@pytest.fixture
def desk(on_linux, tmp_path):
    with deployed(tmp_path, "embedded", STEPMARK_OCR="1") as server:
        yield Desk(server)


@pytest.fixture
def playwright():
    with sync_playwright() as running:
        yield running
