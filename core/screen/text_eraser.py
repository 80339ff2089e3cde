"""Erasing phrases from stored documents, however they were spelt or shortened there."""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import accumulate
from typing import Any

from core.language.phrase_search import Matcher
from core.messages import Message, from_json, to_json, with_values_changed
from core.screen.bindings import PLACEHOLDER
from core.screen.elements import MASK

# The keys that may hold a page's text. The others hold a document's structure, which must stay readable.
TEXT_KEYS = frozenset({
    "name", "text", "nearby", "row", "dialog", "value", "option", "title", "url", "first_url", "path",
    "frame_path", "features", "href", "alt", "placeholder", "selector", "id_xpath", "message", "label",
    "reason", "hint", "unmet", "errors", "changes", "words", "prefix", "suffix", "choices", "instruction",
    "hints", "default", "options", "problem", "goal", "thought", "evidence", "doubt", "details", "summary",
    "remark", "question", "description", "cells", "header", "notes", "import_notes", "inputs", "pages",
    "remedy", "example", "plan", "effect", "heading", "on_answer", "phrases", "answer", "remarks",
    "last_writes", "sought", "alt_text", "rows", "renamed", "covered", "last_url", "reasons", "problems",
    "sentence",
})  # fmt: skip
# Keys whose value names an input, variable or output, and keys of mappings that are indexed by such names.
NAME_KEYS = frozenset(
    {"key", "prompt", "record", "input", "former_keys", "item", "items", "optional_input", "left_empty"}
)
MAPPING_KEYS = frozenset({"vars", "inputs"})
_MESSAGE_KEYS = frozenset({"message", "plural", "values"})
# A reference to a name that the team chose. Paths under run, user, procedure and steps are built in.
_OWN_PATH = re.compile(r"((?:inputs|vars)\.)?(?!(?:run|user|procedure|steps)\.)([\w.]+)")
# Stands in for a node that is not text. No phrase has this letter, so none matches across such a node.
OTHER_NODE = " \u02ad "


class Eraser:
    def __init__(
        self,
        phrases: Iterable[str],
        *,
        should_erase: Callable[[str], bool] = lambda word: False,
        spared: Iterable[str] = (),
        new_name: str | None = None,
    ) -> None:
        """`should_erase` decides about each doubtful match. `spared` sentences stay as they are.

        `new_name` replaces a phrase in keys and references, which is safe only if all of them are rewritten.
        """
        self.matcher = Matcher(phrases)
        self._is_meant, self._spared, self._new_name = should_erase, list(spared), new_name

    def text(self, text: str, mask: str = MASK) -> str:
        if isinstance(text, Message):
            return with_values_changed(text, lambda each: self.text(each, mask))
        spans = [span for span, word in self.matcher.matches(text) if word is None or self._is_meant(word)]
        if not spans:
            return text
        kept = [found.span() for each in self._spared for found in re.finditer(re.escape(each), text)]
        placeholders = [found.span() for found in PLACEHOLDER.finditer(text)]
        for start, end in reversed(spans):
            is_a_name = any(left < start and end < right for left, right in placeholders)
            if not any(left <= start and end <= right for left, right in kept):
                replacement = (self._new_name or text[start:end]) if is_a_name else mask
                text = text[:start] + replacement + text[end:]
        return text

    def pieces(self, pieces: Sequence[str], glue: str) -> list[str]:
        """Erase phrases that span several pieces, such as a name that is half in bold or on two lines."""
        starts = list(accumulate((len(each) + len(glue) for each in pieces), initial=0))
        erased = list(pieces)
        for (start, end), word in reversed(list(self.matcher.matches(glue.join(pieces)))):
            first, last = bisect_right(starts, start) - 1, bisect_right(starts, end - 1) - 1
            if first < last and (word is None or self._is_meant(word)):
                for at in range(first, last + 1):
                    own = erased[at]
                    erased[at] = own[: max(start - starts[at], 0)] + MASK + own[end - starts[at] :]
        return erased

    def document(self, data: Any, key: str = "") -> Any:
        """Return JSON data with the phrases erased. `key` is the key that the data is stored under."""
        if isinstance(data, str):
            return self.text(data) if key in TEXT_KEYS else self._name(data) if key in NAME_KEYS else data
        if message := stored_message(data, key):
            return to_json(self.text(message))
        if key == "marks" and isinstance(data, list):
            # A link with a masked address would not be valid.
            return [each for each in data if self.document(each) == each]
        if isinstance(data, list):
            texts, glue = _pieces_in(data)
            if texts:
                pairs = zip(data, texts, self.pieces(texts, glue), strict=True)
                data = [item if new == old else item | {"text": new} for item, old, new in pairs]
            return [self.document(item, key) for item in data]
        if not isinstance(data, dict):
            return data
        if key == "labels":
            return {language: self.text(label) for language, label in data.items()}
        if key in MAPPING_KEYS:
            return {
                self._name(name): self.document(item, "vars" if isinstance(item, dict) else "text")
                for name, item in data.items()
            }
        if data.get("type") == "reference":
            return data | {"path": self._name(path)} if isinstance(path := data.get("path"), str) else data
        erased = {name: self.field(data, name) for name in data if name != "attrs"}
        if "attrs" in data:
            erased["attrs"] = {
                name: item if name == "type" or not isinstance(item, str) else self.text(item)
                for name, item in data["attrs"].items()
            }
        # Erased words become a wildcard, so that the condition still holds.
        for name in ("pattern", "redirect"):
            if isinstance(data.get(name), str):
                erased[name] = self.text(data[name], "*")
        if isinstance(equals := data.get("equals"), str) and self.text(equals) != equals:
            del erased["equals"]
        return erased

    def field(self, row: Mapping[str, Any], name: str) -> Any:
        """Erase from one field. A `rich_` field is spared with the plain sentence that stands beside it."""
        is_spared = name.startswith("rich_") and row.get(name.removeprefix("rich_")) in self._spared
        return row[name] if is_spared else self.document(row[name], name)

    def _name(self, name: str) -> str:
        """Replace the phrase in a slot's name. Names are in lower case, unlike keys such as Enter."""
        found = _OWN_PATH.fullmatch(name) if self._new_name and name == name.lower() else None
        return (found[1] or "") + self.text(found[2], self._new_name or "") if found else name


def stored_message(data: object, key: str) -> str | None:
    """Return the message that JSON data is. Under another key, such as `shape`, data may only look so."""
    is_shaped = isinstance(data, dict) and "message" in data and data.keys() <= _MESSAGE_KEYS
    if is_shaped and key in TEXT_KEYS and key not in MAPPING_KEYS:
        with suppress(ValueError):
            return from_json(data)
    return None


def strings_in(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, list | dict):
        for each in value.values() if isinstance(value, dict) else value:
            yield from strings_in(each)
        texts, glue = _pieces_in(value) if isinstance(value, list) else ([], "")
        if texts:
            yield glue.join(texts)


def _pieces_in(items: list[Any]) -> tuple[list[str], str]:
    """Return the texts of a paragraph's runs or of OCR's lines, and the separator that joins them."""
    if len(items) < 2 or not all(isinstance(each, dict) for each in items):
        return [], ""
    if all(each.keys() == {"text", "rect_px"} for each in items):
        return [each["text"] for each in items], " "
    if any(each.get("type") == "text" for each in items):
        return [each.get("text", "") if each.get("type") == "text" else OTHER_NODE for each in items], ""
    return [], ""
