"""Reference paths, such as `inputs.rows[0].sku`. They read only from mappings and lists."""

import json
import re
from collections.abc import Mapping
from typing import Annotated

from pydantic import AfterValidator

from core.messages import say

Path = tuple[str | int, ...]

PATH_CHARS = 300
_SIMPLE = (str, int, float)
_PART = re.compile(r"\.([^.\[\]]+)|\[([0-9]{1,9})\]")


def parse(path: str) -> Path:
    """Split a path, or raise ValueError. Names may be in any script, and start with a digit after a dot."""
    found = list(_PART.finditer(f".{path}")) if len(path) <= PATH_CHARS else []
    names = [each[1] for each in found if each[1]]
    is_whole = sum(len(each[0]) for each in found) == len(path) + 1
    if not (is_whole and names[0].isidentifier() and all(f"_{name}".isidentifier() for name in names)):
        raise ValueError(
            say(
                "“{path}” is not a path. Use only names, dots and indexes, as in inputs.rows[0].sku.",
                path=path[:80],
            )
        )
    return tuple(each[1] or int(each[2]) for each in found)


def _validate_path(path: str) -> str:
    parse(path)
    return path


PathText = Annotated[str, AfterValidator(_validate_path)]


def follow(path: Path, data: object) -> object:
    """Return the value at a path, or None."""
    for part in path:
        if isinstance(part, str):
            data = data.get(part) if isinstance(data, dict | Mapping) else None
        else:
            data = data[part] if isinstance(data, list | tuple) and part < len(data) else None
    return data


def format_value(value: object) -> str:
    """Format text as it is, a list of simple values with commas, and anything else as JSON."""
    if isinstance(value, str):
        return value
    if type(value) is int:
        return str(value)
    if value and isinstance(value, list | tuple) and all(isinstance(each, _SIMPLE) for each in value):
        return ", ".join(map(format_value, value))
    return json.dumps(value, ensure_ascii=False)
