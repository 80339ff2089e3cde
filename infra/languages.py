"""The language of the current reader, and messages in it."""

import json
from contextlib import suppress
from typing import Any

from django.conf import settings
from django.db import models
from django.utils import formats, translation
from django.utils.translation.trans_real import parse_accept_lang_header

from core import messages

# It begins a stored message, as it does each text of a JSON sequence (RFC 7464).
RECORD_SEPARATOR = "\x1e"


def active_language() -> str:
    return translation.get_language() or settings.LANGUAGE_CODE


def words(text: str) -> str:
    """Put a message into the active language. Any other text stays as it is."""
    if isinstance(text, messages.Message) and active_language() == settings.LANGUAGE_CODE:
        return str(text)
    return messages.in_words(text, translation, _number)


def accepted_language(header: str) -> str | None:
    """Return the first language of an `Accept-Language` header that Stepmark has."""
    offered = dict(settings.LANGUAGES)
    codes = (
        each
        for code, quality in parse_accept_lang_header(header)
        if quality
        for each in (code, code.partition("-")[0])
    )
    return next((each for each in codes if each in offered), None)


class MessageField(models.TextField):
    """A text that keeps a message's template and values."""

    def from_db_value(self, value: str | None, *_: Any) -> str | None:
        if value and value.startswith(RECORD_SEPARATOR):
            with suppress(ValueError):
                return messages.from_json(json.loads(value[1:]))
        return value

    def get_prep_value(self, value: Any) -> Any:
        if isinstance(value, messages.Message):
            return RECORD_SEPARATOR + json.dumps(messages.to_json(value), ensure_ascii=False)
        return super().get_prep_value(value)


def _number(value: float, spec: str) -> str:
    marks = {",": formats.get_format("THOUSAND_SEPARATOR"), ".": formats.get_format("DECIMAL_SEPARATOR")}
    return format(value, spec).translate(str.maketrans(marks))
