"""Classification of a task's steps as usual, optional or variant."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from enum import Enum, auto
from itertools import groupby, takewhile
from typing import Literal

from core.resolver import suggests_write
from core.screen.events import ENTRIES
from recorder.mining.actions import Action
from recorder.mining.alignment import Step, merge_paths, only_navigates
from recorder.mining.screen_index import MENUS

Role = Literal["usual", "optional", "variant"]
"""A variant is another way of doing a usual step, a stray click or a refused attempt. No procedure has it."""

# A deviation in a smaller share of the occurrences is ignored as a mistake.
RARE = 0.1


class StepKind(Enum):
    ENTERS = auto()
    FINISHES = auto()
    CHANGES = auto()
    LEADS_ON = auto()
    OPENS_A_MENU = auto()
    NOTHING = auto()
    REFUSED = auto()


_USEFUL = {StepKind.ENTERS, StepKind.FINISHES, StepKind.CHANGES}
_IDLE = {StepKind.OPENS_A_MENU, StepKind.NOTHING}


def classify(action: Action) -> StepKind:
    event, element = action.event, action.event.element
    if action.was_refused:
        return StepKind.REFUSED
    if event.type in ENTRIES or event.type in ("copy", "drag"):
        return StepKind.ENTERS
    if action.is_confirmed or event.type == "submit" or (event.target and suggests_write(event.target)):
        return StepKind.FINISHES
    if action.changes_screen or only_navigates(action) or (element and element.is_link):
        return StepKind.LEADS_ON
    if element and element.landmark in MENUS:
        return StepKind.OPENS_A_MENU
    return StepKind.CHANGES if action.has_effect else StepKind.NOTHING


def assign_roles(paths: Sequence[Sequence[Step]], kinds: Mapping[Step, StepKind]) -> dict[Step, Role]:
    """Return the usual and optional steps in order, with their roles. `paths` has the latest first."""
    paths = [_without_refusals(path, kinds) for path in paths]
    usual = _most_typical(paths, kinds)
    goal = next((step for step in reversed(usual) if kinds[step] == StepKind.FINISHES), usual[-1])
    added, left_out = Counter[Step](), Counter[Step]()
    for path in paths:
        missed = set(usual) - set(path)
        for extra, passed in _detours(path, usual):
            if _substitutes(extra, missed.intersection(passed), kinds):
                missed -= {step for step in passed if kinds[step] != StepKind.ENTERS}
            elif not _USEFUL.isdisjoint(kinds[step] for step in extra):
                added.update(step for step in extra if kinds[step] != StepKind.NOTHING)
        # A step does not count as left out if the person gave up, or started beyond it.
        if goal not in missed:
            left_out.update(missed.difference(_lead_in(path, usual, kinds)))

    optional = {step for step, count in (added + left_out).items() if count >= RARE * len(paths)}
    strays = {step for step in usual if kinds[step] in _IDLE and 2 * left_out[step] >= len(paths)}
    usual, optional = [step for step in usual if step not in strays], optional - strays
    kept = [[step for step in path if step in optional or step in usual] for path in paths]
    order = merge_paths([*[usual] * len(paths), *kept])
    return {step: "optional" if step in optional else "usual" for step in order}


def _lead_in(path: Sequence[Step], usual: Sequence[Step], kinds: Mapping[Step, StepKind]) -> Iterator[Step]:
    """Return the usual steps that only lead to where this path began."""
    return takewhile(lambda step: step not in path and kinds[step] not in _USEFUL, usual)


def _without_refusals(path: Sequence[Step], kinds: Mapping[Step, StepKind]) -> Sequence[Step]:
    """Drop refused steps. A last one stays, since it was never corrected and may be the only step."""
    return [*(step for step in path[:-1] if kinds[step] != StepKind.REFUSED), path[-1]]


def _most_typical(paths: Sequence[Sequence[Step]], kinds: Mapping[Step, StepKind]) -> Sequence[Step]:
    """Return the most typical real path, since the commonest steps of several paths may not go together."""
    counts = Counter(step for path in paths for step in path)

    def score(path: Sequence[Step]) -> tuple[int, ...]:
        lead_in = len(list(takewhile(lambda step: kinds[step] == StepKind.LEADS_ON, path)))
        finishes = any(kinds[step] == StepKind.FINISHES for step in path)
        agreement = sum(2 * counts[step] - len(paths) for step in path)
        return agreement, finishes, 2 * lead_in - len(path), paths.count(path)

    return max(paths, key=score)


def _detours(path: Sequence[Step], usual: Sequence[Step]) -> Iterator[tuple[list[Step], Sequence[Step]]]:
    """Yield each run of steps off the usual path, with the usual steps between its two ends."""
    runs = [(is_usual, list(run)) for is_usual, run in groupby(path, lambda step: step in usual)]
    for at, (is_usual, run) in enumerate(runs):
        if not is_usual:
            start = usual.index(runs[at - 1][1][-1]) + 1 if at else 0
            end = usual.index(runs[at + 1][1][0]) if at + 1 < len(runs) else len(usual)
            yield run, usual[start:end]


def _substitutes(extra: Sequence[Step], missed: set[Step], kinds: Mapping[Step, StepKind]) -> bool:
    """Whether the extra steps replace the missed ones, as Enter does Save. Fields never replace fields."""
    return all(any(kinds[step] not in {StepKind.ENTERS, *_IDLE} for step in each) for each in (extra, missed))
