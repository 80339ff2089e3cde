"""Reads a table whose rows are steps. What a column holds is told from its cells, then from its header."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby, pairwise

from composer.text.documents import Block, Inline, Paragraph, Text
from core.language.text import fold
from procedures.imports.html import heading
from procedures.imports.lines import Line, nest, typed_line
from procedures.imports.sources import paragraph, words_of

Row = Sequence[list[Inline]]

# Headers that settle what the cells leave open, in order of preference.
INSTRUCTIONS = (
    "instruction",
    "instructions",
    "action",
    "actions",
    "what to do",
    "step text",
    "step description",
    "step",
    "steps",
)
TITLES = ("procedure", "guide", "guide title", "title", "process", "task")
DETAILS = ("description", "details", "text")
_NUMBER = re.compile(r"(?:[^\W\d]+ ?|#)?(\d{1,4})(?:[.,]0)?(\.\d{1,2}|[a-z])?[.):]?", re.IGNORECASE)


def normalise_headers(row: Sequence[str]) -> list[str]:
    return [" ".join(re.findall(r"[^\W_]+", fold(cell))) for cell in row]


def is_known_header(name: str) -> bool:
    return normalise_headers([name])[0] in (*INSTRUCTIONS, *TITLES, *DETAILS)


@dataclass(frozen=True)
class Column:
    index: int
    label: str
    cells: list[str]

    @cached_property
    def name(self) -> str:
        return normalise_headers([self.label])[0]

    @cached_property
    def filled(self) -> list[str]:
        return list(filter(None, self.cells))

    @cached_property
    def numbers(self) -> list[int | None]:
        return [int(found[1]) if (found := _NUMBER.fullmatch(each)) else None for each in self.cells]

    @cached_property
    def is_numbering(self) -> bool:
        """Whether it counts the rows: each number is the next, or the same, or a new start."""
        numbers = [each for each in self.numbers if each is not None]
        if (
            self.name in INSTRUCTIONS
            and not self.name.startswith("step")
            and any(re.search(r"[^\W\d]", each) for each in self.filled)
        ):
            return False
        if not numbers or 2 * len(numbers) <= len(self.filled):
            return False
        steps = [after - before in (0, 1, 10) or after <= 1 for before, after in pairwise(numbers)]
        counts = (
            numbers[0] in (0, 1, 10)
            and len(set(numbers)) > (len(numbers) > 1)
            and 4 * sum(steps) >= 3 * len(steps)
        )
        return counts or self.name in ("step", "steps", "no", "number", "step no", "step number")

    @cached_property
    def is_worded(self) -> bool:
        worded = [each for each in self.filled if re.search(r"[^\W\d_]{2}|[\u3040-\ud7af]", each)]
        return 2 * len(worded) > len(self.filled) and not self.is_numbering

    @cached_property
    def is_distinct(self) -> bool:
        """Whether most rows have a text of their own in it."""
        return 2 * len(set(map(fold, self.filled))) > len(self.cells) and 3 * len(set(self.filled)) > 2 * len(
            self.filled
        )

    @cached_property
    def mean_words(self) -> float:
        count = sum(
            len(re.findall(r"[\u3040-\u9fff]{1,2}|[^\s\u3040-\u9fff]+", each)) for each in self.filled
        )
        return count / max(len(self.filled), 1)


class StepTable:
    def __init__(self, rows: Sequence[Row]) -> None:
        texts = [[words_of(cell).strip() for cell in row] for row in rows]
        is_counted = any(found and int(found[1]) <= 1 for found in map(_NUMBER.fullmatch, texts[0][:2]))
        has_header = any(map(is_known_header, texts[0])) or (len(texts[0]) > 1 and not is_counted)
        labels = texts[0] if has_header else [""] * len(texts[0])
        kept = [
            at
            for at, each in enumerate(texts)
            if (any(rows[at]) and normalise_headers(each) != normalise_headers(labels)) or not has_header
        ]
        self.rows = [rows[at] for at in kept]
        self.columns = [
            Column(at, label, [texts[row][at] for row in kept]) for at, label in enumerate(labels)
        ]
        self.numbering = next((each for each in self.columns if each.is_numbering), None)
        self.guide = self._find_guide()

    @property
    def is_named(self) -> bool:
        """Whether its header says which column has the instructions."""
        return any(each.name in INSTRUCTIONS for each in self.candidates)

    @property
    def is_of_steps(self) -> bool:
        """Whether a table in a document says that it lists steps, or counts rows that hold sentences."""
        is_counted = self.numbering is not None and any(each.mean_words >= 2 for each in self.candidates)
        return len(self.rows) > 1 and bool(self.candidates) and (is_counted or self.is_named)

    @cached_property
    def candidates(self) -> list[Column]:
        """The columns that may hold the instructions, likeliest first."""
        worded = [each for each in self.columns if each.is_worded and each != self.guide]
        named = [each for name in INSTRUCTIONS for each in worded if each.name == name]
        others = [each for each in worded if each not in named]
        # A column of roles or systems repeats itself, and has a word or two in each row.
        return named + sorted(
            others, key=lambda each: (not each.is_distinct, each.mean_words < 1.5 and each.name not in TITLES)
        )

    def _find_guide(self) -> Column | None:
        """Return the column that names each row's guide."""
        worded = [each for each in self.columns if each.is_worded or each.name in TITLES]
        numbers = self.numbering.numbers if self.numbering else []
        restarts = [at for at, each in enumerate(numbers) if at and each == 1 and numbers[at - 1] != 1]
        for column in [each for each in worded if each.name not in INSTRUCTIONS and worded[1:]]:
            names = list(_carried_down(column.cells))
            changes = [at for at in range(1, len(names)) if fold(names[at]) != fold(names[at - 1])]
            counts_on = numbers[1:] and numbers == list(range(1, len(numbers) + 1))
            has_repeats = len(set(map(fold, names))) < len(names)
            has_instructions = any(each.name in INSTRUCTIONS for each in worded)
            if (restarts and changes == restarts) or (
                column.name in TITLES and (has_repeats or (has_instructions and not counts_on))
            ):
                return column
        return None

    def split(self) -> dict[str, list[int]]:
        """Return the rows of each guide, by its title. A spreadsheet often has that only in the first row."""
        titles, guides = dict[str, str](), dict[str, list[int]]()
        for at, title in enumerate(_carried_down(self.guide.cells) if self.guide else [""] * len(self.rows)):
            guides.setdefault(titles.setdefault(fold(title), title), []).append(at)
        return guides

    def to_blocks(self, instruction: Column, rows: Sequence[int]) -> list[Block]:
        """Return the rows as a numbered list. The other columns follow each instruction."""
        others = [each for each in self.columns if each not in (instruction, self.numbering, self.guide)]
        lines = list[Line]()
        for column in [each for each in others if each.name == "description" and self.guide]:
            if column.cells[rows[0]] and len({fold(column.cells[at]) for at in rows} - {""}) == 1:
                lines.append(Line(paragraph(self.rows[rows[0]][column.index])))
                others.remove(column)
        count = 0
        for at in rows:
            row, mark = self.rows[at], self.numbering.cells[at] if self.numbering else ""
            found, filled = _NUMBER.fullmatch(mark), [each for each in row if each]
            if self.numbering and not found and len(filled) == 1 and (row[0] or not row[instruction.index]):
                is_worded = re.search(r"\w", words_of(filled[0]))
                lines += map(Line, heading([paragraph(filled[0])], 2) if is_worded else [])
            elif blocks := [
                *_paragraphs(row[instruction.index]),
                *(each for column in others for each in _detail(column, row)),
            ]:
                # “2.1” is part of step 2 if that has a row of its own. So is a row with no number.
                is_a_part = bool(
                    count and self.numbering and (not found or (found[2] and int(found[1]) == count))
                )
                if is_a_part:
                    lines.append(
                        Line(
                            blocks[0],
                            1,
                            is_item=bool(found),
                            number=_part_number(found[2]) if found else None,
                        )
                    )
                else:
                    count = int(found[1]) if found and not found[2] else -1 if found else count + 1
                    lines.append(
                        Line(
                            blocks[0],
                            0,
                            True,
                            count
                            if count >= 0
                            else sum(not each.indent and each.is_item for each in lines) + 1,
                        )
                    )
                lines += [typed_line(each, 2 * is_a_part + 1) for each in blocks[1:]]
        return nest(lines)


def _part_number(mark: str) -> int:
    return int(mark[1:]) if mark[0] == "." else ord(mark.lower()) - ord("a") + 1


def _carried_down(cells: Sequence[str]) -> Iterator[str]:
    last = ""
    for cell in cells:
        yield (last := cell or last)


def _paragraphs(cell: list[Inline]) -> list[Paragraph]:
    return [
        paragraph(line) for is_break, line in groupby(cell, lambda each: each.type == "break") if not is_break
    ]


def _detail(column: Column, row: Row) -> list[Paragraph]:
    cell = row[column.index]
    is_labelled = (
        column.label and column.name not in (*DETAILS, *INSTRUCTIONS, *TITLES) and words_of(cell).strip()
    )
    return _paragraphs(
        [Text(text=f"{column.label.rstrip(':')}:", marks=["bold"]), Text(text=" "), *cell]
        if is_labelled
        else cell
    )
