"""The schema of the model's answers, and their validation against the screen that it was shown."""

import re
from collections.abc import Sequence
from typing import Literal
from urllib.parse import urljoin
from uuid import UUID

from pydantic import Field

from automation.agent.engine import page_text
from core.documents import Document
from core.errors import Invalid
from core.language.text import fold
from core.screen.elements import MASK, Element, Screen, Text, Value
from core.screen.events import EventType
from core.screen.urls import origin_matches

Tool = Literal[
    "click",
    "double_click",
    "type",
    "select",
    "check",
    "key",
    "hover",
    "scroll",
    "drag",
    "navigate",
    "switch_tab",
    "wait",
    "find",
    "use_procedure",
    "ask",
    "hand_over",
    "done",
    "give_up",
]
ACTIONS: dict[Tool, EventType] = {
    "click": "click",
    "double_click": "double_click",
    "type": "input",
    "select": "select",
    "check": "check",
    "key": "key",
    "hover": "hover",
    "scroll": "scroll",
    "drag": "drag",
    "navigate": "navigate",
    "switch_tab": "tab",
}
NEED_AN_ELEMENT = ("click", "double_click", "type", "select", "check", "key", "hover", "drag")
CLICKED_ROLES = ("button", "link", "checkbox", "radio", "switch", "menuitem", "tab", "option")
NEED_WORDS = ("select", "ask", "hand_over", "done", "give_up")
VALUES: dict[Tool, tuple[str, ...]] = {"check": ("true", "false"), "scroll": ("up", "down")}
_KEY = re.compile(r"((Ctrl|Alt|Shift|Meta)\+)*([A-Z][a-z]+([A-Z][a-z]+)?|F\d\d?|\S)")


class Naming(Document):
    handle: int = Field(description="Its number, or 0 for no element.")
    role: Text
    text: Text
    context: Text = Field(description="What stands in [brackets] at the start of its line.")


NOTHING = Naming(handle=0, role="", text="", context="")


class Input(Document):
    key: Text
    value: Value


class Call(Document):
    """The schema makes a model give every field. The defaults are for servers that do not enforce it."""

    thought: Value = Field("", description="One sentence for the person: what you see, and why this call.")
    plan: list[Text] = Field([], description="The task's subtasks in a few words each. Empty keeps the plan.")
    subtask: int = Field(1, description="Which of them this call is for, from 1.")
    notes: Value = Field("", description="All that you must remember for later. Empty keeps your notes.")
    tool: Tool
    element: Naming = NOTHING
    destination: Naming = Field(NOTHING, description="For drag.")
    value: Value = ""
    writes: bool = Field(False, description="Whether it saves, submits, sends, pays or deletes.")
    record: Text = Field(
        "", description="With writes: the exact name of the existing record that it changes."
    )
    inputs: list[Input] = Field([], description="For use_procedure.")
    evidence: Value = Field("", description="For done: words on the page that show it, copied exactly.")


class Offer(Document):
    """A published procedure that may suit the task."""

    procedure: UUID
    title: str
    description: str
    inputs: dict[str, str]
    """The inputs' labels, by key."""


def validate_call(call: Call, screen: Screen, origins: Sequence[str], offers: Sequence[Offer]) -> None:
    """Raise Invalid for a call that cannot be used, with a message from which the model can correct it."""
    if call.tool in NEED_AN_ELEMENT or (call.tool == "scroll" and call.element.handle):
        named_by(call.element, screen)
    if call.tool in ("type", "select") and named_by(call.element, screen).role in CLICKED_ROLES:
        raise Invalid("This is not a field. Use click or check.", field="tool")
    if call.tool == "drag":
        named_by(call.destination, screen, field="destination")
    if call.tool in NEED_WORDS and not call.value.strip():
        raise Invalid(f"{call.tool} takes a value.", field="value")
    if call.tool in VALUES and call.value not in VALUES[call.tool]:
        raise Invalid(f"Give {' or '.join(VALUES[call.tool])}.", field="value")
    if call.tool == "key" and not _KEY.fullmatch(call.value):
        raise Invalid("Give one key, such as Enter, Escape, ArrowDown or Ctrl+S.", field="value")
    if call.tool == "type" and MASK in call.value:
        raise Invalid(f"{MASK} stands for something private. Use hand_over.", field="value")
    is_a_move = call.tool in ("navigate", "switch_tab")
    if is_a_move and not any(origin_matches(each, address_in(call, screen)) for each in origins):
        raise Invalid(f"You work only on {', '.join(origins)}.", field="value")
    if call.tool == "use_procedure":
        offer = offer_in(call, offers)
        if unknown := [each.key for each in call.inputs if each.key not in offer.inputs]:
            keys = ", ".join(offer.inputs) or "none"
            raise Invalid(f"Its inputs are: {keys}.", field=f"inputs.{unknown[0]}")


def named_by(naming: Naming, screen: Screen, *, field: str = "element") -> Element:
    """Return the named element. Its role and text must match too: a model may miscount or reuse a handle."""
    element = screen.elements[naming.handle - 1] if 0 < naming.handle <= len(screen.elements) else None
    if element is None or page_text.role_of(element) in page_text.ONLY_READ:
        raise Invalid("No control has this handle.", field=f"{field}.handle")
    text, context = page_text.text_of(element), page_text.context_of(element)
    is_in_its_row = not element.row or _bare(naming.context) in (_bare(context), _bare(element.row))
    is_called_so = _bare(naming.text) in (_bare(text), _bare(element.label or text))
    if not (fold(naming.role) == page_text.role_of(element) and is_called_so and is_in_its_row):
        message = f"Handle {naming.handle} is another element. Copy its line’s words exactly."
        raise Invalid(message, field=field)
    return element


def address_in(call: Call, screen: Screen) -> str:
    try:
        return urljoin(screen.url or "", call.value.strip())
    except ValueError:
        raise Invalid("This is no address.", field="value") from None


def offer_in(call: Call, offers: Sequence[Offer]) -> Offer:
    numbered = {str(number): each for number, each in enumerate(offers, 1)}
    if (offer := numbered.get(call.value.strip())) is None:
        raise Invalid("Give the number of one of the listed procedures.", field="value")
    return offer


def _bare(text: str) -> str:
    return fold(text).strip("[]“”\"' ")
