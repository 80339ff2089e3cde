import pytest

from tests.support.processes import ROOT, run
from tests.support.stage import PAGES, Stage, serving


@pytest.fixture(scope="session")
def port(tmp_path_factory):
    built = tmp_path_factory.mktemp("editors")
    options = [
        "--bundle",
        "--define:global=window",
        '--define:process.env.NODE_ENV="production"',
        "--log-level=error",
    ]
    run(ROOT / "node_modules/.bin/esbuild", PAGES.with_name("editors.js"), f"--outdir={built}", *options)
    with serving(PAGES, built) as number:
        yield number


@pytest.fixture
def stage(desk, regular, port):
    ready = Stage(desk, regular, port)
    yield ready
    ready.clear()
