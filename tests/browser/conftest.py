from contextlib import ExitStack

import pytest
from playwright.sync_api import sync_playwright


@pytest.fixture(scope="module")
def playwright():
    """Not for the whole session: its event loop would make Django refuse the database to later tests."""
    with sync_playwright() as running:
        yield running


@pytest.fixture
def stack():
    with ExitStack() as opened:
        yield opened
