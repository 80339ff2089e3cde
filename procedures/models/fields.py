"""A JSON column whose texts may be messages."""

from typing import Any

from django.db import models

from core.messages import from_json, to_json


class MessageJSONField(models.JSONField):
    """JSON that keeps the template and values of each message in it. The key `message` is reserved."""

    def from_db_value(self, value: Any, expression: Any, connection: Any) -> Any:
        return _read(super().from_db_value(value, expression, connection))

    def get_prep_value(self, value: Any) -> Any:
        return super().get_prep_value(_write(value))


def _read(data: Any) -> Any:
    if isinstance(data, dict):
        return from_json(data) if "message" in data else {key: _read(each) for key, each in data.items()}
    return list(map(_read, data)) if isinstance(data, list) else data


def _write(data: Any) -> Any:
    if isinstance(data, dict):
        return {key: _write(each) for key, each in data.items()}
    return list(map(_write, data)) if isinstance(data, list) else to_json(data)
