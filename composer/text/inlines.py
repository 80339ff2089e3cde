"""Markdown for one paragraph or heading whose values are all known."""

import re
import string
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, groupby, zip_longest
from typing import NamedTuple

from composer.text.escaping import MARKUP, escape_text

_ASCII_SEPARATORS = f"{string.punctuation} \t\n"
_DELIMITERS = {"strike": "~~", "bold": "**", "italic": "*"}
_TAGS = {"superscript": "sup", "subscript": "sub"}
_LINE_END = re.compile(r"(?<=\S)\n|(\n)")
_STRIPPED_SPACE = re.compile(r"(?m:^)[^\S\n]|\A\ufeff|[\s\ufeff]\Z")
_IN_A_HEADING = re.compile(r"\A[\s\ufeff]|\n|[\s\ufeff]\Z")


class Style(NamedTuple):
    """The marks on a run of text, outermost first."""

    href: str = ""
    superscript: bool = False
    subscript: bool = False
    strike: bool = False
    bold: bool = False
    italic: bool = False
    code: bool = False


class Run(NamedTuple):
    text: str
    style: Style
    is_value: bool = False


class Markup(str):
    """A piece that is written without escaping. Any other `str` is text."""


BREAK = Run("\n", Style())


def write(runs: Sequence[Run], *, is_heading: bool, is_cell: bool = False) -> str:
    """Write a block. A table's cell has to stay on one line, so its breaks become tags."""
    lines: list[list[Run]] = [[]]
    for run in runs:
        lines.append([]) if is_cell and run == BREAK else lines[-1].append(run)
    pieces = _merge_texts(
        [each for line in lines for each in (Markup("<br>"), *_apply_marks(_trim(line), 0))][1:]
    )
    # Inner marks come first: fixing an italic can change what is just inside a bold, but not the reverse.
    for delimiter in reversed(_DELIMITERS.values()):
        pieces = _fix_flanking(pieces, delimiter) if delimiter in pieces else pieces
    text, markup = _extract_markup(pieces, _IN_A_HEADING if is_heading else _STRIPPED_SPACE)
    text = escape_text(text, "".join(markup), is_heading=is_heading)
    if "\n" in text:
        # Two spaces are the most readable line break, but after white space they would swallow it.
        text = _LINE_END.sub(lambda found: "\\\n" if found[1] else "  \n", text)
        if text.startswith(f"{MARKUP}  \n") and markup[0].startswith("<"):
            text = text.replace(
                "  \n", "\\\n", 1
            )  # A tag alone on the first line would begin a block of HTML.
    if not markup:
        return text
    return "".join(chain.from_iterable(zip_longest(text.split(MARKUP), markup, fillvalue="")))


def _trim(given: Sequence[Run]) -> list[Run]:
    """Strip the author's white space at both ends. Space in a value or in code is kept."""
    runs = [each for each in given if each.text]
    for end, strip in ((-1, str.rstrip), (0, str.lstrip)):
        while runs and not ((run := runs[end]).is_value or run.style.code):
            if text := strip(run.text):
                runs[end] = Run(text, run.style)
                break
            del runs[end]
    return runs


def _apply_marks(runs: Sequence[Run], depth: int) -> list[str]:
    """Wrap the runs in their marks, from the `Style` field at index `depth` inwards."""
    if not any(any(each.style[depth:]) for each in runs):
        return ["".join([each.text for each in runs])]
    pieces: list[str] = []
    for mark, group in groupby(runs, lambda each: each.style[depth]):
        members = list(group)
        inner = _apply_marks(members, depth + 1)
        if not mark:
            pieces += inner
        elif isinstance(mark, str):
            pieces += Markup("["), *inner, Markup(f"]({_escape_href(mark)})")
        elif tag := _TAGS.get(Style._fields[depth]):
            pieces += Markup(f"<{tag}>"), *inner, Markup(f"</{tag}>")
        elif delimiter := _DELIMITERS.get(Style._fields[depth]):
            pieces += _emphasise(_merge_texts(inner), delimiter)
        else:
            # At the start of a paragraph, a link with such a span would be read as a link's definition.
            pieces += inner if members[0].style.href and "]:" in inner[0] else _code_spans(inner[0])
    return pieces


def _escape_href(href: str) -> str:
    return re.sub(r"&(?=#?\w+;)", "&amp;", re.sub(r"[()<>\\]", r"\\\g<0>", href)).replace("`", "%60")


def _code_spans(text: str) -> Iterator[str]:
    for number, line in enumerate(text.split("\n")):
        yield "\n" * bool(number)
        if line:
            fence = "`" * (max(map(len, re.findall("`+", line)), default=0) + 1)
            is_padded = "`" in (line[0], line[-1]) or (line[0] == line[-1] == " " and bool(line.strip(" ")))
            yield Markup(f"{fence} {line} {fence}" if is_padded else f"{fence}{line}{fence}")


def _emphasise(pieces: list[str], delimiter: str) -> list[str]:
    """Wrap the pieces in a delimiter. Space at their ends goes outside it, as Markdown requires."""
    before = after = ""
    if not isinstance(first := pieces[0], Markup):
        pieces[0] = first.lstrip()
        before = first[: len(first) - len(pieces[0])]
    if not isinstance(last := pieces[-1], Markup):
        pieces[-1] = last.rstrip()
        after = last[len(pieces[-1]) :]
    return [before, Markup(delimiter), *pieces, Markup(delimiter), after] if any(pieces) else [before]


def _merge_texts(pieces: Iterable[str]) -> list[str]:
    """Drop empty texts, and merge adjacent ones."""
    joined: list[str] = []
    for piece in filter(None, pieces):
        if joined and not isinstance(piece, Markup) and not isinstance(joined[-1], Markup):
            joined[-1] += piece
        else:
            joined.append(piece)
    return joined


def _fix_flanking(pieces: list[str], delimiter: str) -> list[str]:
    """Make delimiters satisfy CommonMark's flanking rule.

    One between a letter and punctuation is ignored, unless the letter is written as an entity.
    """
    places = [at for at, each in enumerate(pieces) if each == delimiter and isinstance(each, Markup)]
    ends: set[tuple[int, int]] = set()
    for start, end in zip(places[::2], places[1::2], strict=True):
        beside = [*pieces[max(start - 1, 0) : start], *pieces[end + 1 : end + 2]]
        # Next to a bold's stars, an italic's star would be read as part of them.
        is_beside_bold = any(each == "**" and isinstance(each, Markup) for each in beside)
        if is_underscore := is_beside_bold and delimiter == "*":
            pieces[start] = pieces[end] = Markup("_")
        for outer, side, inner in ((start - 1, -1, pieces[start + 1][0]), (end + 1, 0, pieces[end - 1][-1])):
            # GitHub's parser looks past the tildes of a strike-through.
            while (
                delimiter != "~~"
                and pieces[max(outer, 0) : outer + 1] == ["~~"]
                and isinstance(pieces[outer], Markup)
            ):
                outer += side or 1
            is_text = 0 <= outer < len(pieces) and not isinstance(pieces[outer], Markup)
            if is_text and (is_underscore or not inner.isalnum()) and not _is_separator(pieces[outer][side]):
                ends.add((outer, side))
    if not ends:
        return pieces
    parts = (_with_entities(each, (at, 0) in ends, (at, -1) in ends) for at, each in enumerate(pieces))
    return _merge_texts(chain.from_iterable(parts))


def _with_entities(piece: str, is_first: bool, is_last: bool) -> list[str]:
    if is_first:
        return [_entity(piece[0]), *_with_entities(piece[1:], False, is_last)]
    return [piece[:-1], _entity(piece[-1])] if is_last and piece else [piece]


def _entity(char: str) -> Markup:
    return Markup(f"&#{ord(char)};")


def _extract_markup(pieces: Sequence[str], stripped: re.Pattern[str]) -> tuple[str, list[str]]:
    """Return the text with a NUL for each markup, and that markup. Space at risk becomes an entity."""
    text = "".join([MARKUP if isinstance(each, Markup) else each for each in pieces])
    markup: list[str] = [each for each in pieces if isinstance(each, Markup)]
    if not stripped.search(text):
        return text, markup
    known, places = iter(markup), re.compile(f"{MARKUP}|{stripped.pattern}")
    markup = [next(known) if each == MARKUP else _entity(each) for each in places.findall(text)]
    return places.sub(MARKUP, text), markup


def _is_separator(char: str) -> bool:
    """Whether a character is space or punctuation in every version of CommonMark and of Unicode."""
    categories = (each.category(char) for each in (unicodedata, unicodedata.ucd_3_2_0))
    return char in _ASCII_SEPARATORS or all(each.startswith(("P", "Zs")) for each in categories)
