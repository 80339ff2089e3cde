import time

import pytest

from core import limits
from core.errors import TooLarge
from infra.isolation import run_isolated


def test_a_parser_that_takes_too_much_memory_is_refused_by_that_limit():
    assert len(run_isolated(bytearray, limits.MB)) == limits.MB
    with pytest.raises(TooLarge, match="more than 420 MB of memory"):
        run_isolated(bytearray, limits.PARSER_BYTES)


def test_a_parser_that_takes_too_long_is_ended(monkeypatch):
    monkeypatch.setattr(limits, "PARSER_SECONDS", 0)
    with pytest.raises(TooLarge, match="longer than"):
        run_isolated(time.sleep, 600)
