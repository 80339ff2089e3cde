"""Recognises the phrases that Stepmark's exports add to a guide, in each language that has a catalog."""

import re
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from django.conf import settings
from django.utils import translation
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

# Every plural form of a language occurs among these counts.
_COUNTS = range(1, 200)


class Phrases(NamedTuple):
    bylines: list[tuple[re.Pattern[str], int]]
    """Each with a count, for a plural form that has a word in the place of the number."""
    labels: dict[str, re.Pattern[str]]
    example: re.Pattern[str]
    optional: re.Pattern[str]
    alt_text: re.Pattern[str]


_given: list[Phrases] = []


def read_phrases() -> list[Phrases]:
    return [_phrases_in(code) for code, _name in settings.LANGUAGES]


def use_phrases(phrases: Sequence[Phrases]) -> None:
    """Take the server's phrases in an isolated process, where Django cannot read its catalogs."""
    _given[:] = phrases


def count_in_byline(text: str) -> int | None:
    """Return the number of steps that a text states, if it is a byline."""
    if " · " not in text:
        return None
    for byline, count in (each for phrases in _in_each_language() for each in phrases.bylines):
        if found := byline.fullmatch(text):
            return int(found.groupdict().get("count", count))
    return None


def find_label(text: str) -> tuple[str, int] | None:
    """Return the kind of step that a text's label names, and the label's length."""
    labels = (each for phrases in _in_each_language() for each in phrases.labels.items())
    return next(((kind, found.end()) for kind, label in labels if (found := label.match(text))), None)


def example_in(text: str) -> str:
    matches = (each.example.fullmatch(text) for each in _in_each_language())
    return next((each.groupdict().get("example", "") for each in matches if each), "")


def says_optional(text: str) -> bool:
    return any(each.optional.fullmatch(text) for each in _in_each_language())


def is_default_alt_text(text: str) -> bool:
    return any(each.alt_text.fullmatch(text) for each in _in_each_language())


def _in_each_language() -> list[Phrases]:
    return _given or read_phrases()


@cache
def _phrases_in(language: str) -> Phrases:
    with translation.override(language):
        forms = {ngettext("{count} step", "{count} steps", count): count for count in reversed(_COUNTS)}
        published = _pattern(_("version {number} of {date}"), number=r"\d+", date=r".{0,40}\d.{0,20}")
        edition = f"(?:{_pattern(_('draft'))}|{published})"
        labels = {"note": _("Note:"), "tip": _("Tip:"), "warning": _("Warning:")}
        counts = {_pattern(form, count=r"\d{1,6}"): count for form, count in forms.items()}
        return Phrases(
            [(re.compile(f"(?:.* · )?{each} · {edition}"), count) for each, count in counts.items()],
            {kind: re.compile(rf"{_pattern(each)}(?:\s+|$)") for kind, each in labels.items()},
            re.compile(_pattern(_("For example: {example}"), example="(?s:.+)")),
            re.compile(_pattern(_("Optional."))),
            re.compile(_pattern(_("Step {number}"), number=r"\d+")),
        )


def _pattern(template: str, **values: str) -> str:
    """Return a regular expression for a template. Any space matches, since exports change no-break ones."""
    pattern = r"\s".join(map(re.escape, template.split()))
    for name, value in values.items():
        placeholder = re.escape(f"{{{name}}}")
        pattern = pattern.replace(placeholder, f"(?P<{name}>{value})", 1).replace(placeholder, value)
    return pattern
