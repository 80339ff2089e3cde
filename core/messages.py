"""Sentences that Stepmark writes, kept as a template with its values and put into words for each reader."""

import re
from collections.abc import Callable, Iterable, Mapping
from functools import reduce
from typing import Annotated, Any, Protocol, Self

from pydantic import PlainSerializer, PlainValidator, WithJsonSchema

Value = str | int | float
# A name in braces, with a format if need be: `{rows:,}` or `{noun:lower}`.
_PLACEHOLDER = re.compile(r"\{(\w+)(?::(lower|,?(?:\.\df)?))?\}")


class Catalog(Protocol):
    """What `django.utils.translation` and the standard library's `gettext` both offer."""

    def gettext(self, message: str, /) -> str: ...
    def ngettext(self, singular: str, plural: str, count: int, /) -> str: ...


class Message(str):
    """A sentence in English that can also be put into other languages, by `in_words`.

    Joining or slicing it gives a plain string, which stays English. Make it a value of another message.
    """

    template: str
    plural: str | None
    values: Mapping[str, Value]

    def __new__(cls, template: str, plural: str | None, values: Mapping[str, Value]) -> Self:
        english = plural if plural and values["count"] != 1 else template
        message = super().__new__(cls, _fill(english, values, format))
        message.template, message.plural, message.values = template, plural, values
        return message

    def __reduce__(self) -> tuple[Any, ...]:
        return Message, (self.template, self.plural, self.values)


def say(template: str, /, **values: object) -> Message:
    """Return a message. The template has to be a literal, since `make messages` collects it."""
    return Message(template, None, _plain(values))


def say_count(singular: str, plural: str, count: int, /, **values: object) -> Message:
    """Return a message whose form depends on `{count}`."""
    return Message(singular, plural, _plain(values) | {"count": count})


def sentences(*texts: str | None) -> str:
    """Join the sentences that are not empty."""
    # Translators: Two whole sentences, one after the other.
    return _joined(texts, lambda first, second: say("{first} {second}", first=first, second=second))


def series(items: Iterable[str]) -> str:
    """Join items with commas."""
    return _joined(items, lambda first, second: say("{first}, {second}", first=first, second=second))


def all_of(items: Iterable[str]) -> str:
    *others, last = [*items] or [""]
    return say("{others} and {last}", others=series(others), last=last) if others else last


def any_of(items: Iterable[str]) -> str:
    *others, last = [*items] or [""]
    return say("{others} or {last}", others=series(others), last=last) if others else last


def in_words(text: str, catalog: Catalog, number: Callable[[Any, str], str] = format) -> str:
    """Put a message into the catalog's language. Any other text, such as a person's own, stays as it is."""
    if not isinstance(text, Message):
        return text
    values = {
        name: in_words(each, catalog, number) if isinstance(each, str) else each
        for name, each in text.values.items()
    }
    if text.plural:
        return _fill(catalog.ngettext(text.template, text.plural, int(values["count"])), values, number)
    return _fill(catalog.gettext(text.template), values, number)


def with_values_changed(text: str, change: Callable[[str], str]) -> str:
    """Apply `change` to a plain text, or to each plain text within a message."""
    if not isinstance(text, Message):
        return change(text)
    values = {
        name: with_values_changed(each, change) if isinstance(each, str) else each
        for name, each in text.values.items()
    }
    return Message(text.template, text.plural, values)


def has_value(text: Value, name: str) -> bool:
    return isinstance(text, Message) and any(
        key == name or has_value(each, name) for key, each in text.values.items()
    )


def with_value(text: str, name: str, value: str) -> str:
    """Replace the plain values of this name, wherever they are in a message."""
    if not isinstance(text, Message):
        return text
    values = {
        key: with_value(each, name, value) if isinstance(each, Message) else value if key == name else each
        for key, each in text.values.items()
    }
    return Message(text.template, text.plural, values)


def to_json(value: Value) -> Any:
    if not isinstance(value, Message):
        return value
    values = {name: to_json(each) for name, each in value.values.items()}
    parts = {"message": value.template, "plural": value.plural, "values": values}
    return {name: part for name, part in parts.items() if part}


def from_json(data: object) -> str:
    """Read what `to_json` gave for a text. Raises ValueError for anything else."""
    match data:
        case str():
            return data
        case {"message": str(template), **rest} if isinstance(values := rest.get("values", {}), dict):
            read = {
                name: each if type(each) in (int, float) else from_json(each) for name, each in values.items()
            }
            plural = rest.get("plural")
            if plural is None or (isinstance(plural, str) and isinstance(read.get("count"), int)):
                return Message(template, plural, read)
    raise ValueError("It is neither a text nor a message.")


Text = Annotated[
    str,
    PlainValidator(from_json),
    PlainSerializer(to_json),
    WithJsonSchema({"anyOf": [{"type": "string"}, {"type": "object"}]}),
]
"""The type of a stored document's field that may hold a message."""


def _plain(values: Mapping[str, object]) -> dict[str, Value]:
    return {name: each if type(each) in (Message, int, float) else str(each) for name, each in values.items()}  # type: ignore[misc]


def _joined(texts: Iterable[str | None], join: Callable[[str, str], str]) -> str:
    """Join texts by halves, so that a long list gives a shallow message."""
    parts = list(filter(None, texts))
    if len(parts) < 3:
        return reduce(join, parts) if parts else ""
    middle = len(parts) // 2
    return join(_joined(parts[:middle], join), _joined(parts[middle:], join))


def _fill(template: str, values: Mapping[str, Value], number: Callable[[Any, str], str]) -> str:
    def filled(found: re.Match[str]) -> str:
        value = values.get(found[1], found[0])
        if found[2] == "lower":
            return str(value).lower()
        return value if isinstance(value, str) else number(value, found[2] or "")

    return _PLACEHOLDER.sub(filled, template) if values else template
