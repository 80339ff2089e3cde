"""Turns what identity providers really send into the standard's form."""

import re
from collections.abc import Iterator
from typing import Any
from urllib.parse import quote

MANAGER = "urn:ietf:params:scim:schemas:extension:enterprise:2.0:User:manager.value"


def standard_filter(text: str) -> str:
    """Give its full name to the `manager` that Entra ID compares with an id."""
    return re.sub(
        r'(?i)("(?:\\.|[^"\\])*")|(?<![\w:.])manager(?= eq )', lambda found: found[1] or MANAGER, text
    )


def standard_body(body: Any) -> Any:
    """Rewrite a resource or a PATCH. Whatever has another shape is left for validation to refuse."""
    if isinstance(body, dict):
        for key, value in body.items():
            if key.lower() == "operations" and isinstance(value, list):
                return body | {key: [each for sent in value for each in _operations(sent)]}
    return _value("", body)


def _operations(sent: Any) -> Iterator[Any]:
    if not isinstance(sent, dict):
        yield sent
        return
    operation = {key.lower(): each for key, each in sent.items()}
    path, value = operation.get("path"), operation.get("value")
    if not path and isinstance(value, dict):
        # A key may be a path with a filter, which only an operation's own path can have.
        paths = {name: each for name, each in value.items() if "[" in name or each == ""}
        for name, each in paths.items():
            yield from _operations(operation | {"path": name, "value": each})
        if rest := {name: each for name, each in value.items() if name not in paths}:
            yield operation | {"value": _value("", rest)}
    elif value == "" and str(operation.get("op")).lower() != "remove":
        yield {"op": "remove", "path": path}
    else:
        yield operation if value is None else operation | {"value": _value(str(path), value)}


def _value(path: str, value: Any) -> Any:
    attribute = path.lower().rpartition(":")[2]
    if attribute == "manager":
        # Entra ID gives the manager's id alone, or a list of one.
        value = value[0] if value and isinstance(value, list) else value
        value = {"value": value} if isinstance(value, str) else value
        if isinstance(value, dict):
            # The schema demands a reference beside the id, which no provider sends.
            value = {"$ref": f"Users/{quote(str(value['value']))}"} | value if value.get("value") else None
    if isinstance(value, dict):
        # Providers send an attribute that has no value as empty text, which is no valid address.
        return {name: _value(name, each) for name, each in value.items() if each != ""}
    if not (isinstance(value, list) and all(isinstance(each, dict) for each in value)):
        return value
    if attribute == "members":
        # With `"$ref": null` or a `display` beside its id, a member that is to be removed would match nobody.
        return [{"value": each["value"]} if "value" in each else each for each in value]
    entries = [_value("", each) for each in value]
    for later in [each for each in entries if str(each.get("primary")).lower() == "true"][1:]:
        later["primary"] = False
    return entries
