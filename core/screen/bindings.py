"""The parts of a step that differ from one run to the next."""

import re
from collections.abc import Callable, Iterable, Mapping
from typing import Literal

from core import limits
from core.documents import Document
from core.language.text import fold, shorten
from core.screen.elements import FIELD_ROLES, MASK, MESSAGE_ROLES, Element, Screen, Text, Value
from core.screen.urls import query_of, segments

QUOTE_CHARS = 80
PLACEHOLDER = re.compile(r"\{[\w.]+\}")


class Slot(Document):
    """A named value. It is a variable if some step captures it, and otherwise an input."""

    key: Text
    label: Text
    kind: Literal["text", "secret", "file", "excerpt"] = "text"
    """An excerpt is whatever part of a text someone copies."""
    choices: list[Text] = []
    """Those that were seen."""
    default: Value | None = None
    """What to enter if nobody gives anything else."""
    form: Literal["markdown", "text"] | None = None
    """In which a composed text is entered. Markdown, if absent."""
    is_a_search: bool | None = None
    """It is typed to find a record, so a `*` in it stands for the part of the name that is not known."""

    def as_typed(self, value: str) -> str:
        return next(filter(None, value.split("*")), value) if self.is_a_search else value

    @property
    def is_composed(self) -> bool:
        """An earlier step writes it, and its key is that step's name and the output's key."""
        return "." in self.key

    @property
    def path(self) -> str:
        return f"vars.{self.key}"

    @property
    def placeholder(self) -> str:
        """How an instruction refers to it."""
        return f"{{{self.path if self.is_composed else self.key}}}"

    def scoped(self, prefix: str) -> "Slot":
        return self.replace(key=prefix + self.key)


class Cutout(Document):
    slot: Slot
    prefix: Text = ""
    suffix: Text = ""
    """The words around the value. Without them it reaches to the text's start, or its end."""

    def cut_from(self, text: str | None) -> str:
        start = rf"(?:^|\b){re.escape(self.prefix)}" if self.prefix else "^"
        end = re.escape(self.suffix) if self.suffix.strip() else r"(?:\s|$)" if self.suffix else "$"
        found = re.search(f"{start}(.+?){end}", " ".join((text or "").split()), re.IGNORECASE)
        return found[1].strip() if found else ""


class Capture(Cutout):
    """A value that is read on the step's screen: from its address, an element, or the step's own control."""

    address_part: int | Text | None = None
    """A part of the path by its index, or a parameter by its name."""
    element: Element | None = None
    """A field by its role and name, or a text by its role and tag."""
    among: Literal["fields", "messages"] | None = None
    """In place of one role, which an editor cannot be expected to know."""
    is_own: bool | None = None
    """An editor added it, so learning from the recordings again keeps it."""

    @property
    def is_of_a_whole_control(self) -> bool:
        return not (self.prefix or self.suffix or self.element) and self.address_part is None

    def value_on(self, screen: Screen, own: Element | None = None) -> str:
        """Empty unless the screen gives exactly one value."""
        if own and own.role in FIELD_ROLES and self.is_of_a_whole_control:
            # A copy keeps its lines and spaces.
            text = shown_by(own)
            return text if text.strip() and MASK not in text else ""
        if isinstance(self.address_part, str):
            texts = [query_of(screen.url).get(self.address_part, "")]
        elif self.address_part is not None:
            texts = segments(screen.url)[self.address_part :][:1]
        else:
            sources = filter(self._is_source, screen.elements) if self.element else filter(None, [own])
            texts = list(map(shown_by, sources))
        values = set(map(self.cut_from, texts)) - {""}
        return values.pop() if len(values) == 1 and MASK not in "".join(values) else ""

    def _is_source(self, element: Element) -> bool:
        wanted = self.element or Element()
        is_named = wanted.name is None or fold(element.label).strip(" :*") == fold(wanted.name).strip(" :*")
        roles = {"fields": FIELD_ROLES, "messages": MESSAGE_ROLES}.get(self.among or "", {wanted.role})
        return element.role in roles and wanted.tag in (None, element.tag) and is_named


class Record(Cutout):
    """The step's control is one of a kind that many records have, and the slot says whose."""

    by: Literal["row", "label", "nearby", "command"]
    """By `command` it is no record's: the slot says which of the buttons there to use."""
    is_sought: bool = False
    """The slot is what someone searches for, which may be only a part of its name."""
    command: Slot | None = None
    """Says which of the record's controls to use, if that differs from run to run as well."""

    @property
    def slots(self) -> list[Slot]:
        return [self.slot, *filter(None, [self.command])]

    @property
    def is_open_to_any_command(self) -> bool:
        return self.by == "command" or self.command is not None

    @property
    def is_only_a_name(self) -> bool:
        """Whether the control's whole label is the record's name."""
        return self.by == "label" and not (self.prefix or self.suffix)

    def of(self, element: Element) -> str:
        if self.by == "command":
            return element.label or element.attr("icon")
        return self.cut_from(getattr(element, self.by))

    def name_of(self, element: Element) -> str:
        """A card is called by its first line."""
        return (element.nearby or "").partition("\n")[0] if self.by == "nearby" else self.of(element)


class Binding(Document):
    enters: Slot | None = None
    record: Record | None = None
    captures: list[Capture] = []
    opens: Capture | None = None
    """The part of the step's address that names a record, which must not be the recorded one."""
    stays_on: Capture | None = None
    """The same for a later step, which must be done on the record that the run has opened."""
    quotes: list[Slot] | None = None
    """The composed texts that its instruction has."""

    @property
    def uses(self) -> list[Slot]:
        return [*(self.record.slots if self.record else ()), *filter(None, [self.enters])]

    @property
    def reads(self) -> list[Capture]:
        return [*self.captures, *filter(None, [self.page])]

    @property
    def page(self) -> Capture | None:
        return self.opens or self.stays_on

    @property
    def placeholders(self) -> dict[str, Slot]:
        """Those that its instruction may have. Any other braces there are only text."""
        named = [*(self.record.slots if self.record else ()), *([self.opens.slot] if self.opens else ())]
        return {slot.placeholder: slot for slot in (*named, *(self.quotes or ()))}

    def scoped(self, prefix: str) -> "Binding":
        """With keys that no other procedure's have."""
        quotes = self.quotes and [each.scoped(prefix) for each in self.quotes]
        return self._with_each(lambda slot: slot.scoped(prefix)).replace(quotes=quotes)

    def with_slot(self, slot: Slot) -> "Binding":
        """In the place of those with its key."""
        return self._with_each(lambda old: slot if old.key == slot.key else old)

    def _with_each(self, changed: Callable[[Slot], Slot]) -> "Binding":
        def own(cutout: Cutout | None) -> Cutout | None:
            if isinstance(cutout, Record) and cutout.command:
                cutout = cutout.replace(command=changed(cutout.command))
            return cutout and cutout.replace(slot=changed(cutout.slot))

        cutouts = {name: own(getattr(self, name)) for name in ("record", "opens", "stays_on")}
        enters = self.enters and changed(self.enters)
        return self.replace(enters=enters, captures=list(map(own, self.captures)), **cutouts)

    def filled(self, instruction: str, values: Mapping[str, str]) -> str:
        def words(slot: Slot) -> str:
            value = values.get(slot.key)
            if slot.is_composed:
                return f"“{shorten(value or slot.label, limits.INSTRUCTION_CHARS)}”"
            return f"“{shorten(value, QUOTE_CHARS)}”" if value else f"your {slot.label.lower()}"

        slots = self.placeholders
        return PLACEHOLDER.sub(
            lambda each: words(slots[each[0]]) if each[0] in slots else each[0], instruction
        )


def shown_by(element: Element) -> str:
    return (element.now.value or "") if element.role in FIELD_ROLES else element.label


def inputs_of(bindings: Iterable[Binding]) -> dict[int, list[Slot]]:
    """By the index of the step that first needs them."""
    inputs: dict[int, list[Slot]] = {}
    known: set[str] = set()
    for index, binding in enumerate(bindings):
        known |= {each.slot.key for each in binding.reads}
        for slot in binding.uses:
            if slot.key not in known and not slot.is_composed:
                inputs.setdefault(index, []).append(slot)
            known.add(slot.key)
    return inputs
