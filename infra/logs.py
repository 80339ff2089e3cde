"""Log formatters for text and JSON. Both hide secrets, even in a library's message or traceback."""

import json
import logging
import os
import re
from datetime import UTC, datetime
from functools import cache

from django.conf import settings

HIDDEN = "[hidden]"
MIN_SECRET_LENGTH = 8
_SECRETS = re.compile(
    r"""
      (?<=stepmark_)[\w-]{40,}
    | (?<=Bearer\ )[\w.~+/=-]+
    | (?:(?<=/welcome/)|(?<=/shared/))[^/\s]+        # links that grant access
    | (?<=://)[^/\s@]*:[^/\s]+(?=@)                  # a login in an address
    """,
    re.VERBOSE,
)


class Text(logging.Formatter):
    def __init__(self) -> None:
        super().__init__("{asctime} {levelname} {name}: {message}", style="{")

    def format(self, record: logging.LogRecord) -> str:
        return hide_secrets(super().format(record))


class Json(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        entry = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "logger": record.name,
            "message": hide_secrets(record.getMessage()),
        }
        if record.exc_info:
            entry["traceback"] = hide_secrets(self.formatException(record.exc_info))
        return json.dumps(entry)


def hide_secrets(text: str) -> str:
    for secret in _configured_secrets():
        text = text.replace(secret, HIDDEN)
    return _SECRETS.sub(HIDDEN, text)


@cache
def _configured_secrets() -> list[str]:
    ours = re.compile(r"(STEPMARK|OPENAI|AWS)_.*(KEY|SECRET|TOKEN)")
    values = [settings.SECRET_KEY, *(value for name, value in os.environ.items() if ours.match(name))]
    return [each for each in values if len(each) >= MIN_SECRET_LENGTH]
