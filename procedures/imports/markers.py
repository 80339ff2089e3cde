"""The marks that people type in front of a step, a list's item or a tip."""

import re
from typing import NamedTuple

from procedures.imports.export_phrases import find_label

_STEP = r"(?:step|schritt|[ée]tape|pass?o|stap|steg|krok|шаг|الخطوة)"
_NUMBERED = re.compile(
    rf"""
      (?P<word>{_STEP}\s*\d{{1,4}}\s*(?:[.:)：](?!\d)|[–—-]|(?=\s|$))
    | (?:(?:步骤|步驟|手順|ステップ)\s*\d{{1,4}}|第\s*[\d一二三四五六七八九十]{{1,4}}\s*步)[.:：、，]*)\s*
    | \d{{1,2}}\.0\s+(?=(?-i:[A-Z]))
    | \d{{1,4}}[.)](?:\s+|$|(?=[\u3040-\u9fff\uac00-\ud7af]))
    | (?:\d{{1,4}}[、．）](?!\d)|[(（]\d{{1,2}}[)）]|[①-⑳])\s*
    """,
    re.IGNORECASE | re.VERBOSE,
)
# Any word before a number and a colon, such as “Vaihe 2:”. It counts only where the numbers run on.
LABELLED = re.compile(r"([^\W\d_]+)\s+(\d{1,3})\s*[:.–—-](?:\s+|$)")
BULLET = re.compile(r"[-*•·–◦▪■●○‣\uf0a7\uf0b7]\s+")
_ASIDE = re.compile(
    r"\W{0,4}(?:(?P<tip>tip|tipp|hint|astuce|consejo|提示)|(?P<note>note|hinweis|remarque|nota)"
    r"|warning|caution|important|alert|attention|danger|achtung|warnung|advertencia|警告|注意)"
    r"(?:\s*[:：!]|\])(?:\s+|$|(?<=：))",
    re.IGNORECASE,
)


class Number(NamedTuple):
    value: int
    length: int
    """How many characters it takes."""
    is_worded: bool = False
    """Whether it says “Step 3”, and not only “3.”."""


def find_number(text: str) -> Number | None:
    if not (found := _NUMBERED.match(text)):
        return None
    digits = re.search(r"\d+", found[0])
    signs = [
        at % 20 + 1 for at, each in enumerate("①②③④⑤⑥⑦⑧⑨⑩⑪⑫⑬⑭⑮⑯⑰⑱⑲⑳一二三四五六七八九十") if each in found[0]
    ]
    return Number(int(digits[0]) if digits else sum(signs), found.end(), bool(found["word"]))


def find_aside(text: str) -> tuple[str, int] | None:
    """Return the kind of step that a text such as “Tip: …” is, and the length of that word."""
    found = _ASIDE.match(text)
    return find_label(text) or (found and (found.lastgroup or "warning", found.end()))
