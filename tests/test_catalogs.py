"""`make check` keeps the catalogs' English in step with the source. This looks at their translations."""

import pytest

from tests.support.catalogs import CATALOGS, fault_of, forms, messages_in


@pytest.mark.parametrize("path", CATALOGS, ids=lambda path: f"{path.parts[-3]} {path.stem}")
def test_every_message_is_translated_and_keeps_its_values_and_markup(path):
    faults = {
        forms(each.id)[0]: "is a guess" if each.fuzzy else fault_of(forms(each.id), forms(each.string))
        for each in messages_in(path)
    }
    assert len(faults) > 100
    assert {source: fault for source, fault in faults.items() if fault} == {}
