"""Turns what identity providers really send into the standard's form."""

from typing import Any


def standard_form(body: Any) -> Any:
    """Rewrite the operations of a PATCH. Whatever has another shape is left for validation to refuse."""
    if not isinstance(body, dict):
        return body
    return {
        key: list(map(_operation, value))
        if key.lower() == "operations" and isinstance(value, list)
        else value
        for key, value in body.items()
    }


def _operation(sent: Any) -> Any:
    if not isinstance(sent, dict):
        return sent
    operation = {key.lower(): each for key, each in sent.items()}
    path, value = operation.get("path"), operation.get("value")
    if isinstance(path, str) and value is not None:
        operation["value"] = _value(path, value)
    elif isinstance(value, dict):
        operation["value"] = {name: _value(name, each) for name, each in value.items()}
    return operation


def _value(path: str, value: Any) -> Any:
    attribute = path.lower().rpartition(":")[2]
    if attribute == "members" and isinstance(value, list):
        # With `"$ref": null` or a `display` beside its id, a member that is to be removed would match nobody.
        return [
            {"value": each["value"]} if isinstance(each, dict) and "value" in each else each for each in value
        ]
    if attribute == "manager":
        # Entra ID gives the manager's id alone, or a list of one.
        first = value[0] if value and isinstance(value, list) else value
        return {"value": first} if isinstance(first, str) else first
    return value
