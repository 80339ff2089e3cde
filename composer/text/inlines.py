"""Writes a paragraph or a heading, once all of its text is known."""

import re
import string
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, groupby, zip_longest
from typing import NamedTuple

from composer.text.escaping import MARKUP, escaped

_ASCII_PARTING = f"{string.punctuation} \t\n"
_DELIMITERS = {"bold": "**", "italic": "*"}
_LINE_END = re.compile(r"(?<=\S)\n|(\n)")
_UNWRITTEN_SPACE = re.compile(r"(?m:^)[^\S\n]|\A\ufeff|[\s\ufeff]\Z")
_IN_A_HEADING = re.compile(r"\A[\s\ufeff]|\n|[\s\ufeff]\Z")


class Style(NamedTuple):
    """From the outermost in."""

    href: str = ""
    bold: bool = False
    italic: bool = False
    code: bool = False


class Run(NamedTuple):
    text: str
    style: Style
    is_value: bool = False


class Markup(str):
    """Written as it is. Any other piece is text."""


def write(runs: Sequence[Run], *, is_heading: bool) -> str:
    pieces = _joined(_nested(_trimmed(runs), 0))
    # Mending an italic can change what is just inside a bold, but not the other way round.
    for delimiter in ("*", "**"):
        pieces = _flanking(pieces, delimiter) if delimiter in pieces else pieces
    text, markup = _with_places(pieces, _IN_A_HEADING if is_heading else _UNWRITTEN_SPACE)
    text = escaped(text, "".join(markup), is_heading=is_heading)
    if "\n" in text:
        # Two spaces read best, but a parser takes any before them for part of the break.
        text = _LINE_END.sub(lambda found: "\\\n" if found[1] else "  \n", text)
    if not markup:
        return text
    return "".join(chain.from_iterable(zip_longest(text.split(MARKUP), markup, fillvalue="")))


def _trimmed(given: Sequence[Run]) -> list[Run]:
    """The author's own space at either end means nothing. A value's is part of the value."""
    runs = [each for each in given if each.text]
    for end, strip in ((-1, str.rstrip), (0, str.lstrip)):
        while runs and not ((run := runs[end]).is_value or run.style.code):
            if text := strip(run.text):
                runs[end] = Run(text, run.style)
                break
            del runs[end]
    return runs


def _nested(runs: Sequence[Run], depth: int) -> list[str]:
    """`depth` is the place in a style of the outermost mark that is still to be written."""
    if not any(any(each.style[depth:]) for each in runs):
        return ["".join([each.text for each in runs])]
    pieces: list[str] = []
    for mark, group in groupby(runs, lambda each: each.style[depth]):
        members = list(group)
        inner = _nested(members, depth + 1)
        if not mark:
            pieces += inner
        elif isinstance(mark, str):
            pieces += Markup("["), *inner, Markup(f"]({_address(mark)})")
        elif delimiter := _DELIMITERS.get(Style._fields[depth]):
            pieces += _emphasised(_joined(inner), delimiter)
        else:
            # At the start of a paragraph, a link with such a span would be read as a link's definition.
            pieces += inner if members[0].style.href and "]:" in inner[0] else _spans(inner[0])
    return pieces


def _address(href: str) -> str:
    return re.sub(r"&(?=#?\w+;)", "&amp;", re.sub(r"[()<>\\]", r"\\\g<0>", href)).replace("`", "%60")


def _spans(text: str) -> Iterator[str]:
    for number, line in enumerate(text.split("\n")):
        yield "\n" * bool(number)
        if line:
            fence = "`" * (max(map(len, re.findall("`+", line)), default=0) + 1)
            is_padded = "`" in (line[0], line[-1]) or (line[0] == line[-1] == " " and bool(line.strip(" ")))
            yield Markup(f"{fence} {line} {fence}" if is_padded else f"{fence}{line}{fence}")


def _emphasised(pieces: list[str], delimiter: str) -> list[str]:
    """Markdown allows no space just inside the delimiters, so it goes outside them."""
    before = after = ""
    if not isinstance(first := pieces[0], Markup):
        pieces[0] = first.lstrip()
        before = first[: len(first) - len(pieces[0])]
    if not isinstance(last := pieces[-1], Markup):
        pieces[-1] = last.rstrip()
        after = last[len(pieces[-1]) :]
    return [before, Markup(delimiter), *pieces, Markup(delimiter), after] if any(pieces) else [before]


def _joined(pieces: Iterable[str]) -> list[str]:
    """With no empty text, and no two texts in a row."""
    joined: list[str] = []
    for piece in filter(None, pieces):
        if joined and not isinstance(piece, Markup) and not isinstance(joined[-1], Markup):
            joined[-1] += piece
        else:
            joined.append(piece)
    return joined


def _flanking(pieces: list[str], delimiter: str) -> list[str]:
    """A delimiter between a letter and punctuation does not count, unless the letter is an entity."""
    places = [at for at, each in enumerate(pieces) if each == delimiter and isinstance(each, Markup)]
    ends: set[tuple[int, int]] = set()
    for start, end in zip(places[::2], places[1::2], strict=True):
        beside = [*pieces[max(start - 1, 0) : start], *pieces[end + 1 : end + 2]]
        # An italic's star would be one run with a bold's.
        if is_underscore := any(each == "**" and isinstance(each, Markup) for each in beside):
            pieces[start] = pieces[end] = Markup("_")
        for outer, side, inner in ((start - 1, -1, pieces[start + 1][0]), (end + 1, 0, pieces[end - 1][-1])):
            is_text = 0 <= outer < len(pieces) and not isinstance(pieces[outer], Markup)
            if is_text and (is_underscore or not inner.isalnum()) and not _parts_words(pieces[outer][side]):
                ends.add((outer, side))
    if not ends:
        return pieces
    parts = (_with_entities(each, (at, 0) in ends, (at, -1) in ends) for at, each in enumerate(pieces))
    return _joined(chain.from_iterable(parts))


def _with_entities(piece: str, is_first: bool, is_last: bool) -> list[str]:
    if is_first:
        return [_entity(piece[0]), *_with_entities(piece[1:], False, is_last)]
    return [piece[:-1], _entity(piece[-1])] if is_last and piece else [piece]


def _entity(char: str) -> Markup:
    return Markup(f"&#{ord(char)};")


def _with_places(pieces: Sequence[str], unwritten: re.Pattern[str]) -> tuple[str, list[str]]:
    """The text with a place for each piece of markup, and those. Space that would be lost becomes markup."""
    text = "".join([MARKUP if isinstance(each, Markup) else each for each in pieces])
    markup: list[str] = [each for each in pieces if isinstance(each, Markup)]
    if not unwritten.search(text):
        return text, markup
    known, places = iter(markup), re.compile(f"{MARKUP}|{unwritten.pattern}")
    markup = [next(known) if each == MARKUP else _entity(each) for each in places.findall(text)]
    return places.sub(MARKUP, text), markup


def _parts_words(char: str) -> bool:
    """In every version of CommonMark, and with however old a parser's tables of Unicode are."""
    categories = (each.category(char) for each in (unicodedata, unicodedata.ucd_3_2_0))
    return char in _ASCII_PARTING or all(each.startswith(("P", "Zs")) for each in categories)
