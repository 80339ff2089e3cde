"""Whether the record on screen is the one that is meant, and not a neighbour that looks the same."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from rapidfuzz import process

from core.screen.elements import DIALOG_ROLES, FIELD_ROLES, Element, Screen
from core.screen.events import MOVES
from core.screen.records import fits, kin_of, named_by
from core.screen.text import fold, mentions, shorten
from guidance.engine.pilot import Subject
from guidance.engine.plans import StepPlan
from guidance.engine.state import State
from recorder.mining.moves import searches
from recorder.mining.places import FRAME

# Only those most like it could be mistaken for it.
NEIGHBOURS = 50


class Finding(NamedTuple):
    name: str | None = None
    doubt: str | None = None
    is_unseen: bool = False
    """No control or heading names the record, so the page's text has to."""
    neighbours: list[str] = []


def doubt_about(step: StepPlan, own: Element, known: Mapping[str, str], screen: Screen) -> str | None:
    """For the control of one record among many."""
    if record := step.binding.record:
        wanted = known.get(record.slot.key, "")
        is_exact = bool(named_by(wanted, record, [own])) or _is_as_recorded(step, wanted, record.of(own))
        return None if is_exact else f"Nothing here is called exactly “{shorten(wanted, 60)}”."
    recorded = (step.target.element.row if step.target and step.target.element else None) or ""
    if recorded and own.row and not (mentions(own.row, recorded) or mentions(recorded, own.row)):
        return f"This is in the row of “{shorten(own.row, 60)}”, not of “{shorten(recorded, 60)}”."
    return None


def _is_as_recorded(step: StepPlan, sought: str, name: str) -> bool:
    """A part of a name is no guess if it is the recording's own search, and has found the same record."""
    return (fold(sought), fold(name)) == (fold(step.search), fold(step.example))


def opened_by(step: StepPlan, own: Element, screen: Screen) -> Subject | None:
    if not ((record := step.binding.record) and _opens_a_record(step)):
        return None
    name = record.name_of(own)
    return Subject(name=name, neighbours=most_like(name, map(record.name_of, kin_of(own, record, screen))))


def most_like(name: str, names: Iterable[str]) -> list[str]:
    return [each[0] for each in process.extract(name, sorted(set(names) - {name}), limit=NEIGHBOURS)]


def confirm(state: State, steps: Sequence[StepPlan], own: Element | None, screen: Screen) -> Finding:
    """Before a write."""
    opener = _opener(state, steps)
    record = opener.binding.record if opener else None
    if not (opener and record and (name := state.known.get(record.slot.key))):
        return Finding()
    listed = kin_of(opener.target.element, record, screen) if opener.target and opener.target.element else []
    remembered = state.pilot.subject if state.pilot else None
    if remembered and record.slot.is_a_search:
        is_its_name = fits(name, remembered.name) or _is_as_recorded(opener, name, remembered.name)
        name = remembered.name if is_its_name else name
    others = {*map(record.name_of, listed), *(remembered.neighbours if remembered else ())}
    in_the_list = {each.ref for each in listed}
    if found := on_screen(
        name, others, own, (each for each in screen.elements if each.ref not in in_the_list)
    ):
        return found
    is_at_its_address = (page := steps[state.index].binding.page) and page.slot.key in state.known
    if is_at_its_address:
        return Finding(name)
    return Finding(name, is_unseen=True, neighbours=most_like(name, others))


def on_screen(
    name: str, others: set[str], own: Element | None, elements: Iterable[Element]
) -> Finding | None:
    """None if nothing says that the page is about this record, or about one of the others."""
    names, rest = {name, *others}, [each for each in elements if not each.row]
    fields = [each for each in rest if each.role in FIELD_ROLES and not searches(each)]
    # From the most telling to the least.
    for texts in (
        [own.row or ""] if own else [],
        [
            each.label
            for each in rest
            if each.role in ("heading", *DIALOG_ROLES) and each.landmark not in FRAME
        ],
        [each.now.value or "" for each in fields],
    ):
        named = _named_in(texts, names)
        if fold(name) in map(fold, named):
            return Finding(name)
        if named:
            return Finding(
                name, doubt=f"This looks like “{shorten(named[0], 60)}”, not “{shorten(name, 60)}”."
            )
    return None


def _named_in(texts: Iterable[str], names: set[str]) -> list[str]:
    """A text about “Ann Lee-Smith” is not about “Ann Lee”."""
    found = (
        max((name for name in sorted(names) if mentions(text, name)), key=len, default="") for text in texts
    )
    return list(filter(None, found))


def _opens_a_record(step: StepPlan) -> bool:
    element = step.target.element if step.target else None
    is_a_choice = element is not None and element.role in ("option", "radio", "checkbox", "tab", "button")
    is_in_a_row = step.binding.record is not None and step.binding.record.by != "label"
    return step.action in ("click", "double_click") and (is_in_a_row or not is_a_choice)


def _opener(state: State, steps: Sequence[StepPlan]) -> StepPlan | None:
    """The step that opened the record, unless the run has since saved it or gone elsewhere."""
    if steps[state.index].binding.record:
        return None
    for step, outcome in reversed(list(zip(steps, state.outcomes, strict=False))):
        element = step.target.element if step.target else None
        if outcome == "omitted" or step.kind != "action":
            continue
        if step.binding.record and _opens_a_record(step):
            return step
        if step.action in MOVES or step.may_write or (element and element.landmark in FRAME):
            break
    return None
