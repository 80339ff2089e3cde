import pytest

from tests.browser.conftest import desk, person, playwright, regular  # noqa: F401
from tests.support import apps


@pytest.fixture(scope="session")
def wagtail(tmp_path_factory):
    with apps.wagtail(tmp_path_factory.mktemp("wagtail")) as url:
        yield url


@pytest.fixture(scope="session")
def notebook(tmp_path_factory):
    with apps.notebook(tmp_path_factory.mktemp("notebook")) as url:
        yield url


@pytest.fixture(scope="session")
def node_red(tmp_path_factory):
    with apps.node_red(tmp_path_factory.mktemp("node-red")) as url:
        yield url
