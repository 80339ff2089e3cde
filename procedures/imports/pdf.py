"""Reads a PDF that has text. It has only letters at places, so paragraphs and lists are told from those."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import groupby
from typing import IO, Any

import pdfplumber

from composer.text.documents import (
    Block,
    Code,
    Heading,
    Inline,
    Link,
    Mark,
    Paragraph,
    Table,
    Text,
    is_address,
    sort_marks,
)
from core import limits
from core.errors import Invalid, Refusal, TooLarge
from core.messages import say, say_count
from procedures.imports.html import flatten
from procedures.imports.lines import Line, nest, typed_line
from procedures.imports.markers import BULLET, find_number
from procedures.imports.sources import NoGuide, Source, paragraph, words_of
from procedures.imports.word_paragraphs import MONOSPACE
from recorder.images import to_picture

# In points. A picture that is smaller both ways is an icon.
ICON, SLACK = 36, 4
DOTS_AN_INCH = 150
# The share of a page's height at its top and bottom in which running headers stand.
MARGIN = 0.09
_RIGHT_TO_LEFT = "\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc"


@dataclass
class Row:
    """A line of text, a picture or a table on a page."""

    block: Block
    page: int
    left: float
    right: float
    top: float
    bottom: float
    size: float = 0
    """The size of its letters, or 0 if it is no text."""
    is_in_margin: bool = False
    first_word: float = 0
    """The width of its first word."""
    letter: float = 0
    """The width of a letter, if all of it is in a font for code."""
    sizes: Counter[float] = field(default_factory=Counter)
    """How many of its letters have each size, other than code."""

    @property
    def text(self) -> str:
        return words_of(self.block.children) if isinstance(self.block, Paragraph) else ""


def read(file: IO[bytes], name: str) -> Source:
    pictures: dict[str, bytes] = {}
    source, rows = Source(name, pictures.get), list[Row]()
    try:
        with pdfplumber.open(file) as pdf:  # type: ignore[arg-type]
            if len(pdf.pages) > limits.PDF_PAGES:
                raise TooLarge(
                    say_count(
                        "It has more than {count} page. Split it.",
                        "It has more than {count} pages. Split it.",
                        limits.PDF_PAGES,
                    )
                )
            for page in pdf.pages:
                rows += _read_page(page, source, pictures)
                width = float(page.width)
                page.close()
    except (Refusal, MemoryError):
        raise
    except Exception:  # pdfminer passes on whatever its parsers raise.
        raise Invalid(say("It is damaged or has a password, or is no PDF.")) from None
    if not any(each.size for each in rows):
        raise NoGuide(
            say("It has no text, only pictures of its pages. Import the document that it was made from.")
        )
    source.blocks = nest(list(_to_lines(_drop_running_headers(rows), width)), SLACK)
    return source


def _read_page(page: Any, source: Source, pictures: dict[str, bytes]) -> list[Row]:
    rows, page = list(_picture_rows(page, source, pictures)), page.dedupe_chars()
    links = [each for each in page.hyperlinks if is_address(each["uri"])]
    read_text = partial(
        _text_rows, links=links, rules=[each for each in (*page.lines, *page.rects) if each["height"] < 2]
    )

    def read_cell(box: Any) -> list[Inline]:
        inside = [
            each for each in rows if box and box[0] <= each.left < box[2] and box[1] <= each.top < box[3]
        ]
        own = _in_order([*inside, *read_text(page.within_bbox(box, strict=False))]) if box else []
        rows[:] = [each for each in rows if each not in inside]
        return flatten(paragraph(_join_texts(each)) for each in _join_rows(own, box[2])) if own else []

    # The frames around code and pictures have lines too.
    for table in [
        each for each in page.find_tables() if each.rows[1:] and sum(map(bool, each.extract()[0])) > 1
    ]:
        (left, top, right, bottom), chars = table.bbox, page.within_bbox(table.bbox, strict=False).chars
        block = Table.model_construct(
            type="table", rows=[list(map(read_cell, row.cells)) for row in table.rows]
        )
        rows.append(
            Row(
                block,
                page.page_number,
                left,
                right,
                top,
                bottom,
                sizes=Counter(round(each["size"], 1) for each in chars),
            )
        )
        page = page.outside_bbox(table.bbox, strict=False)
    return _in_order([*rows, *read_text(page)])


def _in_order(rows: list[Row]) -> list[Row]:
    """Sort rows from the top. A picture follows the text beside it, and a number joins the text beside it."""
    ordered: list[Row] = []
    for row in sorted(rows, key=lambda each: each.top + (0 if each.size else 2 * SLACK)):
        near = (each for each in ordered[-5:] if row.top - each.top < 2.5 * each.size)
        beside = (each for each in near if each.left > row.right)
        if re.fullmatch(r"\d{1,3}\.?", row.text) and (text := next(beside, None)):
            text.block, text.left = (
                paragraph([Text(text=f"{row.text.rstrip('.')}. "), *getattr(text.block, "children", ())]),
                row.left,
            )
        else:
            ordered.append(row)
    return ordered


def _text_rows(page: Any, links: list[Any], rules: list[Any]) -> Iterator[Row]:
    for line in page.extract_text_lines(y_tolerance=5, keep_blank_chars=True, strip=True):
        if not (chars := _tidy(line["chars"])):
            continue
        size = Counter(round(each["size"], 1) for each in chars).most_common(1)[0][0]
        row = Row(
            _to_paragraph(chars, size, links, rules),
            page.page_number,
            chars[0]["x0"],
            chars[-1]["x1"],
            line["top"],
            line["bottom"],
            size,
        )
        row.is_in_margin = not MARGIN < (row.top + row.bottom) / 2 / page.height < 1 - MARGIN
        row.first_word = (
            (row.right - row.left)
            * (1 + len(re.split(r"[ \u3000-\u9fff]", row.text)[0]))
            / max(len(row.text), 1)
        )
        row.letter = chars[0]["width"] if all(MONOSPACE.search(each["fontname"]) for each in chars) else 0
        row.sizes[size] = 0 if row.letter else len(row.text)
        yield row


def _tidy(chars: list[Any]) -> list[Any]:
    chars = list({id(each): each for each in chars}.values())  # A ligature is listed for each of its letters.
    shown = [at for at, each in enumerate(chars) if each["text"].strip()]
    return chars[shown[0] : shown[-1] + 1] if shown else []


def _to_paragraph(chars: Sequence[Any], size: float, links: list[Any], rules: list[Any]) -> Paragraph:
    nodes, foot = list[Text](), max(each["bottom"] for each in chars if abs(each["size"] - size) < 0.1)
    rules = [each for each in rules if foot - 1.5 * size < each["top"] < foot]
    for before, char in zip([None, *chars], chars, strict=False):
        x, y, font = (
            (char["x0"] + char["x1"]) / 2,
            (char["top"] + char["bottom"]) / 2,
            char["fontname"].lower(),
        )
        baseline = char["bottom"] - (char["matrix"][5] - char["y0"])
        flags: dict[Any, object] = {
            "bold": "bold" in font,
            "italic": "italic" in font or "oblique" in font,
            "code": MONOSPACE.search(font),
            "strike": any(
                each["x0"] <= x <= each["x1"] and 0.15 < (baseline - each["top"]) / size < 0.55
                for each in rules
            ),
            "superscript": before and char["size"] < 0.8 * size and foot - char["bottom"] > 0.2 * size,
        }
        marks: list[Mark] = [mark for mark, is_set in flags.items() if is_set]
        marks += [
            Link(type="link", href=each["uri"])
            for each in links
            if each["x0"] <= x <= each["x1"] and each["top"] <= y <= each["bottom"]
        ][:1]
        if (
            before
            and (gap := char["x0"] - before["x1"]) > 0.15 * size
            and before["text"] != " " != char["text"]
        ):
            # A number in a badge has no full stop, and a wide gap after it.
            is_a_badge = gap > 0.6 * size and len(nodes) < 4 and words_of(nodes).isdecimal()
            nodes.append(
                Text(
                    text=". " if is_a_badge else " ",
                    marks=[each for each in marks if each in nodes[-1].marks],
                )
            )
        nodes.append(
            Text.model_construct(
                text=re.sub(r"\(cid:\d+\)|\0", "\ufffd", char["text"]), marks=sort_marks(marks)
            )
        )
    return paragraph(_in_reading_order(nodes))


def _in_reading_order(nodes: list[Text]) -> list[Text]:
    """Turn a line of Arabic or Hebrew round, but not the numbers and Latin words in it."""
    text = words_of(nodes)
    if len(re.findall(f"[{_RIGHT_TO_LEFT}]", text)) <= len(re.findall("[A-Za-z]", text)):
        return nodes
    runs = groupby(reversed(nodes), lambda each: each.text.isascii() and each.text.isalnum())
    return [each for is_latin, run in runs for each in list(run)[:: -1 if is_latin else 1]]


def _picture_rows(page: Any, source: Source, pictures: dict[str, bytes]) -> Iterator[Row]:
    """Yield each picture as the page shows it, so that whatever covers a part of it still does."""
    rendered = None
    for each in page.images:
        left, top, right, bottom = box = (
            max(each["x0"], 0),
            max(each["top"], 0),
            min(each["x1"], page.width),
            min(each["bottom"], page.height),
        )
        width, height = right - left, bottom - top
        is_in_margin = bottom < 1.5 * MARGIN * page.height or top > (1 - 1.5 * MARGIN) * page.height
        if (
            max(width, height) < ICON
            or min(width, height) < 2
            or is_in_margin
            or width * height > 0.9 * page.width * page.height
        ):
            continue
        scale = min(DOTS_AN_INCH / 72, 4000 / max(page.width, page.height))
        rendered = rendered or page.to_image(resolution=72 * scale, antialias=True).original
        # Translators: It stands for {name} in “The picture {name} was left out.”
        address = say(
            "number {number} on page {page_number}", number=len(pictures) + 1, page_number=page.page_number
        )
        pictures[address] = to_picture(
            rendered.crop([round(side * scale) for side in box]).convert("RGB")
        ).content
        yield Row(paragraph([source.add_picture(address)]), page.page_number, left, right, top, bottom)


def _body_size(rows: list[Row]) -> float:
    sizes = Counter[float]()
    for row in rows:
        sizes.update({} if row.is_in_margin else row.sizes)
    return max(sizes, key=lambda each: (sizes[each], -each), default=0)


def _drop_running_headers(rows: list[Row]) -> list[Row]:
    """Drop the lines in the margins that are small, are on several pages, or end in the page's number."""

    def key(row: Row) -> tuple[str, int]:
        return re.sub(r"\d+", "", row.text), round(row.top / SLACK)

    def is_running(row: Row) -> bool:
        is_repeated = counts[key(row)] > 1 and not find_number(row.text)
        has_page_number = re.search(rf"(?:^|\s){row.page}(?: ?(?:/|\w+) ?\d+)?$", row.text) and row.top > 400
        return bool(is_repeated or has_page_number or (row.size < 0.8 * body and not row.letter))

    counts, body = Counter(key(each) for each in rows if each.is_in_margin), _body_size(rows)
    return [each for each in rows if not (each.is_in_margin and is_running(each))]


def _to_lines(rows: list[Row], page_width: float) -> Iterator[Line]:
    body = _body_size(rows)
    larger = sorted({each.size for each in rows if each.size > 1.12 * body}, reverse=True)
    edge = max(page_width - 1.1 * min(each.left for each in rows), *(each.right for each in rows))
    for first, *rest in _join_rows(rows, edge):
        if not isinstance(first.block, Paragraph) or not first.size:
            yield Line(first.block, first.left)
        elif first.letter:
            left = min(each.left for each in (first, *rest))
            text = "\n".join(
                " " * round((each.left - left) / first.letter) + each.text for each in (first, *rest)
            )
            yield Line(Code(type="code_block", text=text), left)
        else:
            block = paragraph(_join_texts([first, *rest]))
            if first.size in larger:
                children = [
                    each.replace(marks=[one for one in each.marks if one != "bold"])
                    for each in block.children
                    if isinstance(each, Text)
                ]
                yield Line(
                    Heading(
                        type="heading", level=min(larger.index(first.size) + 1, 6), children=list(children)
                    )
                )
            else:
                is_reversed = re.match(rf"[\W\d]*[{_RIGHT_TO_LEFT}]", first.text)
                yield typed_line(block, page_width - first.right if is_reversed else first.left)


def _join_rows(rows: list[Row], edge: float) -> Iterator[list[Row]]:
    """Group the rows of each paragraph. A line was wrapped if the next word would not have fitted on it."""
    group: list[Row] = []
    for row in rows:
        last = group[-1] if group else None
        is_close = (
            last
            and row.size
            and abs(last.size - row.size) < 1
            and (row.page > last.page or row.top - last.bottom < row.size * (2 if row.letter else 1))
        )
        is_wrapped = (
            last
            and last.right + row.first_word > edge - 2 * SLACK
            and not (find_number(row.text) or BULLET.match(row.text))
        )
        if last and not (is_close and (bool(row.letter) if group[0].letter else is_wrapped)):
            yield group
            group = []
        group.append(row)
    yield group


def _join_texts(rows: list[Row]) -> Iterator[Inline]:
    for before, row in zip([None, *rows], rows, strict=False):
        if before and not re.search(r"[\u3000-\u9fff\uff00-\uffef/-]$", before.text):
            yield Text(text=" ")
        yield from getattr(row.block, "children", ())
