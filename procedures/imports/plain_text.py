"""Reads a `.txt` file. Only numbers, bullets, indents and heading marks count as markup."""

import re
import textwrap
from collections.abc import Iterator

from composer.text.documents import Code, Heading, Paragraph, Text
from core.language.text import fold
from procedures.imports.lines import Line, nest, typed_line
from procedures.imports.markers import BULLET, find_aside, find_number
from procedures.imports.sources import Source, paragraph, words_of

# A line this long may have been wrapped by a text editor, and not ended by its author.
WRAPPED_CHARS = 50
TITLE_CHARS = 100
_SENTENCE_ENDS = (".", "!", "?", ":", "。", "！", "？", "：")


def read(text: str, name: str) -> Source:
    rows, lines = text.expandtabs(4).strip("\r\n").splitlines(), list[Line]()
    for before, row in zip(["", *rows], rows, strict=False):
        if not (words := " ".join(row.split())):
            continue
        last = lines[-1].block if lines else None
        if re.fullmatch(r"[-=_*]{3,}", words):
            if before.strip() and isinstance(last, Paragraph):
                lines[-1] = _heading(" ".join(before.split()), 1 if words[0] == "=" else 2)
        elif mark := re.match(r"(#{1,6}) ", words):
            lines.append(_heading(words[mark.end() :], len(mark[1])))
        elif isinstance(last, Paragraph) and _is_wrapped(before.rstrip(), row):
            lines[-1].typed += f"\n{row.rstrip()}"
            lines[-1].block = paragraph([*last.children, Text(text=f" {words}")])
        else:
            lines.append(typed_line(paragraph(words), len(row) - len(row.lstrip())))
            lines[-1].typed = row.rstrip()
    lines = list(_join_code(lines))
    if (
        lines[1:]
        and isinstance(first := lines[0].block, Paragraph)
        and _starts_with_a_title(rows, len(lines), name)
    ):
        lines[0] = _heading(words_of(first.children), 1)
    return Source(name, blocks=nest(lines, slack=1))


def _join_code(lines: list[Line]) -> Iterator[Line]:
    """Keep a run of indented lines as it is typed, if some are indented further than its first."""
    at = 0
    while at < len(lines):
        first = lines[at]
        end = (
            next((each for each in range(at, len(lines)) if lines[each].indent < first.indent), len(lines))
            if first.indent and not first.is_item
            else at
        )
        run = lines[at:end]
        if any(each.indent > first.indent and not each.is_item for each in run):
            yield Line(
                Code(type="code_block", text=textwrap.dedent("\n".join(each.typed for each in run))),
                first.indent,
            )
            at += len(run)
        else:
            yield first
            at += 1


def _heading(text: str, level: int) -> Line:
    return Line(Heading(type="heading", level=level, children=[Text(text=text)]))


def _starts_with_a_title(rows: list[str], count: int, name: str) -> bool:
    first, *rest = (each.strip() for each in rows)
    if fold(first) == fold(name):
        return True
    if _is_listed(first) or first.endswith(_SENTENCE_ENDS) or len(first) > TITLE_CHARS:
        return False
    stands_apart = not rest[0] and rest.count("") < count - 1
    return stands_apart or any(map(_is_listed, rest))


def _is_listed(text: str) -> bool:
    return bool(BULLET.match(text) or find_number(text))


def _is_wrapped(before: str, row: str) -> bool:
    words = row.strip()
    if (
        len(before) < WRAPPED_CHARS
        or before.endswith(_SENTENCE_ENDS)
        or _is_listed(words)
        or find_aside(words)
    ):
        return False
    return (words[0].islower() and words[1:2] not in ".)") or (row[0].isspace() and not before[0].isspace())
