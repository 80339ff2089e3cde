"""Reads the catalogs in locale/, and says what is wrong with a translation."""

import re

from babel.messages.pofile import read_po

from tests.support.processes import ROOT

CATALOGS = sorted((ROOT / "locale").glob("*/LC_MESSAGES/*.po"))
# A value, a tag, an entity, or a character that would end an attribute or a tag
KEPT = re.compile(r'\{\w+(?::[^}]*)?\}|%\(\w+\)[sd]|%%?|</?\w[^>]*>|&\w+;|["<>]')
COUNTS = re.compile(r"\{count\b|%\(count\w*\)")


def messages_in(path):
    with path.open("rb") as file:
        return [each for each in read_po(file) if each.id]


def forms(text):
    return [text] if isinstance(text, str) else list(text)


def kept_in(text):
    return set(KEPT.findall(text.replace(":lower}", "}")))


def fault_of(sources, translations):
    for at, text in enumerate(translations):
        is_for_one = at == 0 and len(translations) > 1
        own, wanted = kept_in(text), kept_in(sources[0 if is_for_one else -1])
        if not text.strip():
            return "is missing"
        if added := own - {each for source in sources for each in kept_in(source)}:
            return f"adds {sorted(added)}"
        if dropped := {each for each in wanted - own if not (is_for_one and COUNTS.match(each))}:
            return f"drops {sorted(dropped)}"
    return None
