"""The parser for untrusted JSON, and the base class of every typed document."""

import hashlib
import json
import re
from collections.abc import Callable
from functools import wraps
from itertools import chain
from typing import Annotated, Any, Self, TypeVar, cast

import pydantic

from core import limits
from core.errors import Invalid, TooLarge
from core.messages import from_json, say, to_json

_Document = TypeVar("_Document", bound="Document")
_Value = TypeVar("_Value")

_UNSTORABLE = re.compile(r"\\u(?:0000|[dD][89a-fA-F])|[\ud800-\udfff]")
_set = object.__setattr__


Wording = Callable[[str], str]
"""Puts a message into one reader's language."""


def _shown(text: str, info: pydantic.SerializationInfo) -> str:
    return cast(Wording, info.context)(text) if info.context else text


def _stored(text: str, info: pydantic.SerializationInfo) -> Any:
    return cast(Wording, info.context)(text) if info.context else to_json(text)


_AS_STRING = pydantic.WithJsonSchema({"type": "string"})
Words = Annotated[str, pydantic.PlainValidator(from_json), pydantic.PlainSerializer(_shown), _AS_STRING]
"""A field that keeps a message, and is always sent as a string: in English, unless a wording is given."""
StoredWords = Annotated[
    str, pydantic.PlainValidator(from_json), pydantic.PlainSerializer(_stored), _AS_STRING
]
"""A field that is stored as a message, and sent as a string when a wording is given."""


class Document(pydantic.BaseModel):
    """An immutable JSON model. It ignores unknown fields, so a newer client can talk to an older server."""

    # For `memoized`. A slot is not copied, compared or serialised.
    __slots__ = ("_memo",)

    model_config = pydantic.ConfigDict(
        frozen=True,
        allow_inf_nan=False,
        use_attribute_docstrings=True,
        serialize_by_alias=True,
        validate_by_name=True,
    )

    @classmethod
    def read(cls, data: object) -> Self:
        try:
            return cls.model_validate(data)
        except pydantic.ValidationError as error:
            raise Invalid.from_pydantic(error) from None

    def as_json(self, wording: Wording | None = None) -> dict[str, Any]:
        return self.model_dump(mode="json", exclude_none=True, context=wording)

    def as_text(self, wording: Wording | None = None) -> str:
        return self.model_dump_json(exclude_none=True, context=wording)

    def replace(self, **changes: Any) -> Self:
        """Return a copy with these changes, which are not validated."""
        # The engine makes dozens of copies for each message, and `model_copy` takes five times as long.
        new = object.__new__(type(self))
        _set(new, "__dict__", self.__dict__ | changes)
        _set(new, "__pydantic_fields_set__", {*self.__pydantic_fields_set__, *changes})
        _set(new, "__pydantic_extra__", self.__pydantic_extra__)
        _set(new, "__pydantic_private__", None)
        return new


def memoized(compute: Callable[[_Document], _Value]) -> Callable[[_Document], _Value]:
    """Decorate a function of one document, to keep its result for as long as that document lives."""

    @wraps(compute)
    def cached(document: _Document) -> _Value:
        try:
            memo = object.__getattribute__(document, "_memo")
        except AttributeError:
            _set(document, "_memo", memo := {})
        if compute not in memo:
            memo[compute] = compute(document)
        return cast(_Value, memo[compute])

    return cached


def read_json(source: str | bytes, *, field: str = "body", most_values: int = limits.JSON_VALUES) -> Any:
    """Parse JSON in any Unicode encoding, with or without a BOM, into values that any database can store."""
    if len(source) > most_values and _count_values(source) > most_values:
        raise TooLarge(say("The JSON has more than {most:,} values.", most=most_values), field=field)
    try:
        data = json.loads(source.removeprefix("\ufeff") if isinstance(source, str) else source)
        _require_shallow(data)
        return data if isinstance(source, str) and not _UNSTORABLE.search(source) else _storable(data)
    except RecursionError:
        raise Invalid(
            say("The JSON is nested deeper than {most} levels.", most=limits.JSON_DEPTH), field=field
        ) from None
    except ValueError as error:
        raise Invalid(say("This is not valid JSON. {error}.", error=error), field=field) from None


def fingerprint_of(content: object) -> str:
    return hashlib.sha256(json.dumps(content, sort_keys=True, default=str).encode()).hexdigest()[:32]


def storable_text(text: str) -> str:
    """Remove NULs, which PostgreSQL refuses, and replace lone surrogates, which UTF-8 cannot encode."""
    if not text.isascii():
        text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return text.replace("\0", "")


def _count_values(source: str | bytes) -> int:
    """Return an upper bound on the number of values, without the memory that parsing would take."""
    return sum(map(source.count, ",[{")) if isinstance(source, str) else sum(map(source.count, b",[{"))


def _require_shallow(data: Any) -> None:
    level = [data]
    for _ in range(limits.JSON_DEPTH + 1):
        inner = (
            each.values() if type(each) is dict else each for each in level if type(each) in (dict, list)
        )
        if not (level := list(chain.from_iterable(inner))):
            return
    raise RecursionError


def _storable(value: Any) -> Any:
    if isinstance(value, str):
        return storable_text(value)
    if isinstance(value, list):
        return list(map(_storable, value))
    if isinstance(value, dict):
        return {storable_text(key): _storable(item) for key, item in value.items()}
    return value
