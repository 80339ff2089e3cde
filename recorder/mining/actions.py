"""An event with the screens around it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

from core.conditions.screen_diff import compare_screens
from core.language.text import fold, mentions, remove_phrase, stable_text
from core.screen.elements import FIELD_ROLES, MESSAGE_ROLES, Screen
from core.screen.events import ENTRIES, MOVES, Event
from core.screen.urls import url_pattern
from recorder.mining.screen_index import ScreenIndex

# How many of the last steps of its path a control with no name is known by.
PLACE_STEPS = 4


@dataclass(frozen=True)
class Action:
    event: Event
    before: Screen
    after: Screen | None = None
    index: ScreenIndex = field(default_factory=ScreenIndex, compare=False)
    """Shared by all actions that are compared, so that their screen keys agree."""
    text_before: Sequence[str] | None = None
    """The lines of text in its screenshot, if OCR has read it."""

    @cached_property
    def screen_key(self) -> str:
        return self.index.key_for(self.before)

    @cached_property
    def next_screen_key(self) -> str | None:
        return self.index.key_for(self.after) if self.after else None

    @property
    def outcome(self) -> Screen | None:
        """The screen after it, unless that is another app's or either screen could not be scanned."""
        after = self.after
        is_limited = self.before.is_limited or (after and after.is_limited)
        is_comparable = after and after.app == self.before.app and not is_limited
        return after if is_comparable else None

    @cached_property
    def control(self) -> str:
        """A name for the control that it used, which is the same for any record."""
        element = self.event.element
        if element is None and self.before.app and self.event.target and self.event.target.ocr:
            return stable_text(self.event.target.ocr.text)
        if element is None:
            return (self.event.value or "") if self.event.type == "key" else ""
        address = url_pattern(element.attr("href")) if element.is_link else ""
        is_one_of_many = element.role in ("option", "radio")
        label = "" if is_one_of_many else element.label
        label = label if element.role in FIELD_ROLES else remove_phrase(label, element.row)
        code = element.attr("name") or ("" if is_one_of_many else element.attr("id"))
        names = address if "{" in address else label or code or address or element.attr("icon")
        return re.sub(r"\d+", "0", fold(names or element.role or element.tag or ""))

    @cached_property
    def identity(self) -> str:
        """What the action is known by on any screen: its control's name or place, or where it went."""
        event, element = self.event, self.event.element
        if event.type in MOVES:
            return url_pattern(event.url) if event.url else event.app or ""
        if element is None:
            return self.control
        record = element.attr("item").partition("\n")[0] if event.type == "check" else ""
        name = "" if record and mentions(element.label, record) else self.control
        if re.sub(r"[\W0]", "", name) not in ("", element.role, element.tag):
            return name
        # The start of a path shifts with the rest of the page, and a row's number with the record.
        numbers = r"\[\d+\]" if element.attr("item") else r"(?:(?<=/tr)|(?<=/li))\[\d+\]"
        steps = re.sub(numbers, "", element.xpath or "").split("/")[-PLACE_STEPS:]
        return f"{name} {'/'.join(steps)}"

    @cached_property
    def writes(self) -> bool:
        return any(each.writes for each in self.event.effects or ())

    @cached_property
    def does_work(self) -> bool:
        """Whether it is known to have entered data, or to have made the app confirm something."""
        return self.event.type in ENTRIES or self.is_confirmed

    @cached_property
    def is_confirmed(self) -> bool:
        if not (self.after and self.after.with_role(*MESSAGE_ROLES)):
            return False
        appeared = compare_screens(self.before, self.after).appeared
        return any(element.role in MESSAGE_ROLES for element in appeared)

    @property
    def changes_screen(self) -> bool:
        return self.next_screen_key not in (None, self.screen_key)

    @cached_property
    def has_effect(self) -> bool:
        """Whether it changed something. Assumed where the screen cannot show that, as on a canvas."""
        is_on_canvas = self.event.target and self.event.target.surface
        if self.does_work or self.before.is_limited or self.event.type in ("copy", "drag") or is_on_canvas:
            return True
        if self.event.type in MOVES or self.after is None or not self.before.elements:
            return False
        return compare_screens(self.before.replace(url=self.after.url), self.after).changed

    def prepares(self, following: "Action") -> bool:
        """Whether the next action needs this one: it fills a field, or opens the menu that is used next."""
        if self.event.type in ENTRIES:
            return True
        wanted = following.event.element
        if wanted is None or not self.before.elements:
            return False
        return all((each.role, each.label) != (wanted.role, wanted.label) for each in self.before.elements)

    @cached_property
    def was_refused(self) -> bool:
        """Whether the app showed an error and stayed on the same screen."""
        has_alert = self.after and self.after.with_role("alert")
        if self.event.type in ENTRIES or self.changes_screen or not (self.after and has_alert):
            return False
        return bool(compare_screens(self.before, self.after).errors)
