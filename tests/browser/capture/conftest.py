import pytest

from tests.support.stage import Stage


@pytest.fixture
def stage(desk, regular, port):
    ready = Stage(desk, regular, port)
    yield ready
    ready.clear()
