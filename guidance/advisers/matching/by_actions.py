"""Which procedure someone's last actions are the beginning of, and how far they have got."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import takewhile
from typing import NamedTuple

from core.language.text import fold
from core.resolver import find_element
from core.screen.elements import Screen
from core.screen.events import ENTRIES, Event
from core.screen.urls import url_matches
from guidance.advisers.matching import ProcedureMatch, ProcedureMatches
from procedures import index_terms as cues
from procedures.models import Procedure, Step
from procedures.services.match_index import cues_of, first_steps
from recorder.mining.screen_index import FRAME
from teams.models import Site

# Evidence. People click around idly, but they seldom fill in a field for nothing.
CLICK, ENTRY = 1.0, 2.0
ENOUGH = 3.0
# Against it: an action that is no step, a step that was not done, and one that there are ways around.
STRAY, MISSED, BYPASSED = 1.0, 1.0, 0.25
LEAD = 0.75


class ObservedAction(NamedTuple):
    event: Event
    cues: set[str]


@dataclass(frozen=True)
class Chain:
    """Actions that are steps of one procedure, in an order that it allows."""

    evidence: float
    steps: tuple[int, ...]
    last_deed: int
    is_flawless: bool


def deeds_of(events: Iterable[Event], sites: Sequence[Site]) -> list[ObservedAction]:
    """A click into a field, or more typing there, is no further action."""
    deeds: list[ObservedAction] = []
    for event in events:
        covering = [site.pk for site in sites if site.covers(event.url)]
        own = {cue for site in covering for cue in cues.of_action(site, event, is_of_any_record=True)}
        if deeds and event.type in ENTRIES and _ref(deeds[-1].event) == _ref(event) is not None:
            deeds.pop()
        deeds.append(ObservedAction(event, own))
    return deeds


def fits(
    deeds: Sequence[ObservedAction], procedures: Iterable[Procedure], screen: Screen | None
) -> ProcedureMatches:
    chains = []
    for procedure in procedures:
        steps = first_steps(list(procedure.current.steps.all()))
        if chain := _best_chain(deeds, steps):
            chains.append((chain, procedure, steps))
    chains.sort(key=lambda each: (-each[0].evidence, each[1].created_at))
    if not chains:
        return ProcedureMatches([], is_clear=False)
    best, _, its_steps = chains[0]
    # One that was recorded from a later page has had less chance to gather evidence.
    rivals = [
        (chain, procedure, steps)
        for chain, procedure, steps in chains[1:]
        if best.evidence - chain.evidence < LEAD or (chain.is_flawless and len(chain.steps) > 1)
        if _rest(chain, steps) != _rest(best, its_steps)
    ]
    found = [_fit(*each, screen, share=1 / (1 + len(rivals))) for each in (chains[0], *rivals)]
    is_clear = not rivals and found[0] is not None and found[0].is_enough
    return ProcedureMatches([each for each in found if each], is_clear)


def _best_chain(deeds: Sequence[ObservedAction], steps: Sequence[Step]) -> Chain | None:
    """Of those that end with the last action."""
    chains: list[Chain] = []
    marks, costs = list(map(cues_of, steps)), list(map(_cost_of_missing, steps))
    for at, deed in enumerate(deeds):
        earlier = list(chains)
        for index, step in enumerate(steps):
            if marks[index].isdisjoint(deed.cues) or not _agrees(deed.event, step):
                continue
            worth, missed = _worth(deed.event), sum(costs[:index])
            excused = sum(costs[index - _stand_ins(deeds[:at], steps[:index]) : index])
            ways = [Chain(worth - missed + excused, (index,), at, is_flawless=not missed)]
            for chain in earlier:
                furthest, strays, others = max(chain.steps), deeds[chain.last_deed + 1 : at], 0
                if index > furthest:
                    others = _stand_ins(strays, steps[furthest + 1 : index])
                    cost = sum(costs[furthest + 1 : index - others])
                elif index not in chain.steps and all(
                    each.action in ENTRIES for each in steps[index : furthest + 1]
                ):
                    cost = -costs[index]
                else:
                    continue
                cost += STRAY * (len(strays) - others)
                evidence = chain.evidence + worth - cost
                is_flawless = chain.is_flawless and not (cost or others)
                ways.append(Chain(evidence, (*chain.steps, index), at, is_flawless))
            chains.append(max(ways, key=lambda each: each.evidence))
    current = [chain for chain in chains if chain.last_deed == len(deeds) - 1]
    return max(current, key=lambda each: each.evidence, default=None)


def _stand_ins(deeds: Sequence[ObservedAction], steps: Sequence[Step]) -> int:
    """
    How many of the last actions are like the last steps, but on a control of another name.

    One recording does not show that a tab or a node was a record. These count neither for nor against.
    """
    pairs = zip(reversed(deeds), reversed(steps), strict=False)
    return len(list(takewhile(lambda pair: _kind_of(pair[0].event) == _kind_of(pair[1].event), pairs)))


def _kind_of(event: Event) -> tuple[object, ...]:
    element = event.element
    return (event.type, element.role, element.tag, element.landmark) if element else (event.type,)


def _agrees(event: Event, step: Step) -> bool:
    if (
        step.action in ("select", "check")
        and step.value
        and event.value
        and fold(step.value) != fold(event.value)
    ):
        return False
    element = event.element
    is_anywhere = element is not None and (element.is_link or element.landmark in FRAME)
    return is_anywhere or _is_its_page(step, event.url)


def _is_its_page(step: Step, *urls: str | None) -> bool:
    return any(all(url_matches(pattern, url) for pattern in step.pages) for url in urls)


def _worth(event: Event) -> float:
    element = event.element
    is_a_search = element and "search" in f"{element.role} {element.landmark} {fold(element.label)}"
    return ENTRY if event.type in ENTRIES and not is_a_search else CLICK


def _cost_of_missing(step: Step) -> float:
    if step.is_optional:
        return 0
    return BYPASSED if step.only_leads_on or step.action in (*ENTRIES, "key") else MISSED


def _rest(chain: Chain, steps: Sequence[Step]) -> list[set[str]]:
    """Two procedures with the same rest are one offer."""
    return list(map(cues_of, steps[max(chain.steps) :]))


def _fit(
    chain: Chain, procedure: Procedure, steps: Sequence[Step], screen: Screen | None, *, share: float
) -> ProcedureMatch | None:
    """None if there is nothing left to help with, or not from this screen."""
    reached = max(chain.steps)
    at = reached + 1
    # The first field of this form that they have passed over.
    for index in reversed(range(reached + 1)):
        if steps[index].action not in ENTRIES:
            break
        at = index if index not in chain.steps and not steps[index].is_optional else at
    position = steps[at].position if at <= reached else steps[reached].position + 1
    step = next((each for each in procedure.current.steps.all() if each.position == position), None)
    if step is None or (screen and not _is_its_page(step, screen.url, screen.first_url or screen.url)):
        return None
    is_lost = (
        screen and step.bundle and not step.bound.record and find_element(step.bundle, screen).index is None
    )
    return ProcedureMatch(
        procedure,
        relevance=share * max(0, min(1, chain.evidence / (ENOUGH + 1))),
        reasons=[f"You have done: {steps[index].words}" for index in chain.steps],
        is_enough=chain.evidence >= ENOUGH,
        step=step,
        problems=["The next step’s control is not in sight."] if is_lost else [],
    )


def _ref(event: Event) -> str | None:
    return event.element.ref if event.element else None
