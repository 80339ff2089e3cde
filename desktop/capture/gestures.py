"""Gestures (clicks, keys and typing), built from raw input and the snapshots around it."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from uuid import uuid4

from core.messages import say
from core.screen.elements import Element
from core.screen.events import EventType, Limitation
from core.screen.geometry import Point, contains
from desktop.capture.snapshots import SMALL_CHANGE, Frame, Snapshot
from desktop.platforms.interface import Key, Press, create_limitation
from desktop.platforms.trees import topmost_at

TEXT_ROLES = ("textbox", "searchbox", "spinbutton")
DOUBLE_CLICK_SECONDS = 0.4
# In logical pixels. A press that moves further is a drag.
CLICK_SLOP = 8
# In logical pixels. A taller field is multi-line, so Enter in it counts as typing.
LINE_HEIGHT = 56
# The share of a window that may change with no input, as a tooltip or a clock does.
IDLE_CHANGE = 10 * SMALL_CHANGE
TOO_QUICK = create_limitation(
    reason=say("A control was clicked before its window could be read."),
    remedy=say("Rest the pointer on it for a moment first."),
)


@dataclass(frozen=True)
class RawInput:
    """A press or key in a watched window, with the state of that window just before it."""

    event: Press | Key
    at: float
    frame: Frame
    snapshots: Sequence[Snapshot]
    """The window's latest snapshots, oldest first. The last one's scan may still be running."""
    quiet_since: float
    """When the previous input ended."""


@dataclass(frozen=True)
class Gesture:
    type: EventType
    raw: RawInput
    """The input that began the gesture."""
    ended_at: float
    before: Snapshot
    element: Element | None = None
    point: Point | None = None
    value: str | None = None
    drop: Point | None = None
    limitation: Limitation | None = None
    id: str = field(default_factory=lambda: str(uuid4()))
    replaces: str | None = None

    @property
    def only_moves_caret(self) -> bool:
        is_click = self.type in ("click", "double_click")
        return is_click and self.element is not None and self.element.role in TEXT_ROLES


def from_press(raw: RawInput, down: Press, up: Press, released_at: float) -> Gesture | None:
    """Return the gesture of a mouse press, or None for the middle button or the window's border."""
    snapshot, element, limitation = _element_under(down.point, raw, released_at)
    frame = raw.frame
    areas = (frame.window.rect_px, *frame.menus)
    if element is None and not any(contains(each, down.point) for each in areas):
        return None
    click = Gesture("click", raw, released_at, snapshot, element, down.point, limitation=limitation)
    role = element.role if element else None
    if down.button != "left":
        return replace(click, type="right_click") if down.button == "right" else None
    if role in TEXT_ROLES:
        return click
    is_on_it_still = element and element.rect_px and role != "slider" and contains(element.rect_px, up.point)
    if math.dist(down.point, up.point) > CLICK_SLOP * frame.scale_factor and not is_on_it_still:
        return replace(click, type="drag", drop=up.point)
    if element and role in ("checkbox", "switch", "radio"):
        is_from_before = snapshot.scan.ended_at <= released_at
        is_ticked = role == "radio" or bool(element.now.checked) != is_from_before
        return replace(click, type="check", value=str(is_ticked).lower())
    return click


def as_double_click(first: Gesture | None, raw: RawInput, down: Press) -> Gesture | None:
    """Return the double click that this press forms with the `first` click, if any."""
    if not (first and first.type == "click" and first.point and down.button == "left"):
        return None
    is_near = math.dist(first.point, down.point) <= CLICK_SLOP * raw.frame.scale_factor
    if is_near and raw.at - first.raw.at <= DOUBLE_CLICK_SECONDS:
        return replace(first, type="double_click", id=str(uuid4()), replaces=first.id)
    return None


def from_menu_letter(raw: RawInput) -> Gesture | None:
    """Return a gap if the key chose a menu item. The letter is never known, since it might be typing."""
    key = from_key(raw, "a menu’s item was chosen by its letter")
    has_a_menu = raw.frame.menus and not any(map(_is_focused_field, key.before.scan.elements))
    return replace(key, type="gap") if has_a_menu else None


def from_key(raw: RawInput, name: str) -> Gesture:
    """Return a key gesture. It has no target, since in a run the key may go to any focused control."""
    snapshot = next((each for each in reversed(raw.snapshots) if each.pending.done()), raw.snapshots[-1])
    return Gesture("key", raw, raw.at, snapshot, value=name)


@dataclass
class Typing:
    """A run of keystrokes into one field, which any other input ends."""

    first: RawInput
    last_at: float
    field: Element | None = None
    emitted: Gesture | None = None
    flushed_at: float = 0

    def __post_init__(self) -> None:
        for snapshot in self.first.snapshots:
            self.update_field(snapshot, until=self.first.at)

    @property
    def is_multiline(self) -> bool:
        height = self.field.rect_px[3] if self.field and self.field.rect_px else 0
        return height > LINE_HEIGHT * self.first.frame.scale_factor

    def update_field(self, snapshot: Snapshot, *, until: float) -> None:
        """Note the focused field, if the snapshot was taken between the previous input and `until`."""
        if snapshot.frame.at > self.first.quiet_since and _was_read_by(snapshot, until):
            self.field = next(filter(_is_focused_field, snapshot.scan.elements), self.field)

    def gesture(self, after: Snapshot) -> Gesture | None:
        """Return the input gesture. If the field was emptied or closed since, use its last known text."""
        before = from_key(self.first, "").before
        then = {each.ref: each for each in before.scan.elements if each.role in (*TEXT_ROLES, "combobox")}
        now = {each.ref: each for each in after.scan.elements if each.ref in then}
        changed = [each for ref, each in now.items() if each.now != then[ref].now]
        known = self.field or (changed[0] if len(changed) == 1 else None)
        replaces = self.emitted.id if self.emitted else None
        entry = Gesture("input", self.first, self.last_at, before, replaces=replaces)
        if known is None:
            limitation = before.scan.limitation or _unknown_field(before.frame.window.app)
            return replace(entry, limitation=limitation)
        latest = now.get(known.ref, known)
        latest = latest if latest.now.filled else known
        element = then.get(known.ref, known)
        is_secret = latest.is_secret or element.is_secret
        if not (is_secret or self.emitted or latest.now.filled or element.now.filled):
            return None
        value = None if is_secret else latest.now.value
        return replace(entry, element=latest if is_secret else element, value=value)


def _unknown_field(app: str) -> Limitation:
    return create_limitation(
        reason=say(
            "{app} does not report which field was typed in, so later pictures may show the text.", app=app
        ),
        remedy=say("Redact them if it is private."),
    )


def _is_focused_field(element: Element) -> bool:
    return bool(element.focused) and element.role in (*TEXT_ROLES, "combobox")


def _element_under(
    point: Point, raw: RawInput, released_at: float
) -> tuple[Snapshot, Element | None, Limitation | None]:
    """Return the element that was clicked, with its snapshot.

    A scan is trusted if the click cannot have changed it and the window still looked the same at the click.
    Failing that, all scans must agree.
    """
    found = []
    ranked = sorted(raw.snapshots, key=lambda each: (not _was_read_by(each, released_at), -each.frame.at))
    for snapshot in ranked:
        scan = snapshot.scan
        element = topmost_at(point, scan.elements)
        share = IDLE_CHANGE if snapshot.frame.at > raw.quiet_since else SMALL_CHANGE
        box = element.rect_px if element else None
        is_current = snapshot.frame.is_like(raw.frame, ignoring=box, share=share)
        if is_current and (scan.ended_at <= released_at or scan.is_steady):
            return snapshot, element, scan.limitation
        found.append((snapshot, element))
    (snapshot, element), refs = found[0], {element and element.ref for _, element in found}
    if len(found) > 1 and len(refs) == 1:
        return snapshot, element, snapshot.scan.limitation
    return snapshot, None, snapshot.scan.limitation or TOO_QUICK


def _was_read_by(snapshot: Snapshot, moment: float) -> bool:
    return snapshot.pending.done() and snapshot.scan.ended_at <= moment
