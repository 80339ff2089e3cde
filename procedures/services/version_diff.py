"""Comparison of two versions."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from difflib import SequenceMatcher
from typing import Literal

from composer.text.documents import Text
from composer.text.plain import with_plain
from core.conditions.types import describe_condition
from core.effects.classifier import ACCESS_LABELS
from core.messages import say
from core.resolver.sameness import describe_differences
from procedures.models import Step, Version

Piece = tuple[Literal["same", "removed", "added"], str]
# Below this similarity, the old and new texts are shown whole, and not word by word.
REWRITTEN = 0.4
# The note to show when any of these fields differs.
OTHER_CHANGES = {
    ("alt_text",): say("Its picture has another description."),
    ("kind",): say("It is another kind of step."),
    ("screenshot_id",): say("It has another screenshot."),
    ("result_screenshot_id",): say("The picture of its result has changed."),
    ("markup",): say("Its screenshot is cropped or marked otherwise."),
    ("binding", "value", "option"): say("What it enters has changed."),
    ("composition",): say("What it writes has changed."),
    ("logic",): say("How it decides, waits or repeats has changed."),
    ("example",): say("Its example has changed."),
    ("options",): say("Its answers have changed."),
    ("depends_on", "on_answer"): say("It is done after another answer."),
    ("included_id",): say("It includes another procedure."),
    ("url", "site_id"): say("It is done on another page."),
    ("action", "destination"): say("Its action has changed."),
}


@dataclass(frozen=True)
class StepChange:
    status: Literal["same", "changed", "added", "removed"]
    old: Step | None
    new: Step | None
    words: list[Piece]
    notes: list[str]


@dataclass(frozen=True)
class Comparison:
    details: dict[str, list[Piece]]
    """The title, description and phrases that differ, by field name."""
    steps: list[StepChange]


def compare(old: Version | None, new: Version) -> Comparison:
    before, after = (
        {step.key: step for step in each.steps.select_related("screenshot")} if each else {}
        for each in (old, new)
    )
    details = {
        name: _diff_words(getattr(old, name, ""), getattr(new, name))
        for name in ("title", "description", "phrases")
        if any(
            getattr(new, each, None) != getattr(old or Version(), each, None)
            for each in (name, f"rich_{name}")
        )
    }
    steps, then, now = [], list(before), list(after)
    matcher = SequenceMatcher(None, then, now, autojunk=False)
    for kind, start, end, new_start, new_end in matcher.get_opcodes():
        gone = [before[key] for key in then[start:end] if key not in after]
        steps += [StepChange("removed", each, None, [("removed", str(each))], []) for each in gone]
        has_moved = kind != "equal"
        steps += [_compare_step(before.get(key), after[key], has_moved) for key in now[new_start:new_end]]
    return Comparison(details, steps)


def _compare_step(old: Step | None, new: Step, has_moved: bool) -> StepChange:
    if old is None:
        return StepChange("added", None, new, [("added", str(new))], list(_describe_links(None, new)))
    notes = [
        *([say("Moved from step {number}.", number=old.position + 1)] if has_moved else []),
        *_describe_changes(old, new),
    ]
    is_same = not has_moved and old.fingerprint == new.fingerprint and old.recorded == new.recorded
    return StepChange("same" if is_same else "changed", old, new, _diff_words(str(old), str(new)), notes)


def _describe_changes(old: Step, new: Step) -> Iterator[str]:
    if old.heading != new.heading:
        yield (
            say("Its heading is now “{heading}”.", heading=new.heading)
            if new.heading
            else say("Its heading “{heading}” is gone.", heading=old.heading)
        )
    if old.rich_instruction != new.rich_instruction:
        yield from _describe_links(old, new)
        if with_plain(old.document, new.instruction) != new.document:
            yield say("Its formatting has changed.")
    if old.is_optional != new.is_optional:
        yield say("It is optional now.") if new.is_optional else say("It is no longer optional.")
    if old.access != new.access:
        yield (
            say("An editor has marked it “{label}”.", label=ACCESS_LABELS[new.access])
            if new.access
            else say(
                "It is no longer marked “{label}”, so the evidence decides.", label=ACCESS_LABELS[old.access]
            )
        )
    if old.recorded != new.recorded:
        is_forgotten = old.recorded.is_observed and not new.recorded.is_observed
        yield (
            say("The app’s answers to it will be learnt from the next verified run.")
            if is_forgotten
            else say("The app is expected to answer it differently.")
        )
    if old.target != new.target:
        found = (
            list(describe_differences(old.parsed_target, new.parsed_target))
            if old.parsed_target and new.parsed_target
            else []
        )
        yield from found or [
            say("Its control has been picked again.") if old.target else say("It has a control now.")
        ]
    then, now = ([*step.before, *step.after] for step in (old, new))
    yield from (
        say("Condition removed: {condition}.", condition=describe_condition(each, old.parsed_target))
        for each in then
        if each not in now
    )
    yield from (
        say("Condition added: {condition}.", condition=describe_condition(each, new.parsed_target))
        for each in now
        if each not in then
    )
    for fields, words in OTHER_CHANGES.items():
        if any(getattr(old, name) != getattr(new, name) for name in fields):
            yield words


def _describe_links(old: Step | None, new: Step) -> Iterator[str]:
    """Name each new link's address, since the words of a link do not show a reviewer where it leads."""
    then, now = (
        dict.fromkeys(node.href for node, *_ in each.document.walk() if isinstance(node, Text) and node.href)
        for each in (old or Step(), new)
    )
    yield from (say("It links to {address} now.", address=each) for each in now if each not in then)


def _diff_words(old: str, new: str) -> list[Piece]:
    then, now = (re.findall(r"\w+|\W", text) for text in (old, new))
    pieces: list[Piece] = []
    if SequenceMatcher(None, re.findall(r"\w+", old), re.findall(r"\w+", new)).ratio() < REWRITTEN:
        then, now = [old], [f" {new}" if old and new else new]
    for kind, start, end, new_start, new_end in SequenceMatcher(None, then, now).get_opcodes():
        was, is_now = "".join(then[start:end]), "".join(now[new_start:new_end])
        pieces += [("same", was)] if kind == "equal" else [("removed", was), ("added", is_now)]
    return [each for each in pieces if each[1]]
