"""Drops what is about a document and not part of it: its table of contents, and a tool's credit line."""

import re
from collections.abc import Sequence

from composer.text.documents import Block, BulletList, Heading, OrderedList, Paragraph, Text
from core.language.text import fold, shorten
from core.messages import say
from procedures.imports.sources import nodes_in, says

CONTENTS = say("The table of contents was left out.")
_CREDIT = re.compile(
    r"(?:made|created|generated|built|powered) (?:by|with|using) [^.\n]{1,80}(?:\.\w+)?\.?", re.IGNORECASE
)


def drop_contents(blocks: Sequence[Block], notes: list[str]) -> list[Block]:
    """Drop the lines near the start that only repeat later headings, with the label above them."""
    headings = {_bare(says([each])): at for at, each in enumerate(blocks) if isinstance(each, Heading)} | {
        "": -1
    }
    start, count = 0, 0
    for at, block in enumerate(blocks):
        lines = says([block]).splitlines() if isinstance(block, Paragraph | BulletList | OrderedList) else []
        if lines and all(headings.get(_bare(each), -1) > at for each in lines):
            start, count = start if count else at, count + len(lines)
        elif count > 1:
            notes.append(CONTENTS)
            is_labelled = (
                start > 0 and is_a_label(blocks[start - 1]) and getattr(blocks[start - 1], "level", 2) > 1
            )
            return [*blocks[: start - is_labelled], *blocks[at:]]
        else:
            count = 0
    return list(blocks)


def is_a_label(block: Block) -> bool:
    """Whether a block is a few words that are no sentence, such as “Contents”."""
    text = says([block])
    return (
        isinstance(block, Paragraph | Heading)
        and 0 < len(text.split()) < 5
        and not text.endswith((".", "。"))
    )


def _bare(line: str) -> str:
    """Return a heading's words, without its number or its page's."""
    return " ".join(re.findall(r"[^\W\d]+", fold(line)))


def drop_credits(blocks: Sequence[Block], notes: list[str]) -> list[Block]:
    kept = []
    for block in blocks:
        is_a_credit = isinstance(block, Paragraph | Heading) and _CREDIT.fullmatch(says([block]))
        if is_a_credit and any(
            isinstance(each, Text) and (each.href or "://" in each.text) for each in nodes_in([block])
        ):
            notes.append(say("The line “{line}” was left out.", line=shorten(says([block]), 120)))
        else:
            kept.append(block)
    return kept
