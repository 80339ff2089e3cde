import copy
import json
import pickle

import pytest

from core.documents import Document
from core.errors import Invalid
from core.messages import Text, all_of, in_words, say, say_count, sentences, with_values_changed

GERMAN = {
    "Found {what}.": "{what} gefunden.",
    "{count:,} rows": "{count:,} Zeilen",
    "{others} and {last}": "{others} und {last}",
}


class Catalog:
    def gettext(self, message):
        return GERMAN.get(message, message)

    def ngettext(self, singular, plural, count):
        return self.gettext(singular if count == 1 else plural)


class Entry(Document):
    reason: Text


FOUND = say(
    "Found {what}.", what=all_of([say_count("{count:,} row", "{count:,} rows", 1200), "{what}", "Ann"])
)


@pytest.mark.parametrize(
    "keep",
    [
        copy.deepcopy,
        lambda each: pickle.loads(pickle.dumps(Invalid(each, field="file"))).message,
        lambda each: Entry.read(json.loads(Entry(reason=each).as_text())).reason,
    ],
)
def test_a_message_is_english_and_keeps_its_values_for_other_readers(keep):
    assert keep(FOUND) == "Found 1,200 rows, {what} and Ann."
    assert in_words(keep(FOUND), Catalog()) == "1,200 Zeilen, {what} und Ann gefunden."


def test_a_persons_text_is_never_translated():
    assert in_words(sentences("Found {what}.", None, ""), Catalog()) == "Found {what}."
    assert Entry(reason="Hello").as_json() == {"reason": "Hello"}


def test_values_are_changed_and_the_template_is_not():
    assert with_values_changed(FOUND, str.upper) == "Found 1,200 rows, {WHAT} and ANN."


@pytest.mark.parametrize("data", [1, {}, {"message": "a", "values": []}, {"message": "a", "plural": "b"}])
def test_a_broken_message_is_refused(data):
    with pytest.raises(Invalid):
        Entry.read({"reason": data})
