"""A guide whose steps have been found, before its pictures are read.

What stands between two steps joins the first, so that each step keeps the number that its source gives it.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import takewhile
from typing import NamedTuple

from composer.text.documents import Block, Heading, Paragraph, Quote
from core import limits
from core.messages import say_count
from procedures.imports.markers import find_aside
from procedures.imports.sources import Source, paragraph, says, without_start, words_of

TOO_MANY = say_count(
    "Choose between 1 and {count:,} guide to import.",
    "Choose between 1 and {count:,} guides to import.",
    limits.GUIDES_AN_IMPORT,
)


@dataclass
class OutlineStep:
    blocks: list[Block]
    heading: str = ""
    number: int | None = None
    """The number that the source gives it."""
    kind: str = "manual"


@dataclass
class Outline:
    source: Source
    title: str
    description: list[Block] = field(default_factory=list)
    steps: list[OutlineStep] = field(default_factory=list)


class Reading(NamedTuple):
    """One way to read a file."""

    key: str
    label: str
    outlines: list[Outline]


Part = Block | OutlineStep


def build_outline(source: Source, parts: Sequence[Part]) -> Outline:
    outline, between = Outline(source, source.title), list[Block]()
    level = min((each.level for each in parts[_first_step(parts) :] if isinstance(each, Heading)), default=0)
    for part in parts:
        if not isinstance(part, OutlineStep):
            is_an_aside = isinstance(part, Paragraph) and aside_of(part)
            between.append(Quote.model_construct(type="quote", blocks=[part]) if is_an_aside else part)
            continue
        step = _with_kind(replace(part, blocks=list(part.blocks)))
        cut = next((at for at in reversed(range(len(between))) if isinstance(between[at], Heading)), None)
        # Above the first step, a heading with text is the description's, unless later sections have the like.
        if cut is not None and (
            outline.steps or not says(between[cut + 1 :]) or getattr(between[cut], "level", 0) == level
        ):
            step.blocks[:0] = between[cut + 1 :]
            step.heading, between = _take_headings(between[: cut + 1])
        (outline.steps[-1].blocks if outline.steps else outline.description).extend(between)
        outline.steps.append(step)
        between = []
    if outline.steps:
        _add_ending(outline, between)
    return outline


def _first_step(parts: Sequence[Part]) -> int:
    return next((at for at, each in enumerate(parts) if isinstance(each, OutlineStep)), 0)


def _take_headings(blocks: list[Block]) -> tuple[str, list[Block]]:
    """Split off the headings at the end, and join them into one."""
    count = len(list(takewhile(lambda each: isinstance(each, Heading), reversed(blocks))))
    return ": ".join(says([each]).removeprefix("# ") for each in blocks[len(blocks) - count :]), blocks[
        : len(blocks) - count
    ]


def _add_ending(outline: Outline, blocks: list[Block]) -> None:
    """Add what follows the last step as notes, where they shift no step's number."""
    headings, is_open = list[Block](), False
    for block in blocks:
        if isinstance(block, Heading):
            headings.append(block)
        elif headings or aside_of(block) or (isinstance(block, Paragraph) and says([block]) and not is_open):
            outline.steps.append(_with_kind(OutlineStep([block], _take_headings(headings)[0], kind="note")))
            headings, is_open = [], outline.steps[-1].kind == "note"
        else:
            outline.steps[-1].blocks.append(block)
    outline.steps[-1].blocks += headings


def aside_of(block: Block) -> tuple[str, int] | None:
    first = block.blocks[0] if isinstance(block, Quote) else block
    return find_aside(words_of(first.children)) if isinstance(first, Paragraph) else None


def _with_kind(step: OutlineStep) -> OutlineStep:
    """Make a step that begins with “Tip:”, “Note:” or “Warning:” one of that kind."""
    if not (aside := aside_of(step.blocks[0])):
        return step
    first, *rest = (
        [*step.blocks[0].blocks, *step.blocks[1:]] if isinstance(step.blocks[0], Quote) else step.blocks
    )
    blocks = [paragraph(without_start(getattr(first, "children", []), aside[1])), *rest]
    return replace(step, kind=aside[0], blocks=blocks) if says(blocks) else step


def split_at_restarts(outline: Outline) -> Iterator[Outline]:
    guide = replace(outline, steps=[])
    for step in outline.steps:
        if step.number == 1 and step.heading and guide.steps:
            if guide.description is outline.description and guide.steps[0].heading:
                guide.title = f"{outline.title}: {guide.steps[0].heading}"
                guide.steps[0] = replace(guide.steps[0], heading="")
            yield guide
            guide, step = Outline(outline.source, step.heading), replace(step, heading="")
        guide.steps.append(step)
    yield guide
