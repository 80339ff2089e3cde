"""The inputs of a run as a program gives them, in JSON, and their schema."""

import base64
import binascii
from collections.abc import Mapping, Sequence
from decimal import Decimal
from typing import NamedTuple

from core import limits
from core.documents import storable_text
from core.errors import Invalid, TooLarge
from core.messages import say, say_count
from core.screen.bindings import Slot
from core.screen.typed_values import NO, YES
from guidance.runs.services.inputs import parse_inputs, required_keys, slots_of, with_current_keys
from procedures.models import Step

_FILE = {
    "type": "object",
    "properties": {"name": {"type": "string"}, "content": {"type": "string", "contentEncoding": "base64"}},
    "required": ["name", "content"],
}
_SCHEMAS: dict[str | None, dict[str, object]] = {
    "number": {"type": "number"},
    "date": {"type": "string", "format": "date"},
    "yes_no": {"type": "boolean"},
    "list": {"type": "array", "items": {"type": "string"}, "uniqueItems": True},
}


class Arguments(NamedTuple):
    texts: dict[str, str]
    files: dict[str, tuple[str, bytes]]


def read_arguments(steps: Sequence[Step], given: Mapping[str, object]) -> Arguments:
    """Check every input. Nobody is there to supply one later, so those that the run needs must be given."""
    slots, found = slots_of(steps), Arguments({}, {})
    for key, value in with_current_keys(steps, given).items():
        slot = slots.get(key) or Slot(key="", label="")
        if slot.kind == "secret":
            raise Invalid(
                say("A secret comes from the site’s saved login, and never with a call."),
                field=f"inputs.{key}",
            )
        if slot.kind != "file":
            found.texts[key] = _as_text(key, value, is_a_list=slot.type == "list")
        elif value:
            found.files[key] = _as_file(key, value)
    known = {each.key for each in parse_inputs(steps, found.texts)} | found.files.keys()
    for key in (each for each in slots if each in required_keys(steps) - known):
        if slots[key].kind in ("text", "file"):
            raise Invalid(say("“{name}” is needed.", name=slots[key].label), field=f"inputs.{key}")
    return found


def schema_of(steps: Sequence[Step]) -> dict[str, object]:
    slots = {key: each for key, each in slots_of(steps).items() if each.kind in ("text", "file")}
    return {
        "type": "object",
        "properties": {key: _schema_of(each) for key, each in slots.items()},
        "required": [key for key in slots if key in required_keys(steps)],
        "additionalProperties": False,
    }


def _schema_of(slot: Slot) -> dict[str, object]:
    own: Mapping[str, object] = _FILE if slot.kind == "file" else _SCHEMAS.get(slot.type, {"type": "string"})
    choices = {"enum" if slot.type == "choice" else "examples": slot.choices} if slot.choices else {}
    default = f" By default “{slot.default}”." if slot.default else ""
    return {**own, **choices, "description": f"{slot.label}.{default}"}


def _as_text(key: str, value: object, *, is_a_list: bool = False) -> str:
    match value:
        case None:
            return ""
        case bool():
            return YES if value else NO
        case int() | float():
            return format(Decimal(str(value)).normalize(), "f") if isinstance(value, float) else str(value)
        case str() if len(value) <= limits.VALUE_CHARS:
            return storable_text(value)
        case str():
            raise Invalid(
                say_count(
                    "It is longer than {count:,} character.",
                    "It is longer than {count:,} characters.",
                    limits.VALUE_CHARS,
                ),
                field=f"inputs.{key}",
            )
        case list() if is_a_list:
            items = [_as_text(key, each).strip() for each in value]
            if any(len(each.splitlines()) > 1 for each in items):
                raise Invalid(say("An item has one line."), field=f"inputs.{key}")
            return "\n".join(items)
    raise Invalid(
        say("Give a single value. A list goes to an input of the kind list."), field=f"inputs.{key}"
    )


def _as_file(key: str, value: object) -> tuple[str, bytes]:
    match value:
        case {"name": str(name), "content": str(text)}:
            try:
                content = base64.b64decode("".join(text.split()), validate=True)
            except (binascii.Error, ValueError):
                raise Invalid(say("The file’s content is not Base64."), field=f"inputs.{key}") from None
            if len(content) > limits.RUN_FILE_BYTES:
                raise TooLarge(
                    say("A file has at most {size} MB.", size=limits.RUN_FILE_BYTES // limits.MB),
                    field=f"inputs.{key}",
                )
            return name, content
    raise Invalid(
        say("Give a file as {shape}, with its content in Base64.", shape="{name, content}"),
        field=f"inputs.{key}",
    )
