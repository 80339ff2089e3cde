"""The extension's tests read the same table of what was given and what a field then holds."""

import json
from pathlib import Path

import pytest

from core.language.formatted_values import is_same_value

PAIRS = json.loads(Path(__file__).with_name("formatted_values.json").read_text())


@pytest.mark.parametrize(("given", "held"), PAIRS["same"])
def test_separators_leave_a_value_the_same(given, held):
    assert is_same_value(held, given)


@pytest.mark.parametrize(("given", "held"), PAIRS["different"])
def test_any_other_change_makes_another_value(given, held):
    assert not is_same_value(held, given)
