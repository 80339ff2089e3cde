"""The parts of a step that differ from one run to the next."""

import re
from collections.abc import Callable, Iterable, Mapping
from typing import Literal

from core import limits
from core.documents import Document
from core.language.sentences import glued
from core.language.text import fold, shorten
from core.messages import say, with_values_changed
from core.screen.elements import FIELD_ROLES, LABELLED_TEXT, MASK, MESSAGE_ROLES, Element, Screen, Text, Value
from core.screen.urls import query_of, segments

QUOTE_CHARS = 80
PLACEHOLDER = re.compile(r"\{[\w.]+\}")

ValueType = Literal["number", "date", "yes_no", "choice", "list"]


class Slot(Document):
    """A named value. It is a variable if some step captures it, and otherwise an input."""

    key: Text
    label: Text
    kind: Literal["text", "secret", "file", "excerpt"] = "text"
    """An excerpt is whatever part of a text someone copies."""
    type: ValueType | None = None
    """What a text has to be. Any text will do, if absent."""
    former_keys: list[Text] | None = None
    """Its keys before it was renamed, by which callers may still give it."""
    choices: list[Text] = []
    """A drop-down's options, or else the values that the recordings showed."""
    default: Value | None = None
    """The value to enter if nobody supplies one."""
    form: Literal["markdown", "text"] | None = None
    """The format in which a composed text is entered. Markdown, if absent."""
    is_a_search: bool | None = None
    """The value is typed to find a record, so a `*` in it stands for an unknown part of the name."""

    def as_typed(self, value: str) -> str:
        return next(filter(None, value.split("*")), value) if self.is_a_search else value

    @property
    def offered(self) -> list[str]:
        """The only values that it takes, if there are few."""
        return ["yes", "no"] if self.type == "yes_no" else self.choices if self.type == "choice" else []

    @property
    def is_composed(self) -> bool:
        """Whether an earlier compose step produces the value. Its key is then `step name.output key`."""
        return "." in self.key

    @property
    def path(self) -> str:
        return f"vars.{self.key}"

    @property
    def placeholder(self) -> str:
        """The text, in braces, by which an instruction refers to this slot."""
        return f"{{{self.path if self.is_composed else self.key}}}"

    def scoped(self, prefix: str) -> "Slot":
        former = self.former_keys and [prefix + each for each in self.former_keys]
        return self.replace(key=prefix + self.key, former_keys=former)


class Extraction(Document):
    """A rule for cutting a slot's value out of a text."""

    slot: Slot
    prefix: Text = ""
    suffix: Text = ""
    """`prefix` and `suffix` surround the value. If one is empty, the value reaches that end of the text."""

    def cut_from(self, text: str | None) -> str:
        start = rf"(?:^|\b){re.escape(self.prefix)}" if self.prefix else "^"
        end = re.escape(self.suffix) if self.suffix.strip() else r"(?:\s|$)" if self.suffix else "$"
        found = re.search(f"{start}(.+?){end}", " ".join((text or "").split()), re.IGNORECASE)
        return found[1].strip() if found else ""


class Capture(Extraction):
    """A value that is read on the step's screen: from its address, an element, or the step's own control."""

    address_part: int | Text | None = None
    """The index of a path segment, or the name of a query parameter, to read."""
    element: Element | None = None
    """The element to read: a field by its role and name, or a text by its role and tag."""
    among: Literal["fields", "messages"] | None = None
    """A group of roles to match in place of the element's, which an editor may not know."""
    is_own: bool | None = None
    """An editor added this capture, so it is kept when the step is learnt again."""

    @property
    def is_of_a_whole_control(self) -> bool:
        return not (self.prefix or self.suffix or self.element) and self.address_part is None

    def value_on(self, screen: Screen, own: Element | None = None) -> str:
        """Return the value, or "" unless the screen gives exactly one. `own` is the step's control."""
        if own and own.role in FIELD_ROLES and self.is_of_a_whole_control:
            # A copy keeps its lines and spaces.
            text = displayed_text(own)
            return text if text.strip() and MASK not in text else ""
        if isinstance(self.address_part, str):
            texts = [query_of(screen.url).get(self.address_part, "")]
        elif self.address_part is not None:
            texts = segments(screen.url)[self.address_part :][:1]
        else:
            sources = filter(self._is_source, screen.elements) if self.element else filter(None, [own])
            texts = list(map(displayed_text, sources))
        values = set(map(self.cut_from, texts)) - {""}
        return values.pop() if len(values) == 1 and MASK not in "".join(values) else ""

    def _is_source(self, element: Element) -> bool:
        wanted = self.element or Element()
        is_named = wanted.name is None or fold(element.label).strip(" :*") == fold(wanted.name).strip(" :*")
        roles = {"fields": FIELD_ROLES, "messages": MESSAGE_ROLES}.get(self.among or "", {wanted.role})
        return element.role in roles and wanted.tag in (None, element.tag) and is_named


class Record(Extraction):
    """Which record's control a step uses, where each record has one. The slot holds the record's name."""

    by: Literal["row", "label", "nearby", "command"]
    """The part of a control that names its record. With `command`, the slot names a button instead."""
    is_sought: bool = False
    """The slot is a search text, which may be only a part of the record's name."""
    is_a_value: bool | None = None
    """The control is an item of a menu that sets a value, such as a status, and opens no record."""
    command: Slot | None = None
    """The slot that names which of the record's controls to use, if that also varies between runs."""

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
        """Return the text that identifies the element's record, or ""."""
        if self.by == "command":
            return element.label or element.attr("icon")
        return self.cut_from(getattr(element, self.by))

    def name_of(self, element: Element) -> str:
        """Return the name of the element's record. For a card, that is its first line."""
        return (element.nearby or "").partition("\n")[0] if self.by == "nearby" else self.of(element)


class Binding(Document):
    enters: Slot | None = None
    record: Record | None = None
    captures: list[Capture] = []
    opens: Capture | None = None
    """The part of the step's address that names a record, which must not be the recorded one."""
    stays_on: Capture | None = None
    """Like `opens`, for a later step that must be done on the record that the run has opened."""
    quotes: list[Slot] | None = None
    """The composed texts that the step's instruction quotes."""
    operands: list[Slot] | None = None
    """The values that the step tests, or the list whose items it repeats for."""
    sets: Slot | None = None
    """The variable that the step itself sets: a loop's row or item, or the rows that it reads."""
    trims: bool | None = None
    """The step cuts down what the step before has pasted into its field."""

    @property
    def uses(self) -> list[Slot]:
        record = self.record.slots if self.record else ()
        return [*(self.operands or ()), *record, *filter(None, [self.enters])]

    @property
    def variables(self) -> list[Slot]:
        return [*(each.slot for each in self.reads), *filter(None, [self.sets])]

    @property
    def reads(self) -> list[Capture]:
        return [*self.captures, *filter(None, [self.page])]

    @property
    def page(self) -> Capture | None:
        return self.opens or self.stays_on

    @property
    def placeholders(self) -> dict[str, Slot]:
        """The slots that the instruction may refer to, by placeholder. Other braces are plain text."""
        named = [*(self.record.slots if self.record else ()), *([self.opens.slot] if self.opens else ())]
        return {slot.placeholder: slot for slot in (*named, *(self.operands or ()), *(self.quotes or ()))}

    def scoped(self, prefix: str) -> "Binding":
        """Prefix every slot's key, so that the keys of included procedures do not clash."""
        quotes = self.quotes and [each.scoped(prefix) for each in self.quotes]
        return self._with_each(lambda slot: slot.scoped(prefix)).replace(quotes=quotes)

    def with_slot(self, slot: Slot, key: str | None = None) -> "Binding":
        """Replace every slot that has the key, by default this slot's own."""
        return self._with_each(lambda old: slot if old.key == (key or slot.key) else old)

    def _with_each(self, changed: Callable[[Slot], Slot]) -> "Binding":
        def own(extraction: Extraction | None) -> Extraction | None:
            if isinstance(extraction, Record) and extraction.command:
                extraction = extraction.replace(command=changed(extraction.command))
            return extraction and extraction.replace(slot=changed(extraction.slot))

        extractions = {name: own(getattr(self, name)) for name in ("record", "opens", "stays_on")}
        return self.replace(
            enters=self.enters and changed(self.enters),
            captures=list(map(own, self.captures)),
            operands=self.operands and list(map(changed, self.operands)),
            sets=self.sets and changed(self.sets),
            **extractions,
        )

    def filled(self, instruction: str, values: Mapping[str, str]) -> str:
        def words(slot: Slot) -> str:
            value = values.get(slot.key)
            if slot.is_composed:
                return f"“{shorten(value or slot.label, limits.INSTRUCTION_CHARS)}”"
            return (
                f"“{shorten(value, QUOTE_CHARS)}”" if value else say("your {input:lower}", input=slot.label)
            )

        def fill(text: str) -> str:
            pieces, start = [], 0
            for found in PLACEHOLDER.finditer(text):
                if slot := slots.get(found[0]):
                    pieces += [text[start : found.start()], words(slot)]
                    start = found.end()
            return glued([*pieces, text[start:]])

        slots = self.placeholders
        return with_values_changed(instruction, fill) if slots else instruction


def displayed_text(element: Element) -> str:
    if element.tag == LABELLED_TEXT:
        return element.text or ""
    return (element.now.value or "") if element.role in FIELD_ROLES else element.label


def inputs_by_step(bindings: Iterable[Binding]) -> dict[int, list[Slot]]:
    """Return the slots that are inputs, by the index of the step that first needs each."""
    inputs: dict[int, list[Slot]] = {}
    known: set[str] = set()
    for index, binding in enumerate(bindings):
        known |= {each.key for each in binding.variables}
        for slot in binding.uses:
            if slot.key not in known and not slot.is_composed:
                inputs.setdefault(index, []).append(slot)
            known.add(slot.key)
    return inputs
