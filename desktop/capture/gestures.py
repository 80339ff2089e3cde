"""One thing that the person did, from the input and from what was seen around it."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from uuid import uuid4

from core.screen.elements import Element
from core.screen.events import EventType, Limitation
from core.screen.geometry import Point, contains
from desktop.capture.snapshots import TRIFLE, Frame, Sight
from desktop.platforms.interface import Key, Press
from desktop.platforms.trees import topmost_at

TEXT_ROLES = ("textbox", "searchbox", "spinbutton")
DOUBLE_CLICK_SECONDS = 0.4
# In the window's own units. A hand moves less while it clicks.
SLIP = 8
# In the same. In a higher field, Enter begins a new line.
ONE_LINE = 56
# With no input since a reading, this much of its window may have changed, as a tooltip or a clock does.
UNPROMPTED = 10 * TRIFLE
TOO_QUICK = Limitation(
    reason="A control was clicked before its window could be read.",
    remedy="Rest the pointer on it for a moment first.",
)


@dataclass(frozen=True)
class Heard:
    """Input to a window that is watched."""

    news: Press | Key
    at: float
    glimpse: Frame
    sights: Sequence[Sight]
    """The window's latest, oldest first. The last may still be being read."""
    quiet_since: float
    """When the input before it ended."""


@dataclass(frozen=True)
class Gesture:
    type: EventType
    heard: Heard
    """How it began."""
    ended_at: float
    before: Sight
    element: Element | None = None
    point: Point | None = None
    value: str | None = None
    drop: Point | None = None
    limitation: Limitation | None = None
    id: str = field(default_factory=lambda: str(uuid4()))
    replaces: str | None = None

    @property
    def only_moves_the_caret(self) -> bool:
        return (
            self.type in ("click", "double_click")
            and self.element is not None
            and self.element.role in TEXT_ROLES
        )


def of_a_press(heard: Heard, down: Press, up: Press, released_at: float) -> Gesture | None:
    """None for a press on the window’s frame."""
    sight, element, limitation = _under(down.point, heard, released_at)
    glimpse = heard.glimpse
    if element is None and not any(
        contains(each, down.point) for each in (glimpse.window.rect_px, *glimpse.menus)
    ):
        return None
    click = Gesture("click", heard, released_at, sight, element, down.point, limitation=limitation)
    role = element.role if element else None
    if down.button != "left":
        return replace(click, type="right_click") if down.button == "right" else None
    if role in TEXT_ROLES:
        return click
    is_on_it_still = element and element.rect_px and role != "slider" and contains(element.rect_px, up.point)
    if math.dist(down.point, up.point) > SLIP * glimpse.scale_factor and not is_on_it_still:
        return replace(click, type="drag", drop=up.point)
    if element and role in ("checkbox", "switch", "radio"):
        is_as_it_was = sight.reading.ended_at <= released_at
        is_ticked = role == "radio" or bool(element.now.checked) != is_as_it_was
        return replace(click, type="check", value=str(is_ticked).lower())
    return click


def doubling(first: Gesture | None, heard: Heard, down: Press) -> Gesture | None:
    """The double click that this press makes of the click before it, if it does."""
    if not (first and first.type == "click" and first.point and down.button == "left"):
        return None
    is_near = math.dist(first.point, down.point) <= SLIP * heard.glimpse.scale_factor
    if is_near and heard.at - first.heard.at <= DOUBLE_CLICK_SECONDS:
        return replace(first, type="double_click", id=str(uuid4()), replaces=first.id)
    return None


def of_a_letter_in_a_menu(heard: Heard) -> Gesture | None:
    """Which letter is never known, since it might have been typing."""
    key = of_a_key(heard, "a menu’s item was chosen by its letter")
    has_a_menu = heard.glimpse.menus and not any(map(_takes_text, key.before.reading.elements))
    return replace(key, type="gap") if has_a_menu else None


def of_a_key(heard: Heard, name: str) -> Gesture:
    """It has no control, since any that has the focus will do for the next person."""
    sight = next((each for each in reversed(heard.sights) if each.pending.done()), heard.sights[-1])
    return Gesture("key", heard, heard.at, sight, value=name)


@dataclass
class Typing:
    """Into one field, until some other input."""

    first: Heard
    last_at: float
    field: Element | None = None
    told: Gesture | None = None
    judged_at: float = 0

    def __post_init__(self) -> None:
        for sight in self.first.sights:
            self.notice(sight, until=self.first.at)

    @property
    def has_lines(self) -> bool:
        height = self.field.rect_px[3] if self.field and self.field.rect_px else 0
        return height > ONE_LINE * self.first.glimpse.scale_factor

    def notice(self, sight: Sight, *, until: float) -> None:
        """What has the focus is the field only between the input before the typing and the one after."""
        if (
            sight.glimpse.at > self.first.quiet_since
            and sight.pending.done()
            and sight.reading.ended_at <= until
        ):
            self.field = next((each for each in sight.reading.elements if _takes_text(each)), self.field)

    def gesture(self, after: Sight) -> Gesture | None:
        """The field may have been emptied or closed since, and then its last known text counts."""
        before = of_a_key(self.first, "").before
        then = {each.ref: each for each in before.reading.elements if each.role in (*TEXT_ROLES, "combobox")}
        now = {each.ref: each for each in after.reading.elements if each.ref in then}
        changed = [each for ref, each in now.items() if each.now != then[ref].now]
        known = self.field or (changed[0] if len(changed) == 1 else None)
        entry = Gesture(
            "input", self.first, self.last_at, before, replaces=self.told.id if self.told else None
        )
        if known is None:
            return replace(
                entry, limitation=before.reading.limitation or _unseen_typing(before.glimpse.window.app)
            )
        latest = now.get(known.ref, known)
        latest = latest if latest.now.filled else known
        element = then.get(known.ref, known)
        is_secret = latest.is_secret or element.is_secret
        if not (is_secret or self.told or latest.now.filled or element.now.filled):
            return None
        return replace(
            entry, element=latest if is_secret else element, value=None if is_secret else latest.now.value
        )


def _unseen_typing(app: str) -> Limitation:
    return Limitation(
        reason=f"{app} does not say where something was typed, and later pictures may show it.",
        remedy="Redact them if it is private.",
    )


def _takes_text(element: Element) -> bool:
    return bool(element.focused) and element.role in (*TEXT_ROLES, "combobox")


def _under(point: Point, heard: Heard, released_at: float) -> tuple[Sight, Element | None, Limitation | None]:
    """A reading counts if the click cannot have changed it, and the window still looked so at the click."""
    found = []
    for sight in sorted(
        heard.sights, key=lambda each: (not _was_read_by(each, released_at), -each.glimpse.at)
    ):
        reading = sight.reading
        element = topmost_at(point, reading.elements)
        share = UNPROMPTED if sight.glimpse.at > heard.quiet_since else TRIFLE
        is_current = sight.glimpse.is_like(
            heard.glimpse, but_for=element.rect_px if element else None, share=share
        )
        if is_current and (reading.ended_at <= released_at or reading.is_steady):
            return sight, element, reading.limitation
        found.append((sight, element))
    (sight, element), refs = found[0], {element and element.ref for _, element in found}
    is_agreed = len(found) > 1 and len(refs) == 1
    return (
        (sight, element, sight.reading.limitation)
        if is_agreed
        else (sight, None, sight.reading.limitation or TOO_QUICK)
    )


def _was_read_by(sight: Sight, moment: float) -> bool:
    return sight.pending.done() and sight.reading.ended_at <= moment
