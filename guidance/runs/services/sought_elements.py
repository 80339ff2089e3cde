"""Describes the elements that a client has to report although they have no role."""

import re
from collections.abc import Iterable

from core import limits
from core.conditions.types import AboutElement, Condition, TextShown
from core.language.text import shorten
from core.resolver.sameness import target_variants
from core.screen.elements import LABELLED_TEXT, Element
from core.screen.targets import Target
from guidance.runs.models import Execution
from guidance.runs.services import logic_steps
from guidance.runs.services.plans import cached_with_steps


def elements_to_seek(execution: Execution) -> list[Element]:
    """Return what a client has to look for besides the controls that have a role."""
    pick = execution.state.attempt.pick
    picked = _plain_elements([pick.target] if pick else [])
    return [*_sought_by_steps(execution), *picked, *_tested_text(execution), *_last_card(execution)]


def _last_card(execution: Execution) -> list[Element]:
    """Describe a loop's rows. A client knows a card's control by its twins, and the last has none."""
    query = logic_steps.page_query(execution) if execution.status == "running" else None
    if not (query and query.rows and query.control):
        return []
    return [Element(tag="#item", name=query.control.name, selector=query.rows)]


def _tested_text(execution: Execution) -> list[Element]:
    state = execution.state
    if state.status != "running" or not (logic := state.spec.logic) or logic.test != "text":
        return []
    operands = execution.steps[state.index].bound.operands
    text = state.known_plain.get(operands[0].key) if operands else logic.text
    return [Element(text=shorten(text, limits.TEXT_CHARS))] if text else []


def _plain_elements(targets: Iterable[Target]) -> list[Element]:
    variants = (each.dom for target in targets for each in target_variants(target))
    return [
        Element(tag=each.tag, name=each.name, selector=each.selector)
        for each in variants
        if each and each.role is None
    ]


@cached_with_steps
def _sought_by_steps(execution: Execution) -> list[Element]:
    targets = [
        target for step in execution.steps for target in (step.parsed_target, step.drop_target) if target
    ]
    # A condition that an editor wrote may be about any element on the page.
    written = [each for step in execution.steps if not step.preconditions for each in step.after]
    targets += [each.target for each in written if isinstance(each, AboutElement) and each.target]
    # A later release may no longer mark its confirmation as a message.
    learnt = [each for step in execution.steps for each in step.after if _is_a_sentence(each)]
    shown = (each.pattern for each in (*written, *learnt) if isinstance(each, TextShown))
    texts = dict.fromkeys(max(each.split("*"), key=len).strip() for each in shown)
    sought = _plain_elements(targets)
    # A row or card with no role is a control for every record, and not only for the recorded one.
    listed = (step.parsed_target.dom for step in execution.steps if step.parsed_target and step.bound.record)
    sought += [
        Element(tag=each.tag, selector=re.sub(r"\[\d+\]", "", each.xpath).strip("/").replace("/", " > "))
        for each in listed
        if each and each.role is None and each.xpath
    ]
    labels = (each.element for step in execution.steps for each in step.bound.captures)
    sought += [each for each in labels if each and each.tag == LABELLED_TEXT]
    return [*sought, *(Element(text=each) for each in texts if each)]


def _is_a_sentence(condition: Condition) -> bool:
    """Whether it expects a text of three words or more. One such as "Saved" may be anywhere on a page."""
    return isinstance(condition, TextShown) and len(re.findall(r"\w+", condition.pattern)) > 2
