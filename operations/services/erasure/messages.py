"""Erases from messages. Only their values can be a person's words, and their templates must stay whole."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from core.messages import Message, from_json, to_json
from core.screen.elements import MASK
from core.screen.text_eraser import Eraser, strings_in


class MessageEraser(Eraser):
    def text(self, text: str, mask: str = MASK) -> str:
        # A value alone does not show that its sentence is spared.
        is_spared = self._spared and super().text(str(text), mask) == text
        return text if is_spared else super().text(text, mask)

    def document(self, data: Any, key: str = "") -> Any:
        if (message := _as_message(data)) is not None:
            return to_json(self.text(message))
        return super().document(data, key)


def erasable_strings(data: Any) -> Iterator[str]:
    """Yield the strings in fields' values or JSON data, without the templates of messages."""
    return strings_in(_without_templates(data))


def _without_templates(data: Any) -> Any:
    if (message := _as_message(data)) is not None:
        data = list(message.values.values())
    if isinstance(data, dict):
        return {name: _without_templates(each) for name, each in data.items()}
    return list(map(_without_templates, data)) if isinstance(data, list) else data


def _as_message(data: Any) -> Message | None:
    """Return the message that data is. JSON with `message` and no `values` may be a page's own text."""
    if isinstance(data, dict) and data.keys() - {"plural"} == {"message", "values"}:
        with suppress(ValueError):
            data = from_json(data)
    return data if isinstance(data, Message) else None
