"""JSON from outside: the one reader, and the base of every typed document."""

import json
from typing import Any, Self

import pydantic

from core import limits
from core.errors import Invalid


class Document(pydantic.BaseModel):
    """Unknown fields are ignored, so that a newer client can talk to an older server."""

    model_config = pydantic.ConfigDict(frozen=True, allow_inf_nan=False, use_attribute_docstrings=True)

    @classmethod
    def read(cls, data: object) -> Self:
        try:
            return cls.model_validate(data)
        except pydantic.ValidationError as error:
            raise Invalid.from_pydantic(error) from None

    def as_json(self) -> dict[str, Any]:
        return self.model_dump(mode="json", exclude_none=True)

    def but(self, **changes: Any) -> Self:
        return self.model_copy(update=changes)


def read_json(source: str | bytes, *, field: str = "body") -> Any:
    """Parse JSON in any Unicode encoding, with or without a BOM, into values that any database can store."""
    try:
        return _storable(json.loads(source.removeprefix("\ufeff") if isinstance(source, str) else source))
    except RecursionError:
        raise Invalid(f"The JSON is nested deeper than {limits.JSON_DEPTH} levels.", field=field) from None
    except ValueError as error:
        raise Invalid(f"This is not valid JSON. {error}.", field=field) from None


def storable_text(text: str) -> str:
    """Pages do hold NULs and halves of emoji. PostgreSQL refuses the first, and UTF-8 the second."""
    if not text.isascii():
        text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return text.replace("\0", "")


def _storable(value: Any, depth: int = 0) -> Any:
    if depth > limits.JSON_DEPTH:
        raise RecursionError
    if isinstance(value, str):
        return storable_text(value)
    if isinstance(value, list):
        return [_storable(item, depth + 1) for item in value]
    if isinstance(value, dict):
        return {storable_text(key): _storable(item, depth + 1) for key, item in value.items()}
    return value
