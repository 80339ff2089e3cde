from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple
from uuid import UUID

from django import forms

from composer.text.documents import TextDocument
from composer.text.plain import from_plain
from procedures.forms import RichTextField
from procedures.rich_text import to_stored
from procedures.services.translating import Pair


class Row(NamedTuple):
    pair: Pair
    name: str
    document: TextDocument
    errors: list[str]


class TranslationForm(forms.Form):
    """A field for each passage. Its name has the source's digest, so a stale page cannot mistranslate."""

    def __init__(self, data: Any, pairs: Sequence[Pair]) -> None:
        super().__init__(data)
        self.pairs = {f"{each.passage.key}:{each.passage.digest}": each for each in pairs}
        for name in self.pairs:
            self.fields[name], self.fields[f"rich_{name}"] = forms.CharField(required=False), RichTextField()

    @property
    def rows(self) -> Iterator[Row]:
        for name, pair in self.pairs.items():
            errors = [*self[name].errors, *self[f"rich_{name}"].errors]
            yield Row(pair, name, self._typed(name) or self._stored(pair), list(map(str, errors)))

    def documents(self) -> dict[str, TextDocument]:
        """Return what was changed, or confirmed as still right."""
        return {
            pair.passage.key: typed
            for name, pair in self.pairs.items()
            if (typed := self._typed(name))
            and (to_stored(typed) != to_stored(self._stored(pair)) or f"still_{name}" in self.data)
        }

    def _typed(self, name: str) -> TextDocument | None:
        given = getattr(self, "cleaned_data", {})
        return given.get(f"rich_{name}") or (from_plain(given.get(name, "")) if name in self.data else None)

    def _stored(self, pair: Pair) -> TextDocument:
        return pair.latest.document if pair.latest else from_plain("")


class _Ids(forms.TypedMultipleChoiceField):
    def __init__(self) -> None:
        super().__init__(coerce=UUID, required=False)

    def valid_value(self, value: str) -> bool:
        return True


class PicturesForm(forms.Form):
    accepted = _Ids()
    shown = _Ids()
