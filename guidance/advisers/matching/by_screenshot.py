"""Finds the procedure whose page a screenshot shows, by the labels that can be read in it."""

from collections.abc import Iterable, Sequence

from core.messages import say
from core.screen.elements import Screen
from guidance.advisers.matching import ProcedureMatch, ProcedureMatches
from procedures import index_terms
from procedures.models import Procedure, Step
from procedures.services.match_index import first_steps

ENOUGH = 0.5
LABELS_READ = 300


def labels_on(screen: Screen) -> set[str]:
    return {index_terms.normalise_label(each.label) for each in screen.elements[:LABELS_READ]} - {""}


def search_terms(screen: Screen) -> set[str]:
    labels = (each.label for each in screen.elements[:LABELS_READ])
    return {index_terms.from_label(label) for label in labels if index_terms.normalise_label(label)}


def match(screens: Sequence[Screen], procedures: Iterable[Procedure]) -> ProcedureMatches:
    """Rank the procedures against the screens, of which the last is the current one."""
    now, earlier = labels_on(screens[-1]), set[str]().union(*map(labels_on, screens[:-1]))
    found = []
    for procedure in procedures:
        steps = first_steps(list(procedure.current.steps.all()))
        # Pixels cannot show that the work before a later page has been done.
        keys = {page.get("join_at") for page in procedure.pages if page["is_a_start"]}
        starts = [*steps[:1], *(step for step in steps if str(step.key) in keys)]
        scores = [_score_page(step, steps, now, earlier) for step in starts]
        if scores and (best := max(scores, key=lambda each: each[0]))[0]:
            found.append((*best, procedure))
    found.sort(key=lambda each: -each[0])
    equals = [procedure for evidence, _, _, procedure in found if evidence == found[0][0]]
    ranked = [
        ProcedureMatch(
            procedure,
            relevance=share / len(equals),
            problems=[say("Other procedures begin on this page too.")] if equals[1:] else [],
            reasons=[say("This looks like the page for: {instruction}", instruction=step.words)],
            is_enough=share >= ENOUGH,
            step=None if step == first_steps(list(procedure.current.steps.all()))[0] else step,
        )
        for _, share, step, procedure in found
    ]
    return ProcedureMatches(ranked, is_clear=bool(ranked) and ranked[0].is_enough)


def _score_page(
    start: Step, steps: Sequence[Step], now: set[str], earlier: set[str]
) -> tuple[float, float, Step]:
    """Return the evidence that this is the step's page, the share of its labels in view, and the step."""
    here = [step for step in steps if step.position >= start.position and step.pages == start.pages]
    controls = _labels(here)
    elements = filter(None, (step.event.element for step in here))
    headings = {index_terms.normalise_label(each.nearby or "") for each in elements} - {""}
    if controls.isdisjoint(now):
        return 0, 0, start
    wanted = controls | headings
    share = len(wanted & now) / len(wanted)
    earlier_labels = _labels(step for step in steps if step.position < start.position)
    return share * len(wanted & now) + len(earlier_labels & earlier) / 2, share, start


def _labels(steps: Iterable[Step]) -> set[str]:
    """Return the labels of the steps' controls, except records' names, which do not identify a page."""
    named = (
        step.parsed_target for step in steps if not (step.bound.record and step.bound.record.by == "label")
    )
    return {index_terms.normalise_label(target.label) for target in named if target} - {""}
