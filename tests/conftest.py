from contextlib import nullcontext

import pytest

from tests.support.model import ModelServer
from tests.support.no_words import without_words
from tests.support.teams import Colleague


def pytest_addoption(parser):
    parser.addoption("--without-words", action="store_true", help="empty every word list, also in servers")


@pytest.hookimpl(trylast=True)
def pytest_collection_modifyitems(items):
    """Slow files that would come last go first, so that no process waits for another at the end."""
    items.sort(key=lambda each: not each.nodeid.startswith(("tests/scale/", "tests/test_schema.py")))


@pytest.fixture(scope="session", autouse=True)
def words(request):
    with without_words() if request.config.getoption("--without-words") else nullcontext():
        yield


@pytest.fixture(scope="session")
def django_db_modify_db_settings_parallel_suffix():
    """Each process has its database in memory, which pytest-django knows only of Django's own back end."""


@pytest.fixture(autouse=True)
def own_files(settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path / "files"
    settings.PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]


@pytest.fixture
def owner(db):
    return Colleague("owner")


@pytest.fixture
def editor(db):
    return Colleague("editor")


@pytest.fixture
def member(db):
    return Colleague("member")


@pytest.fixture
def model(settings):
    with ModelServer() as server:
        settings.OPENAI_BASE_URL, settings.OPENAI_API_KEY = server.url, "test-key"
        yield server
