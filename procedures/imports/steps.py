"""Finds the steps in a document, whatever file it came from."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import takewhile, zip_longest

from composer.text.documents import (
    Block,
    Break,
    BulletList,
    Heading,
    Inline,
    OrderedList,
    Paragraph,
    Table,
    Text,
)
from core.language.text import shorten
from core.messages import say
from procedures.imports.columns import StepTable
from procedures.imports.contents import drop_contents, drop_credits
from procedures.imports.export_phrases import count_in_byline
from procedures.imports.markers import LABELLED, Number, find_number
from procedures.imports.outlines import (
    Outline,
    OutlineStep,
    Part,
    Reading,
    aside_of,
    build_outline,
    split_at_restarts,
)
from procedures.imports.sources import NoGuide, Source, paragraph, says, without_start, words_of


def find_readings(source: Source) -> list[Reading]:
    """Return the ways in which the document can be read, likeliest first."""
    source, blocks = _take_title(source)
    blocks = drop_contents(drop_credits(blocks, source.notes), source.notes)
    blocks = _expand_tables([part for each in blocks for part in _split_numbered_lines(each)])
    # An export's byline is dropped, since the first edit would make it wrong.
    counts = (count_in_byline(says([each])) for each in blocks)
    bylines = {at: count for at, count in enumerate(counts) if count is not None}
    blocks = _unify_labels([each for at, each in enumerate(blocks) if at not in bylines])
    blocks = blocks if bylines else list(_promote_labels(blocks))
    readings = _numbered_readings(source, blocks) or _unnumbered_readings(source, blocks)
    stated = sum(bylines.values())
    for reading, is_likeliest in _one_list_readings(source, blocks, stated, readings[0].key):
        readings.insert(0 if is_likeliest else len(readings), reading)
    distinct = {
        str([len(each.steps) for each in reading.outlines]): reading for reading in reversed(readings)
    }
    if not (found := [each for each in readings if each in distinct.values() and each.outlines[0].steps]):
        raise NoGuide(say("There is no text in it."))
    return found


def by_numbers(source: Source, blocks: Sequence[Block]) -> Outline:
    return build_outline(source, list(_numbered_parts(blocks, with_headings=True)))


def _numbered_readings(source: Source, blocks: list[Block]) -> list[Reading]:
    every, lists = (list(_numbered_parts(blocks, with_headings=each)) for each in (True, False))
    count, listed = (sum(isinstance(each, OutlineStep) for each in parts) for parts in (every, lists))
    if not count:
        return []
    readings = [
        Reading("numbers", say("Each numbered heading or item is a step"), [build_outline(source, every)])
    ]
    numbered = [number for each in blocks if isinstance(each, Heading) and (number := _number_of(each))]
    if inside := listed - (count - len(numbered)) if numbered else 0:
        # “1. Purpose”, “2. Scope” and “3. Procedure” are sections, and the list in the last has the steps.
        are_sections = inside >= len(numbered) and not any(each.is_worded for each in numbered)
        own = Reading(
            "lists",
            say("Numbered headings are sections, and their lists have the steps"),
            [build_outline(source, lists)],
        )
        readings.insert(0 if are_sections else 1, own)
    if len(guides := list(split_at_restarts(readings[0].outlines[0]))) > 1:
        readings.append(
            Reading("guides", say("Each section that counts from 1 again is a guide of its own"), guides)
        )
    sections = build_outline(source, list(_heading_parts(blocks)))
    if (
        not numbered
        and len(sections.steps)
        > 2 * len({each.heading for each in readings[0].outlines[0].steps if each.number}) + 1
    ):
        readings.append(Reading("headings", say("Each heading is a step"), [sections]))
    return readings


def _one_list_readings(
    source: Source, blocks: list[Block], stated: int, likeliest: str
) -> Iterator[tuple[Reading, bool]]:
    """If several lists count from 1, yield a reading in which only one has the steps, and if it is likely.

    The others may be what is needed beforehand, or a policy's clauses. `stated` is a byline's count of steps.
    """
    lists: dict[int, list[str]] = {}
    for at, block in enumerate(blocks):
        if isinstance(block, OrderedList):
            lists.setdefault(at if block.start == 1 or not lists else max(lists), []).extend(
                map(says, block.items)
            )
    if len(lists) < 2 or (likeliest != "lists" and any(map(_number_of, blocks))):
        return
    is_as_stated = len(lists[max(lists)]) == stated
    start = (
        max(lists)
        if is_as_stated
        else max(lists, key=lambda at: (_are_sentences(lists[at]), len(lists[at]), at))
    )
    end, own = min((at for at in lists if at > start), default=len(blocks)), lists.pop(start)
    parts = [*blocks[:start], *_numbered_parts(blocks[start:end], with_headings=False), *blocks[end:]]
    are_clauses = likeliest == "lists" and all(2 * len(each) <= len(own) for each in lists.values())
    are_things = _are_sentences(own) and not any(map(_are_sentences, lists.values())) and start > min(lists)
    label = say("Only the list that begins with “{text}” has the steps", text=shorten(own[0], 40))
    yield (
        Reading("one-list", label, [build_outline(source, parts)]),
        is_as_stated or (not stated and (are_clauses or are_things)),
    )


def _are_sentences(items: list[str]) -> bool:
    return 2 * sum(bool(re.search(r"[.!?:。：](?:\s|$)", each)) for each in items) > len(items)


def _promote_labels(blocks: list[Block]) -> Iterator[Block]:
    """Take a short bold line above a list that counts from 1 for its heading."""
    for block, following in zip_longest(blocks, blocks[1:]):
        is_bold = isinstance(block, Paragraph) and all(
            "bold" in getattr(each, "marks", ()) for each in block.children
        )
        if (
            is_bold
            and isinstance(following, OrderedList)
            and following.start == 1
            and not _number_of(block)
            and not aside_of(block)
            and 0 < len(text := says([block])) < 80
            and not text.endswith((".", "!"))
        ):
            yield Heading(type="heading", level=3, children=[Text(text=" ".join(text.rstrip(":").split()))])
        else:
            yield block


def _unnumbered_readings(source: Source, blocks: list[Block]) -> list[Reading]:
    bullets: list[Part] = [
        part
        for each in blocks
        for part in (map(OutlineStep, each.items) if isinstance(each, BulletList) else [each])
    ]
    ways: dict[tuple[str, str], Sequence[Part]] = {
        ("paragraphs", say("Each paragraph is a step")): list(_paragraph_parts(blocks)),
        ("bullets", say("Each bullet is a step")): bullets,
        ("headings", say("Each heading is a step")): list(_heading_parts(blocks)),
    }
    counts = {name: sum(isinstance(each, OutlineStep) for each in parts) for name, parts in ways.items()}
    likeliest = max(
        counts,
        key=lambda each: (
            counts[each] - (each[0] == "paragraphs") / 2 * (counts[each] < 2),
            each[0] == "paragraphs",
        ),
    )
    names = [likeliest, *(each for each in ways if each != likeliest and counts[each] > 1)]
    if not counts[likeliest] and blocks:
        ways[likeliest] = [OutlineStep(blocks)]
    return [Reading(*each, [build_outline(source, ways[each])]) for each in names]


def _take_title(source: Source) -> tuple[Source, list[Block]]:
    """Split off the first heading if it is the title, and not that of the first of several sections."""
    start = len(list(takewhile(lambda each: not says([each]), source.blocks)))
    first, *rest = source.blocks[start:] or [Paragraph()]
    if not isinstance(first, Heading) or _number_of(first):
        return source, source.blocks
    if first.level > 1 and not all(
        _number_of(each) for each in rest if isinstance(each, Heading) and each.level <= first.level
    ):
        return source, source.blocks
    # A picture above the title is a logo.
    return replace(source, title=says([first])), rest


def _number_of(block: Block) -> Number | None:
    return find_number(words_of(block.children)) if isinstance(block, Paragraph | Heading) else None


def _split_numbered_lines(block: Block) -> Iterator[Block]:
    """Split a paragraph whose lines are numbered steps."""
    if not isinstance(block, Paragraph) or not (
        _number_of(block) or sum(bool(find_number(each)) for each in words_of(block.children).split("\n")) > 1
    ):
        yield block
        return
    start, nodes = 0, block.children
    for at, node in enumerate(nodes):
        if isinstance(node, Break) and find_number(words_of(nodes[at + 1 : at + 5])):
            yield paragraph(nodes[start:at])
            start = at
    yield paragraph(nodes[start:])


def _expand_tables(blocks: list[Block]) -> list[Block]:
    """Replace each table of steps with a list. Beside numbered steps, its header has to say “step”."""
    has_numbers = any(
        isinstance(each, OrderedList)
        or (isinstance(each, Paragraph) and _number_of(each))
        or ((own := _number_of(each)) and own.is_worded)
        for each in blocks
    )
    expanded: list[Block] = []
    for block in blocks:
        table = StepTable(block.rows) if isinstance(block, Table) else None
        if (
            table
            and table.is_of_steps
            and (
                not has_numbers
                or any(each.name.startswith(("step", "instruction")) for each in table.columns)
            )
        ):
            table.guide = None
            expanded += table.to_blocks(table.candidates[0], range(len(table.rows)))
        else:
            expanded.append(block)
    return expanded


def _unify_labels(blocks: list[Block]) -> list[Block]:
    """If nothing else is numbered, take a word in any language that counts 1, 2, 3 for “Step”."""
    if any(isinstance(each, OrderedList) or _number_of(each) for each in blocks):
        return blocks
    found = {
        at: match
        for at, each in enumerate(blocks)
        if isinstance(each, Paragraph | Heading) and (match := LABELLED.match(words_of(each.children)))
    }
    word = next((each[1] for each in found.values()), "")
    own = {at: each for at, each in found.items() if each[1] == word}
    if len(own) < 2 or [int(each[2]) for each in own.values()] != list(range(1, len(own) + 1)):
        return blocks
    return [
        each.replace(
            children=[Text(text=f"Step {own[at][2]}: "), *without_start(each.children, own[at].end())]
        )
        if at in own and isinstance(each, Paragraph | Heading)
        else each
        for at, each in enumerate(blocks)
    ]


def _numbered_parts(blocks: Sequence[Block], *, with_headings: bool) -> Iterator[Part]:
    at, last = 0, None
    while at < len(blocks):
        block, at = blocks[at], at + 1
        number = Number(block.start, 0) if isinstance(block, OrderedList) else _number_of(block)
        if isinstance(block, Heading) and number and with_headings:
            body = _section(blocks, at, partial(_ends_step, block.level, number.is_worded))
            yield OutlineStep(
                _titled(without_start(block.children, number.length), body), number=number.value
            )
            at, last = at + len(body), None
        elif isinstance(block, Heading) or number is None:
            yield block
            last = None if isinstance(block, Heading) else last
        elif last and _is_a_sublist(number, last, blocks, at):
            yield block
        elif isinstance(block, OrderedList):
            yield from (
                OutlineStep(list(item), number=block.start + index) for index, item in enumerate(block.items)
            )
            last = Number(block.start + len(block.items) - 1, 0)
        elif isinstance(block, Paragraph):
            body = list(
                takewhile(
                    lambda each: (
                        not isinstance(each, Heading | OrderedList)
                        and not _number_of(each)
                        and not aside_of(each)
                    ),
                    blocks[at : at + 50],
                )
            )
            yield OutlineStep(
                [paragraph(without_start(block.children, number.length)), *body], number=number.value
            )
            at, last = at + len(body), number


def _ends_step(level: int, is_worded: bool, later: Heading) -> bool:
    return later.level <= level or (is_worded and _is_worded(later))


def _is_worded(block: Block) -> bool:
    return bool((number := _number_of(block)) and number.is_worded)


def _is_a_sublist(number: Number, last: Number, blocks: Sequence[Block], at: int) -> bool:
    """Whether numbering that stands below a step is part of it. `at` is the index of what follows."""
    if last.is_worded != number.is_worded:
        return last.is_worded
    if number.value == last.value + 1:
        return False
    if last.length and not number.length:
        return True
    # The steps go on further down.
    later = _section(blocks, at, lambda each: True)
    return not number.length and any(
        isinstance(each, OrderedList) and each.start == last.value + 1 for each in later
    )


def _section(blocks: Sequence[Block], start: int, ends_it: Callable[[Heading], bool]) -> list[Block]:
    following = (blocks[at] for at in range(start, len(blocks)))
    return list(takewhile(lambda each: not (isinstance(each, Heading) and ends_it(each)), following))


def _titled(title: list[Inline], body: list[Block]) -> list[Block]:
    """Return a heading's words as a step's first line, in bold if more text follows."""
    is_bold = bool(says(body))
    return [
        paragraph(each.with_mark("bold") if is_bold and isinstance(each, Text) else each for each in title),
        *body,
    ]


def _heading_parts(blocks: Sequence[Block]) -> Iterator[Part]:
    """Yield a step for each heading of the highest level that has several."""
    levels = [each.level for each in blocks if isinstance(each, Heading)]
    level, at = (
        min((each for each in set(levels) if levels.count(each) > 1), default=max(levels, default=0)),
        0,
    )
    while at < len(blocks):
        block, at = blocks[at], at + 1
        if isinstance(block, Heading) and block.level == level:
            body = _section(blocks, at, lambda each: each.level <= level)
            yield OutlineStep(_titled(block.children, body))
            at += len(body)
        else:
            yield block


def _paragraph_parts(blocks: Sequence[Block]) -> Iterator[Part]:
    """Yield a step for each paragraph. Those above the first heading describe the guide."""
    start = next((at for at, each in enumerate(blocks) if isinstance(each, Heading)), 0)
    start *= sum(isinstance(each, Heading) for each in blocks) > 1 or start < len(blocks) / 2
    step = None
    for at, block in enumerate(blocks):
        if at >= start and isinstance(block, Paragraph) and says([block]):
            yield (step := OutlineStep([block]))
        elif step and not isinstance(block, Heading):
            step.blocks.append(block)
        else:
            yield block
            step = None
