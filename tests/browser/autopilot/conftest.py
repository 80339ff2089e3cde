from functools import cache

import pytest

from tests.support.autopilot_driver import AutopilotDriver
from tests.support.backend import Backend, Runner
from tests.support.shop import Shop


@pytest.fixture(scope="module")
def open_shop():
    with Shop() as shop:
        yield shop


@pytest.fixture(scope="module")
def procedure(desk, regular, open_shop):
    return open_shop.record(desk, regular)


@pytest.fixture
def shop(open_shop, procedure):
    open_shop.reset()
    return open_shop


@pytest.fixture
def autopilot(desk, regular, procedure):
    ready = AutopilotDriver(desk, regular)
    ready.allow(procedure, autopilot="member", batches="member")
    yield ready
    ready.clear()


@pytest.fixture(scope="module")
def open_backend(request):
    """Serves the folders in the test module's `FOLDERS`."""
    with Backend(*request.module.FOLDERS) as server:
        yield server


@pytest.fixture
def backend(open_backend):
    open_backend.reset()
    return open_backend


@pytest.fixture(scope="module")
def runner(desk, regular):
    return Runner(desk, regular)


@pytest.fixture(scope="module")
def recorded(runner, open_backend):
    """Records a task on one of the backend's pages, once for the module."""

    @cache
    def record(page, task, answer=None):
        open_backend.reset()
        open_backend.answer = answer or open_backend.answer
        procedure = runner.record(f"{open_backend.url}/{page}", task)
        open_backend.reset()
        return procedure

    return record
