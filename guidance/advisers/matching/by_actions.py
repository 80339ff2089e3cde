"""Finds the procedure that a person's last actions begin, and the step that they have reached."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import takewhile
from typing import NamedTuple

from core.language.text import fold
from core.messages import say
from core.resolver import find_element
from core.screen.elements import Screen
from core.screen.events import ENTRIES, Event
from core.screen.urls import url_matches
from guidance.advisers.matching import ProcedureMatch, ProcedureMatches
from procedures import index_terms
from procedures.models import Procedure, Step
from procedures.services.match_index import action_terms, first_steps
from recorder.mining.screen_index import MENUS
from teams.models import Site

# Evidence for a match. People click around idly, but they seldom fill in a field for nothing.
CLICK, ENTRY = 1.0, 2.0
ENOUGH = 3.0
# Penalties: an action that is not a step, a step that was not done, and such a step that can be bypassed.
STRAY, MISSED, BYPASSED = 1.0, 1.0, 0.25
LEAD = 0.75


class ObservedAction(NamedTuple):
    event: Event
    terms: set[str]


@dataclass(frozen=True)
class Chain:
    """A sequence of actions that match steps of one procedure, in an order that it allows."""

    evidence: float
    steps: tuple[int, ...]
    last_action: int
    is_flawless: bool


def observe_actions(events: Iterable[Event], sites: Sequence[Site]) -> list[ObservedAction]:
    """Pair events with their index terms. An entry replaces the click or typing just before it there."""
    actions: list[ObservedAction] = []
    for event in events:
        covering = [site.pk for site in sites if site.covers(event.url)]
        terms = {
            each for pk in covering for each in index_terms.from_action(pk, event, is_of_any_record=True)
        }
        if actions and event.type in ENTRIES and _ref(actions[-1].event) == _ref(event) is not None:
            actions.pop()
        actions.append(ObservedAction(event, terms))
    return actions


def match(
    actions: Sequence[ObservedAction], procedures: Iterable[Procedure], screen: Screen | None
) -> ProcedureMatches:
    chains = []
    for procedure in procedures:
        steps = first_steps(list(procedure.current.steps.all()))
        if chain := _best_chain(actions, steps):
            chains.append((chain, procedure, steps))
    chains.sort(key=lambda each: (-each[0].evidence, each[1].created_at))
    if not chains:
        return ProcedureMatches([], is_clear=False)
    best, _, best_steps = chains[0]
    # One that was recorded from a later page has had less chance to gather evidence.
    alternatives = [
        (chain, procedure, steps)
        for chain, procedure, steps in chains[1:]
        if best.evidence - chain.evidence < LEAD or (chain.is_flawless and len(chain.steps) > 1)
        if _remaining_terms(chain, steps) != _remaining_terms(best, best_steps)
    ]
    share = 1 / (1 + len(alternatives))
    found = [_to_match(*each, screen, share=share) for each in (chains[0], *alternatives)]
    is_clear = not alternatives and found[0] is not None and found[0].is_enough
    return ProcedureMatches([each for each in found if each], is_clear)


def _best_chain(actions: Sequence[ObservedAction], steps: Sequence[Step]) -> Chain | None:
    """Return the chain with the most evidence among those that end with the last action."""
    chains: list[Chain] = []
    step_terms, costs = list(map(action_terms, steps)), list(map(_cost_of_missing, steps))
    for at, action in enumerate(actions):
        earlier = list(chains)
        for index, step in enumerate(steps):
            if step_terms[index].isdisjoint(action.terms) or not _agrees(action.event, step):
                continue
            weight, missed = _weight(action.event), sum(costs[:index])
            excused = sum(costs[index - _count_similar(actions[:at], steps[:index]) : index])
            ways = [Chain(weight - missed + excused, (index,), at, is_flawless=not missed)]
            for chain in earlier:
                furthest, strays, others = max(chain.steps), actions[chain.last_action + 1 : at], 0
                if index > furthest:
                    others = _count_similar(strays, steps[furthest + 1 : index])
                    cost = sum(costs[furthest + 1 : index - others])
                elif index not in chain.steps and all(
                    each.action in ENTRIES for each in steps[index : furthest + 1]
                ):
                    cost = -costs[index]
                else:
                    continue
                cost += STRAY * (len(strays) - others)
                evidence = chain.evidence + weight - cost
                is_flawless = chain.is_flawless and not (cost or others)
                ways.append(Chain(evidence, (*chain.steps, index), at, is_flawless))
            chains.append(max(ways, key=lambda each: each.evidence))
    current = [chain for chain in chains if chain.last_action == len(actions) - 1]
    return max(current, key=lambda each: each.evidence, default=None)


def _count_similar(actions: Sequence[ObservedAction], steps: Sequence[Step]) -> int:
    """Count the last actions that match the last steps except for their controls' names.

    One recording does not show that a tab or a node was a record. These count neither for nor against.
    """
    pairs = zip(reversed(actions), reversed(steps), strict=False)
    return len(list(takewhile(lambda pair: _kind_of(pair[0].event) == _kind_of(pair[1].event), pairs)))


def _kind_of(event: Event) -> tuple[object, ...]:
    element = event.element
    return (event.type, element.role, element.tag, element.landmark) if element else (event.type,)


def _agrees(event: Event, step: Step) -> bool:
    is_a_choice = step.action in ("select", "check")
    if is_a_choice and step.value and event.value and fold(step.value) != fold(event.value):
        return False
    element = event.element
    is_anywhere = element is not None and (element.is_link or element.landmark in MENUS)
    return is_anywhere or _is_its_page(step, event.url)


def _is_its_page(step: Step, *urls: str | None) -> bool:
    return any(all(url_matches(pattern, url) for pattern in step.pages) for url in urls)


def _weight(event: Event) -> float:
    element = event.element
    is_a_search = element and "search" in f"{element.role} {element.landmark} {fold(element.label)}"
    return ENTRY if event.type in ENTRIES and not is_a_search else CLICK


def _cost_of_missing(step: Step) -> float:
    if step.is_optional:
        return 0
    return BYPASSED if step.only_leads_on or step.action in (*ENTRIES, "key") else MISSED


def _remaining_terms(chain: Chain, steps: Sequence[Step]) -> list[set[str]]:
    """Return the index terms of the remaining steps. Procedures with the same remainder are one offer."""
    return list(map(action_terms, steps[max(chain.steps) :]))


def _to_match(
    chain: Chain, procedure: Procedure, steps: Sequence[Step], screen: Screen | None, *, share: float
) -> ProcedureMatch | None:
    """Return the chain as a match, or None if no step is left or the next one is not on this screen."""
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
    target = None if step.bound.record else step.parsed_target
    is_lost = screen and target and find_element(target, screen).index is None
    return ProcedureMatch(
        procedure,
        relevance=share * max(0, min(1, chain.evidence / (ENOUGH + 1))),
        reasons=[
            say("You have done: {instruction}", instruction=steps[index].words) for index in chain.steps
        ],
        is_enough=chain.evidence >= ENOUGH,
        step=step,
        problems=[say("The next step’s control is not in sight.")] if is_lost else [],
    )


def _ref(event: Event) -> str | None:
    return event.element.ref if event.element else None
