"""The usual way through a task, what people sometimes add to it, and what is only a variant."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from enum import Enum, auto
from itertools import groupby, takewhile
from typing import Literal

from core.resolver import says_it_writes
from core.screen.events import ENTRIES
from recorder.mining.actions import Action
from recorder.mining.alignment import Step, in_order, only_leads_on
from recorder.mining.screen_index import FRAME

Role = Literal["usual", "optional", "variant"]
"""A variant is another way of doing a usual step, a stray click or a refused attempt. No procedure has it."""

# What happens in a smaller share of the performances is a slip.
RARE = 0.1


class Effect(Enum):
    ENTERS = auto()
    FINISHES = auto()
    CHANGES = auto()
    LEADS_ON = auto()
    OPENS_A_MENU = auto()
    NOTHING = auto()
    REFUSED = auto()


_OF_USE = {Effect.ENTERS, Effect.FINISHES, Effect.CHANGES}
_IDLE = {Effect.OPENS_A_MENU, Effect.NOTHING}


def effect_of(action: Action) -> Effect:
    event, element = action.event, action.event.element
    if action.was_refused:
        return Effect.REFUSED
    if event.type in ENTRIES or event.type in ("copy", "drag"):
        return Effect.ENTERS
    if action.is_confirmed or event.type == "submit" or (event.target and says_it_writes(event.target)):
        return Effect.FINISHES
    if action.leaves or only_leads_on(action) or (element and element.is_link):
        return Effect.LEADS_ON
    if element and element.landmark in FRAME:
        return Effect.OPENS_A_MENU
    return Effect.CHANGES if action.has_effect else Effect.NOTHING


def outline(paths: Sequence[Sequence[Step]], effects: Mapping[Step, Effect]) -> dict[Step, Role]:
    """The usual and the optional steps, in their order. `paths` has the latest first."""
    paths = [_unrefused(path, effects) for path in paths]
    usual = _most_typical(paths, effects)
    goal = next((step for step in reversed(usual) if effects[step] == Effect.FINISHES), usual[-1])
    added, left_out = Counter[Step](), Counter[Step]()
    for path in paths:
        missed = set(usual) - set(path)
        for extra, passed in _detours(path, usual):
            if _stands_in(extra, missed.intersection(passed), effects):
                missed -= {step for step in passed if effects[step] != Effect.ENTERS}
            elif not _OF_USE.isdisjoint(effects[step] for step in extra):
                added.update(step for step in extra if effects[step] != Effect.NOTHING)
        # Someone who gave up, or who was there already, did not find the steps needless.
        if goal not in missed:
            left_out.update(missed.difference(_way_to(path, usual, effects)))

    optional = {step for step, count in (added + left_out).items() if count >= RARE * len(paths)}
    strays = {step for step in usual if effects[step] in _IDLE and 2 * left_out[step] >= len(paths)}
    usual, optional = [step for step in usual if step not in strays], optional - strays
    kept = [[step for step in path if step in optional or step in usual] for path in paths]
    order = in_order([*[usual] * len(paths), *kept])
    return {step: "optional" if step in optional else "usual" for step in order}


def _way_to(path: Sequence[Step], usual: Sequence[Step], effects: Mapping[Step, Effect]) -> Iterator[Step]:
    """The usual steps that only lead to where this performance began."""
    return takewhile(lambda step: step not in path and effects[step] not in _OF_USE, usual)


def _unrefused(path: Sequence[Step], effects: Mapping[Step, Effect]) -> Sequence[Step]:
    """A refusal that ends a performance was not put right, and may be all that was recorded."""
    return [*(step for step in path[:-1] if effects[step] != Effect.REFUSED), path[-1]]


def _most_typical(paths: Sequence[Sequence[Step]], effects: Mapping[Step, Effect]) -> Sequence[Step]:
    """One that someone did take, since the commonest steps of several may not fit together."""
    counts = Counter(step for path in paths for step in path)

    def merit(path: Sequence[Step]) -> tuple[int, ...]:
        setting_out = len(list(takewhile(lambda step: effects[step] == Effect.LEADS_ON, path)))
        finishes = any(effects[step] == Effect.FINISHES for step in path)
        agreement = sum(2 * counts[step] - len(paths) for step in path)
        return agreement, finishes, 2 * setting_out - len(path), paths.count(path)

    return max(paths, key=merit)


def _detours(path: Sequence[Step], usual: Sequence[Step]) -> Iterator[tuple[list[Step], Sequence[Step]]]:
    """Each run of steps off the usual path, with the usual steps between its two ends."""
    runs = [(is_usual, list(run)) for is_usual, run in groupby(path, lambda step: step in usual)]
    for at, (is_usual, run) in enumerate(runs):
        if not is_usual:
            start = usual.index(runs[at - 1][1][-1]) + 1 if at else 0
            end = usual.index(runs[at + 1][1][0]) if at + 1 < len(runs) else len(usual)
            yield run, usual[start:end]


def _stands_in(extra: Sequence[Step], missed: set[Step], effects: Mapping[Step, Effect]) -> bool:
    """As Enter does for Save. One field does not stand in for another."""
    return all(any(effects[step] not in {Effect.ENTERS, *_IDLE} for step in each) for each in (extra, missed))
