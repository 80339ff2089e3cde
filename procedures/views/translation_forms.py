from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple
from uuid import UUID

from django import forms

from composer.text.documents import TextDocument
from composer.text.plain import from_plain
from core.documents import fingerprint_of
from core.messages import say
from infra.languages import words
from procedures.forms import RichTextField
from procedures.rich_text import to_stored
from procedures.services.translating import Pair

SOURCE_CHANGED = say("The original has changed meanwhile. Look at it, and save again.")


class Row(NamedTuple):
    pair: Pair
    document: TextDocument
    shown: str
    """A digest of the translation that the page began with."""
    errors: list[str]


class TranslationForm(forms.Form):
    """A field for each passage. Only what the editor has changed is saved, so colleagues' changes stay."""

    def __init__(self, data: Any, pairs: Sequence[Pair]) -> None:
        super().__init__(data)
        self.pairs = {each.passage.key: each for each in pairs}
        for key in self.pairs:
            self.fields[key], self.fields[f"rich_{key}"] = forms.CharField(required=False), RichTextField()

    @property
    def rows(self) -> Iterator[Row]:
        for key, pair in self.pairs.items():
            stored = pair.latest.document if pair.latest else from_plain("")
            errors = list(map(str, [*self[key].errors, *self[f"rich_{key}"].errors]))
            yield Row(pair, self._changed(key) or stored, _digest(stored), errors)

    def clean(self) -> None:
        for key in self.documents():
            if self.data.get(f"source_{key}") != self.pairs[key].passage.digest:
                place = self.pairs[key].passage.place
                self.add_error(None, words(say("{place}: {fault}", place=place, fault=SOURCE_CHANGED)))

    def documents(self) -> dict[str, TextDocument]:
        return {key: typed for key in self.pairs if (typed := self._changed(key))}

    def _changed(self, key: str) -> TextDocument | None:
        """Return the text if it was changed, or confirmed as still right."""
        given = getattr(self, "cleaned_data", {})
        if f"shown_{key}" not in self.data:
            return None
        typed = given.get(f"rich_{key}") or from_plain(given.get(key, ""))
        return typed if _digest(typed) != self.data[f"shown_{key}"] or f"still_{key}" in self.data else None


def _digest(document: TextDocument) -> str:
    return fingerprint_of(to_stored(document))


class _Ids(forms.TypedMultipleChoiceField):
    def __init__(self) -> None:
        super().__init__(coerce=UUID, required=False)

    def valid_value(self, value: str) -> bool:
        return True


class PicturesForm(forms.Form):
    accepted = _Ids()
    shown = _Ids()
