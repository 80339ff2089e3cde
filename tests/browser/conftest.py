from contextlib import ExitStack

import pytest
from playwright.sync_api import sync_playwright

from operations.demo.app import serve_practice_app
from tests.support.desk import Desk
from tests.support.processes import ROOT, run
from tests.support.server import deployed
from tests.support.stage import PAGES, serving


@pytest.fixture(scope="module")
def playwright():
    """Not for the whole session: its event loop would make Django refuse the database to later tests."""
    with sync_playwright() as running:
        yield running


@pytest.fixture
def stack():
    with ExitStack() as opened:
        yield opened


@pytest.fixture(scope="session")
def desk(tmp_path_factory):
    with deployed(tmp_path_factory.mktemp("desk"), "embedded") as server:
        yield Desk(server)


@pytest.fixture
def person(desk, playwright, tmp_path):
    opened = desk.open_browser(playwright, tmp_path / "profile")
    with opened.context:
        yield desk.connect(opened)


@pytest.fixture(scope="module")
def regular(desk, playwright, tmp_path_factory):
    """One browser for a module's tests."""
    opened = desk.open_browser(playwright, tmp_path_factory.mktemp("profile"))
    with opened.context:
        yield desk.connect(opened)


@pytest.fixture(scope="session")
def practice():
    with serve_practice_app() as origin:
        yield origin


@pytest.fixture(scope="session")
def port(tmp_path_factory):
    """Of the fixture pages, with the real editors and frameworks that they load."""
    built, own = tmp_path_factory.mktemp("bundles"), ROOT / "tests/browser/autopilot/pages"
    options = [
        "--bundle",
        "--entry-names=[name]",
        "--define:global=window",
        '--define:process.env.NODE_ENV="production"',
        "--log-level=error",
    ]
    sources = [PAGES.with_name("editors.js"), own.with_name("frameworks.js")]
    run(ROOT / "node_modules/.bin/esbuild", *sources, f"--outdir={built}", *options)
    with serving(PAGES, own, built) as number:
        yield number
