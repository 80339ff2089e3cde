from contextlib import ExitStack

import pytest
from playwright.sync_api import sync_playwright


@pytest.fixture
def playwright():
    with sync_playwright() as running:
        yield running


@pytest.fixture
def stack():
    with ExitStack() as opened:
        yield opened
