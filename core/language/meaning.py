"""Whether two labels name the same thing.

Spelling cannot tell: "Log in" is closer to "Log out" than to "Sign in".
"""

import re
from enum import IntEnum
from functools import lru_cache
from itertools import product
from typing import NamedTuple

from core.language.vocabulary import (
    ACTIONS,
    NEGATING_PREFIXES,
    OPPOSITES,
    SIMILAR,
    WRITE_ACTIONS,
    terms_of,
    words_of,
)

# Longer text is a paragraph and not a label, so it is cut off.
LABEL_CHARS = 120
_VIEW_ACTIONS = frozenset({"=show", "=open", "=search", "=expand"})
_DIRECTIONS = frozenset({"=above", "=below", "=up", "=down", "=before", "=after", "=left", "=right"})
_TO_AND_FROM = ({"to", "from"}, {"into", "from"}, {"nach", "von"}, {"an", "von"}, {"الى", "من"})
# The keys that a menu shows after an item, with or without a space: Ctrl+S, ⌘S, (F2), D, D.
_SHORTCUT = re.compile(
    r"""( (?<=.) \(? (?: (?:ctrl|strg|alt|shift|cmd) \s?[-+]\s? | [⌘⇧⌥⌃]\s? )+ (?:\w{1,9}|\S) (?:\s\S)? \)? $
    | \( (?:f\d+|del|esc|enter) \) $ | (?-i: (?<=[a-z\s]) [A-Z],\s?[A-Z] ) $ )""",
    re.IGNORECASE | re.VERBOSE,
)
_KEY_NAMES = {"⌘": "ctrl", "⌃": "ctrl", "cmd": "ctrl", "strg": "ctrl", "⇧": "shift", "⌥": "alt", "minus": "-"}
# A final capital may be a shortcut, or what tells "Plan A" from "Plan B", so it is treated as a number.
_LETTER = re.compile(r"(?<=.)[( ]([A-Z])\)?$")
# Characters that OCR confuses.
_MISREAD = str.maketrans("01i5", "olls")


class Relation(IntEnum):
    """How the meanings of two labels relate, from the furthest to the closest."""

    OPPOSITE = 0
    """Publish, Unpublish; Save, Don't save."""
    WIDER = 1
    """Delete, Delete all. Either way round."""
    OTHER_ACTION = 2
    """Save, Archive."""
    UNRELATED = 3
    OTHER_OBJECT = 4
    """Add user, Add group."""
    DOES_MORE = 5
    """Save, Save and close. Either way round."""
    SIMILAR = 6
    """Save, Apply."""
    LONGER = 7
    """Add, Add user. Either way round."""
    SYNONYM = 8
    """Log out, Sign out; Save, Save changes."""
    RENUMBERED = 9
    """Inbox (3), Inbox (12)."""
    SAME = 10


class Wording(NamedTuple):
    letters: str
    """The label without case, accents, spaces or punctuation."""
    words: tuple[str, ...]
    numbers: tuple[str, ...]
    terms: tuple[str, ...]
    """The vocabulary's terms for its words, in order, without repeats or numbers."""
    meant: frozenset[str]
    """The same terms as a set."""
    keys: frozenset[str]
    """The keys of the keyboard shortcut that the label shows."""


@lru_cache(maxsize=50_000)
def wording_of(text: str) -> Wording:
    said, *keys = _SHORTCUT.split(text[:LABEL_CHARS])
    said, *letter = _LETTER.split(said)
    parts = words_of(said)
    words = [each for each in parts if not each.isdecimal()]
    numbers = (*filter(str.isdecimal, parts), *letter[:1])
    terms = tuple(dict.fromkeys(terms_of(words) or words))
    letters = "".join(parts + letter).lower() or text.strip()
    return Wording(letters, tuple(words), numbers, terms, frozenset(terms), _keys(keys[0] if keys else ""))


def _keys(shortcut: str) -> frozenset[str]:
    return frozenset(_KEY_NAMES.get(key, key) for key in re.findall(r"\w+|[⌘⇧⌥⌃]|[-+,.]$", shortcut.lower()))


def relate(old: Wording, new: Wording) -> Relation:
    if old.letters == new.letters:
        return Relation.SAME
    if not (old.words and new.words):
        return Relation.UNRELATED
    if old.words == new.words:
        return Relation.RENUMBERED
    if len(old.letters) > 3 and old.letters[0] == new.letters[0] and _ocr_form(old) == _ocr_form(new):
        return Relation.SYNONYM
    shared, lost, gained = old.meant & new.meant, old.meant - new.meant, new.meant - old.meant
    # "Auth" is short for "Authentication".
    lost = frozenset(term for term in lost if not _abbreviates(term, gained))
    if not lost and not gained:
        # "English to German" is not "German to English".
        same_order = [t for t in old.terms if t[0] != "="] == [t for t in new.terms if t[0] != "="]
        return Relation.SYNONYM if same_order else Relation.OTHER_OBJECT
    if _are_opposite(old, new, shared):
        return Relation.OPPOSITE
    if (lost | gained) & {"=everything", "=for_good"} and _widens_scope(shared, lost | gained):
        return Relation.WIDER
    if not lost or not gained:
        return Relation.DOES_MORE if _does_more(shared, lost | gained) else Relation.LONGER
    if len(lost) == len(gained) == 1 and (*lost, *gained) in SIMILAR:
        return Relation.SIMILAR
    if act_differently(old.meant, new.meant):
        return Relation.OTHER_ACTION
    return Relation.OTHER_OBJECT if shared else Relation.UNRELATED


def act_differently(old: frozenset[str], new: frozenset[str]) -> bool:
    """Whether each names an action that the other does not, and mixing them up would change data."""
    before, after = old & ACTIONS, new & ACTIONS
    if not (before and after) or before & after or not SIMILAR.isdisjoint(product(before, after)):
        return False
    return bool((before | after) & WRITE_ACTIONS) or not OPPOSITES.isdisjoint(product(before, after))


def _abbreviates(term: str, others: frozenset[str]) -> bool:
    is_a_word = term[0] != "=" and len(term) > 3
    return is_a_word and any(len(each) > len(term) + 5 and each.startswith(term) for each in others)


def _ocr_form(wording: Wording) -> str:
    """Return the letters in a form that ignores OCR's misreadings, and "oe" for "ö"."""
    return wording.letters.translate(_MISREAD).replace("ae", "a").replace("oe", "o").replace("ue", "u")


def _are_opposite(old: Wording, new: Wording, shared: frozenset[str]) -> bool:
    lost, gained = old.meant - shared, new.meant - shared
    if not OPPOSITES.isdisjoint(product(lost, gained)) and (shared or len(lost) + len(gained) <= 3):
        return True
    swaps = product({*old.words} - {*new.words}, {*new.words} - {*old.words})
    if any({a, b} in _TO_AND_FROM for a, b in swaps):
        return True
    # Chinese and Arabic say "unsubscribe" as "cancel subscribe".
    if shared and (lost | gained) & {"=not", "=no", "=cancel", "=stop", "=undo"} and not (lost and gained):
        return True
    return (bool(shared) and "=not" in lost | gained) or _negates(old, new) or _negates(new, old)


def _negates(one: Wording, other: Wording) -> bool:
    for word in one.words:
        if word.startswith(NEGATING_PREFIXES) and word not in other.words:
            roots = [word.removeprefix(prefix) for prefix in NEGATING_PREFIXES]
            if any(len(root) > 2 and root in other.words and root not in one.words for root in roots):
                return True
    return False


def _widens_scope(shared: frozenset[str], differing: frozenset[str]) -> bool:
    """Whether "all" or "permanently" widens what both labels do. "Show all" is harmless, so it does not."""
    return bool(shared & ACTIONS - _VIEW_ACTIONS) or (
        bool(shared - ACTIONS) and len(differing) == 1 and not shared & _VIEW_ACTIONS
    )


def _does_more(shared: frozenset[str], extra: frozenset[str]) -> bool:
    if "=also" in extra and shared & ACTIONS - _VIEW_ACTIONS:
        return True
    if extra & _DIRECTIONS and shared & WRITE_ACTIONS:
        return True
    if (
        extra & ACTIONS - _VIEW_ACTIONS - {"=confirm", "=next"}
        and not shared & ACTIONS
        and "=more" not in shared
    ):
        # "Import users" is not "Users".
        return True
    extra -= {"=yes", "=confirm"}
    adds_a_write = bool(extra & WRITE_ACTIONS) and SIMILAR.isdisjoint(product(shared, extra))
    return adds_a_write and not shared & {"=yes", "=confirm"}
