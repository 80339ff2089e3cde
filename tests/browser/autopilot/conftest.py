import pytest

from tests.support.cockpit import Cockpit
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
def cockpit(desk, regular, procedure):
    ready = Cockpit(desk, regular)
    ready.allow(procedure, autopilot="member", batches="member")
    yield ready
    ready.clear()
