"""The language that the client speaks: the one that the server names for the person, or else the system's."""

import os
from functools import cache
from gettext import NullTranslations, translation
from pathlib import Path

from core.messages import in_words

_ROOT = Path(__file__).parent.parent
_PACKAGED = _ROOT / "config" / "assets" / "locale"
LOCALE_DIR = _PACKAGED if _PACKAGED.is_dir() else _ROOT / "locale"

_chosen: str | None = None


def system_language() -> str:
    """Return the system's language as a tag such as `pt-br`."""
    settings = filter(None, map(os.environ.get, ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG")))
    name = next(settings, "C").split(":")[0].split(".")[0].split("@")[0]
    return "en" if name in ("", "C", "POSIX") else name.lower().replace("_", "-")


def language_header() -> dict[str, str]:
    """Return the header that names the system's language. Without it, the server answers in English."""
    return {"Accept-Language": f"{system_language()},en;q=0.1"}


def set_language(language: str | None) -> None:
    global _chosen
    _chosen = language


def current_language() -> str:
    return _chosen or system_language()


def gettext(text: str) -> str:
    return _catalog(current_language()).gettext(text)


def ngettext(singular: str, plural: str, count: int) -> str:
    return _catalog(current_language()).ngettext(singular, plural, count)


def pgettext(context: str, text: str) -> str:
    return _catalog(current_language()).pgettext(context, text)


def words(text: str) -> str:
    """Put a message into the client's language. Any other text stays as it is."""
    return in_words(text, _catalog(current_language()))


@cache
def _catalog(language: str) -> NullTranslations:
    base, _, variant = language.partition("-")
    names = [f"{base}_{variant.upper()}", f"{base}_{variant.title()}", base] if variant else [base]
    return translation("django", LOCALE_DIR, names, fallback=True)
