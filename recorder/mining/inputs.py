"""Detection of which values are fixed, which are inputs, and which are variables read from a screen."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from operator import eq

from core import limits
from core.conditions.learning import is_free_choice
from core.language.text import fold, is_volatile, shorten
from core.resolver.named_controls import command_name
from core.screen.bindings import Binding, Capture, Record, Slot
from core.screen.elements import MASK, Element
from core.screen.events import MOVES, EventType
from core.screen.urls import segments
from recorder.mining.actions import Action
from recorder.mining.addresses import record_part, scope_part
from recorder.mining.lists import MIN_CHARS
from recorder.mining.moves import is_search
from recorder.mining.nouns import COMMAND, OPTION, noun_for
from recorder.mining.records import MIN_TO_BE_FIXED, find_record
from recorder.mining.screen_index import MENUS
from recorder.mining.value_sources import address_capture, find_capture
from recorder.mining.wording import field_label

LABEL_CHARS = 60
# The source of a variable is looked for in this many earlier steps.
MAX_CARRY_STEPS = 40

StepActions = Mapping[int, Action]
"""One step's actions, by the index of their occurrence. The first is the example."""


@dataclass
class SlotDraft:
    """A slot whose name may still change, with its value in each occurrence."""

    slot: Slot
    values: dict[int, str]
    is_a_search: bool = False
    is_a_page: bool = False


@dataclass
class StepSlots:
    enters: SlotDraft | None = None
    record: tuple[Record, SlotDraft] | None = None
    command: SlotDraft | None = None
    captures: list[tuple[Capture, SlotDraft]] = field(default_factory=list)
    page: tuple[Capture, SlotDraft] | None = None


class Binder:
    """The builder of all steps' bindings. It goes in order, so a value is named where it first appears."""

    def __init__(self, steps: Sequence[StepActions], optional: set[int]) -> None:
        self._steps, self._optional = steps, optional
        self._found: list[SlotDraft] = []
        self._uses = [StepSlots() for _ in steps]
        for at, uses in enumerate(self._uses):
            uses.page = self._page(at)
            uses.record = self._record(at)
            if uses.record and uses.record[0].command:
                uses.command = self._command(at)
            uses.enters = self._entered(at)
        self._assign_keys()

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

    def values_in(self, occurrence: int) -> list[str]:
        return [each.values[occurrence] for each in self._found if each.values.get(occurrence)]

    def _page(self, at: int) -> tuple[Capture, SlotDraft] | None:
        """Return the slot for the record whose page the step is on, or that a typed URL opens."""
        actions = self._steps[at]
        first, example = next(iter(actions.items()))
        is_a_move = example.event.type in MOVES
        screens = {
            n: (each.after or each.before.replace(url=each.event.url)) if is_a_move else each.before
            for n, each in actions.items()
        }
        screen_keys = {each.index.key_for(screens[n]) for n, each in actions.items()}
        is_one_screen = len(screen_keys) == 1 or (not is_a_move and _link_follows_address(actions.values()))
        part = record_part(list(screens.values()), self.values_in(first)) if is_one_screen else None
        if part is None:
            return None
        capture = address_capture(screens[first].url, part)
        values = {n: capture.value_on(screen) for n, screen in screens.items()}
        if _is_independent_of(example, values[first]):
            return None
        if part == scope_part(screens[first]) and len(set(values.values())) == 1:
            capture = capture.replace(slot=capture.slot.replace(default=values[first]))
        # A record's name and its URL segment may be equal here and differ for the next record.
        known = self._find_slot(values, pages_only=not is_a_move)
        label = capture.slot.label if at == 0 or is_a_move else f"{capture.slot.label} id"
        found = known or self._new(capture.slot.replace(label=label), values)
        found.is_a_page = found.is_a_page or known is None
        return capture, found

    def _record(self, at: int) -> tuple[Record, SlotDraft] | None:
        actions = self._steps[at]
        first, example = next(iter(actions.items()))
        if (record := find_record(list(actions.values()), self.values_in(first))) is None:
            return None
        if record.by == "command":
            return record, self._command(at)
        values = {n: record.of(each.event.element or Element()) for n, each in actions.items()}
        slot = record.slot.replace(label=noun_for(example, next(iter(self._steps[-1].values()))))
        if record.is_a_value:
            opener = next(iter(self._steps[at - 1].values())).event.target if at else None
            return record, self._new(slot.replace(label=(opener and field_label(opener)) or OPTION), values)
        is_an_option = (example.event.element or Element()).role == "option"
        is_search_for = _is_suggested_for if is_an_option else _is_search_for
        if found := self._find_slot(values) or self._find_slot(values, is_search_for):
            found.slot = found.slot.replace(label=slot.label) if found.is_a_search else found.slot
            is_a_part = any(fold(found.values.get(n, value)) != fold(value) for n, value in values.items())
            record = record.replace(is_sought=found.is_a_search or is_a_part)
            if record.is_sought and any(each.enters is found for each in self._uses):
                found.slot = found.slot.replace(is_a_search=True)
        elif not (example.event.element and example.event.element.row):
            found = self._capture(values, at)
        return record, found or self._new(slot, values)

    def _command(self, at: int) -> SlotDraft:
        values = {n: command_name(each.event.element or Element()) for n, each in self._steps[at].items()}
        return self._new(Slot(key="", label=COMMAND), values)

    def _entered(self, at: int) -> SlotDraft | None:
        actions = self._steps[at]
        event = next(iter(actions.values())).event
        element = event.element or Element()
        if (prompt := event.native_dialog) and prompt.answer:
            answers = {n: each.event.entered or "" for n, each in actions.items()}
            return self._new(Slot(key="", label=prompt.message.strip(" :?") or "Answer"), answers)
        values = {n: each.event.value for n, each in actions.items()}
        if event.type not in ("input", "paste", "select", "upload") or set(values.values()) == {""}:
            return None
        known = {n: value.strip() for n, value in values.items() if value and MASK not in value}
        is_uniform = len(known) == len(values) and len(set(known.values())) == 1
        is_carried = event.type in ("paste", "upload")
        is_repeated = len(values) >= (MIN_TO_BE_FIXED if is_search(element) else 2)
        if is_uniform and (not is_free_choice(event) or (is_repeated and not is_carried)):
            return None
        label = (
            field_label(event.target, is_a_records=bool(self._uses[at].record)) if event.target else ""
        ) or ("File" if event.type == "upload" else "Value")
        if element.is_secret or event.type == "upload":
            return self._new(Slot(key="", label=label, kind="secret" if element.is_secret else "file"), {})
        is_significant = len(known) == len(values) and _cannot_be_chance(known, event.type == "paste")
        if is_significant and (found := self._find_slot(known) or self._capture(known, at, label)):
            return found
        if event.type == "paste" and (found := self._capture_copy(at, label)):
            return found
        shown = [] if is_free_choice(event) else sorted(set(known.values()))[: limits.INPUT_CHOICES]
        choices = (event.target and event.target.options) or shown
        found = self._new(Slot(key="", label=label, choices=choices), known)
        found.is_a_search = is_search(element)
        return found

    def _find_slot(
        self, values: dict[int, str], agree: Callable[[str, str], bool] = eq, *, pages_only: bool = False
    ) -> SlotDraft | None:
        """Find a slot with these values, by default exactly, since “Ada” may match “ada” by chance."""
        for found in reversed(self._found):
            both = found.values.keys() & values.keys() if found.is_a_page or not pages_only else ()
            if both and all(values[each] and agree(found.values[each], values[each]) for each in both):
                return found
        return None

    def _capture(self, values: dict[int, str], at: int, label: str = "") -> SlotDraft | None:
        """Capture the values from a copy step, or else from the nearest screen that shows them."""
        # A value that never varies counts only if it looks like an id, or was copied or pasted.
        kinds = {each: self._kind(each) for each in range(max(0, at - MAX_CARRY_STEPS), at + 1)}
        is_significant = len(set(values.values())) > 1 or all(map(is_volatile, values.values()))
        for source in sorted(kinds, key=lambda each: (kinds[each] != "copy", -each)):
            is_sure = source == at or source not in self._optional
            is_likely = is_significant or kinds[source] == "copy" or kinds[at] == "paste"
            if is_sure and is_likely and (capture := find_capture(values, self._steps[source])):
                found = self._new(capture.slot.replace(label=capture.slot.label or label), values)
                self._uses[source].captures.append((capture, found))
                return found
        return None

    def _capture_copy(self, at: int, label: str) -> SlotDraft | None:
        """Link a paste to the last copy before it, for which a recording keeps no text."""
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

    def _new(self, slot: Slot, values: dict[int, str]) -> SlotDraft:
        self._found.append(found := SlotDraft(slot, values))
        return found

    def _assign_keys(self) -> None:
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


def _link_follows_address(actions: Iterable[Action]) -> bool:
    """Whether the pages' paths differ in one part, which their links repeat. Such pages may look unalike."""
    paths = [
        (segments(each.before.url), segments((each.event.element or Element()).attr("href")))
        for each in actions
    ]
    if len({len(own) for own, _ in paths}) > 1:
        return False
    varying = [at for at in range(len(paths[0][0])) if len({own[at] for own, _ in paths}) > 1]
    return len(varying) == 1 and all(own[: varying[0] + 1] == link[: varying[0] + 1] for own, link in paths)


def _is_independent_of(action: Action, part: str) -> bool:
    """Whether the action uses the app's menus, which work on any page, and not this record's link."""
    element = action.event.element
    return element is not None and element.landmark in MENUS and part not in segments(element.attr("href"))


def _is_search_for(typed: str, name: str) -> bool:
    return len(typed) >= MIN_CHARS and fold(typed) in fold(name)


def _is_suggested_for(typed: str, option: str) -> bool:
    return _is_search_for(typed, option) or (bool(typed) and fold(option).startswith(fold(typed)))


def _cannot_be_chance(values: dict[int, str], is_pasted: bool) -> bool:
    is_long = all(len(value) > MIN_CHARS for value in values.values())
    return is_pasted or is_long or len(set(values.values())) > 2
