"""Which values belong to the task, which are its inputs, and which are carried from screen to screen."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from operator import eq

from core.conditions.learning import is_free_choice
from core.language.text import fold, is_volatile, shorten
from core.resolver.named_controls import name_of
from core.screen.bindings import Binding, Capture, Record, Slot
from core.screen.elements import MASK, Element
from core.screen.events import MOVES, EventType
from core.screen.urls import segments
from recorder.mining.actions import Action
from recorder.mining.moves import searches
from recorder.mining.records import COMMAND, LEAST_CHARS, REHEARSALS, noun_for, record_in, record_part
from recorder.mining.screen_index import FRAME
from recorder.mining.value_sources import address_capture, capture_of

LABEL_CHARS = 60
MOST_CHOICES = 20
# Nobody carries a value through more steps than this.
REACH = 40

Performed = Mapping[int, Action]
"""One step, by the performance that each action is from. The first is the example."""


@dataclass
class Found:
    """A slot, while its name may still change."""

    slot: Slot
    values: dict[int, str]
    is_a_search: bool = False
    is_a_page: bool = False


@dataclass
class Uses:
    enters: Found | None = None
    record: tuple[Record, Found] | None = None
    command: Found | None = None
    captures: list[tuple[Capture, Found]] = field(default_factory=list)
    page: tuple[Capture, Found] | None = None


class Binder:
    """Goes through the steps in order, so that a value is named where it first appears."""

    def __init__(self, steps: Sequence[Performed], optional: set[int]) -> None:
        self._steps, self._optional = steps, optional
        self._found: list[Found] = []
        self._uses = [Uses() for _ in steps]
        for at, uses in enumerate(self._uses):
            uses.page = self._page(at)
            uses.record = self._record(at)
            if uses.record and uses.record[0].command:
                uses.command = self._command(at)
            uses.enters = self._entered(at)
        self._give_keys()

    def binding(self, at: int) -> Binding:
        uses = self._uses[at]
        page = uses.page[0].replace(slot=uses.page[1].slot) if uses.page else None
        opens = at == 0 or self._kind(at) in MOVES
        command = uses.command.slot if uses.command else None
        return Binding(
            enters=uses.enters.slot if uses.enters else None,
            record=uses.record[0].replace(slot=uses.record[1].slot, command=command) if uses.record else None,
            captures=[capture.replace(slot=found.slot) for capture, found in uses.captures],
            opens=page if opens else None,
            stays_on=None if opens else page,
        )

    def values_in(self, performance: int) -> list[str]:
        return [each.values[performance] for each in self._found if each.values.get(performance)]

    def _page(self, at: int) -> tuple[Capture, Found] | None:
        """The record whose page the step is done on, or that a typed address leads to."""
        actions = self._steps[at]
        first, example = next(iter(actions.items()))
        is_a_move = example.event.type in MOVES
        screens = {
            n: (each.after or each.before.replace(url=each.event.url)) if is_a_move else each.before
            for n, each in actions.items()
        }
        places = {each.atlas.place_of(screens[n]) for n, each in actions.items()}
        part = record_part(list(screens.values()), self.values_in(first)) if len(places) == 1 else None
        if part is None:
            return None
        capture = address_capture(screens[first].url, part)
        values = {n: capture.value_on(screen) for n, screen in screens.items()}
        if _leaves_it_behind(example, values[first]):
            return None
        # A record's name and its part of the address may be spelt alike here and not for the next record.
        known = self._known(values, pages_only=not is_a_move)
        label = capture.slot.label if at == 0 or is_a_move else f"{capture.slot.label} id"
        found = known or self._new(capture.slot.replace(label=label), values)
        found.is_a_page = found.is_a_page or known is None
        return capture, found

    def _record(self, at: int) -> tuple[Record, Found] | None:
        actions = self._steps[at]
        first, example = next(iter(actions.items()))
        if (record := record_in(list(actions.values()), self.values_in(first))) is None:
            return None
        if record.by == "command":
            return record, self._command(at)
        values = {n: record.of(each.event.element or Element()) for n, each in actions.items()}
        slot = Slot(key="", label=noun_for(example))
        if found := self._known(values) or self._known(values, _finds):
            found.slot = found.slot.replace(label=slot.label) if found.is_a_search else found.slot
            is_a_part = any(fold(found.values.get(n, value)) != fold(value) for n, value in values.items())
            record = record.replace(is_sought=found.is_a_search or is_a_part)
            if record.is_sought and any(each.enters is found for each in self._uses):
                found.slot = found.slot.replace(is_a_search=True)
        elif not (example.event.element and example.event.element.row):
            found = self._captured(values, at)
        return record, found or self._new(slot, values)

    def _command(self, at: int) -> Found:
        values = {n: name_of(each.event.element or Element()) for n, each in self._steps[at].items()}
        return self._new(Slot(key="", label=COMMAND), values)

    def _entered(self, at: int) -> Found | None:
        actions = self._steps[at]
        event = next(iter(actions.values())).event
        element = event.element or Element()
        values = {n: each.event.value for n, each in actions.items()}
        if event.type not in ("input", "paste", "select", "upload") or set(values.values()) == {""}:
            return None
        known = {n: value.strip() for n, value in values.items() if value and MASK not in value}
        is_uniform = len(known) == len(values) and len(set(known.values())) == 1
        is_carried = event.type in ("paste", "upload")
        is_a_habit = len(values) >= (REHEARSALS if searches(element) else 2)
        if is_uniform and (not is_free_choice(event) or (is_a_habit and not is_carried)):
            return None
        label = (event.target.label if event.target else "") or element.attr("name") or "Value"
        if element.is_secret or event.type == "upload":
            return self._new(Slot(key="", label=label, kind="secret" if element.is_secret else "file"), {})
        is_telling = len(known) == len(values) and _cannot_be_chance(known, event.type == "paste")
        if is_telling and (found := self._known(known) or self._captured(known, at, label)):
            return found
        if event.type == "paste" and (found := self._copied(at, label)):
            return found
        choices = [] if is_free_choice(event) else sorted(set(known.values()))[:MOST_CHOICES]
        found = self._new(Slot(key="", label=label, choices=choices), known)
        found.is_a_search = searches(element)
        return found

    def _known(
        self, values: dict[int, str], agree: Callable[[str, str], bool] = eq, *, pages_only: bool = False
    ) -> Found | None:
        """By default to the letter, since “Ada” may be the first name of the user “ada” by chance."""
        for found in reversed(self._found):
            both = found.values.keys() & values.keys() if found.is_a_page or not pages_only else ()
            if both and all(values[each] and agree(found.values[each], values[each]) for each in both):
                return found
        return None

    def _captured(self, values: dict[int, str], at: int, label: str = "") -> Found | None:
        """What was copied first, and then the nearest screen. In one performance only an id tells."""
        kinds = {each: self._kind(each) for each in range(max(0, at - REACH), at + 1)}
        is_telling = len(set(values.values())) > 1 or all(map(is_volatile, values.values()))
        for source in sorted(kinds, key=lambda each: (kinds[each] != "copy", -each)):
            is_sure = source == at or source not in self._optional
            is_likely = is_telling or kinds[source] == "copy" or kinds[at] == "paste"
            if is_sure and is_likely and (capture := capture_of(values, self._steps[source])):
                found = self._new(capture.slot.replace(label=capture.slot.label or label), values)
                self._uses[source].captures.append((capture, found))
                return found
        return None

    def _copied(self, at: int, label: str) -> Found | None:
        """A recording does not keep copied text, but a paste is of the last copy."""
        for source in reversed(range(at)):
            if self._kind(source) == "copy":
                own = self._uses[source].captures
                if not own:
                    found = self._new(Slot(key="", label=label, kind="excerpt"), {})
                    own.append((Capture(slot=found.slot), found))
                return own[0][1] if own[0][1].slot.kind == "excerpt" else None
        return None

    def _kind(self, at: int) -> EventType:
        return next(iter(self._steps[at].values())).event.type

    def _new(self, slot: Slot, values: dict[int, str]) -> Found:
        self._found.append(found := Found(slot, values))
        return found

    def _give_keys(self) -> None:
        taken: set[str] = set()
        for found in self._found:
            label = shorten(found.slot.label, LABEL_CHARS) or "Value"
            stem = re.sub(r"^(?=\d|$)", "value_", "_".join(re.findall(r"[^\W_]+", fold(label)))).strip("_")
            key, number = stem, 1
            while key in taken:
                number += 1
                key = f"{stem}_{number}"
            taken.add(key)
            found.slot = found.slot.replace(key=key, label=label if number == 1 else f"{label} {number}")


def _leaves_it_behind(action: Action, part: str) -> bool:
    """The app's menus work on any record's page, and on any other."""
    element = action.event.element
    return element is not None and element.landmark in FRAME and part not in segments(element.attr("href"))


def _finds(typed: str, subject: str) -> bool:
    return len(typed) >= LEAST_CHARS and fold(typed) in fold(subject)


def _cannot_be_chance(values: dict[int, str], is_pasted: bool) -> bool:
    is_long = all(len(value) > LEAST_CHARS for value in values.values())
    return is_pasted or is_long or len(set(values.values())) > 2
