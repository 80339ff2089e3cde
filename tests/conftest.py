import sqlite3
from collections import Counter
from contextlib import closing, nullcontext

import hypothesis
import pytest
from django.db import connection

from tests.support.model import ModelServer
from tests.support.no_words import without_words
from tests.support.server import empty_database
from tests.support.teams import Colleague

LONG_TESTS = ("tests/scale/", "tests/test_", "tests/config/", "tests/browser/test_", "tests/browser/portal/")
SLOW_FOLDERS = ("tests/browser/", "tests/desktop/")

hypothesis.settings.register_profile("seeded", derandomize=True)
hypothesis.settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption("--without-words", action="store_true", help="empty every word list, also in servers")
    parser.addoption(
        "--quick", action="store_true", help="leave out the tests that need a database or a server"
    )


@pytest.hookimpl(trylast=True)
def pytest_collection_modifyitems(config, items):
    """Put slow files first, so that no process waits for another at the end."""
    if config.getoption("--quick"):
        items[:] = [
            each for each in items if not ("db" in each.fixturenames or hasattr(each.module, "deployed"))
        ]
    counts = Counter(each.path for each in items)
    items.sort(
        key=lambda each: (
            not each.nodeid.startswith(LONG_TESTS),
            not each.nodeid.startswith(SLOW_FOLDERS),
            -counts[each.path],
        )
    )


@pytest.fixture(scope="session", autouse=True)
def has_words(request):
    is_without = request.config.getoption("--without-words")
    with without_words() if is_without else nullcontext():
        yield not is_without


@pytest.fixture(scope="session")
def django_db_setup(django_test_environment, django_db_blocker, tmp_path_factory):
    """Each process has a copy of the migrated database in its memory."""
    (path := tmp_path_factory.mktemp("database") / "empty.sqlite3").write_bytes(empty_database())
    with django_db_blocker.unblock(), closing(sqlite3.connect(path)) as empty:
        connection.close()
        connection.settings_dict["NAME"] = "file:tests?mode=memory&cache=shared"
        connection.ensure_connection()
        empty.backup(connection.connection)


@pytest.fixture(autouse=True)
def own_files(settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path / "files"
    settings.WHITENOISE_AUTOREFRESH = True  # Or each test client would list all static files.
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
