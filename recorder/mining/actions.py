"""An event with the screens around it."""

from dataclasses import dataclass
from functools import cached_property, lru_cache

from core.screen.comparison import compare_screens
from core.screen.elements import DIALOG_ROLES, MESSAGE_ROLES, Screen
from core.screen.events import ENTRIES, MOVES, Event
from core.screen.learning import is_free_choice, record_words
from core.screen.text import stable
from core.screen.urls import origin_of, url_pattern


def place_of(screen: Screen) -> str:
    """The same for two screens that differ only in the record they show."""
    dialogs = (f"[{stable(dialog.label)}]" for dialog in screen.with_role(*DIALOG_ROLES))
    return " ".join([_page_at(screen.url) if screen.url else stable(screen.title or ""), *dialogs])


@lru_cache(maxsize=1000)
def _page_at(url: str) -> str:
    return origin_of(url) + url_pattern(url)


@dataclass(frozen=True)
class Action:
    event: Event
    before: Screen
    after: Screen | None = None

    @cached_property
    def place(self) -> str:
        return place_of(self.before)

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
    def leaves(self) -> bool:
        return self.after is not None and place_of(self.after) != self.place

    @cached_property
    def has_effect(self) -> bool:
        """Whether it is known to have done more than look. On a canvas, which tells nothing, it has."""
        if (
            self.does_work
            or self.event.type in ("copy", "drag")
            or (self.event.target and self.event.target.surface)
        ):
            return True
        if self.event.type in MOVES or self.after is None or not self.before.elements:
            return False
        return compare_screens(self.before.but(url=self.after.url), self.after).changed

    def prepares(self, following: "Action") -> bool:
        """Whether the next action needs this one: it fills a field, or opens the menu that is used next."""
        if self.event.type in ENTRIES:
            return True
        wanted = following.event.element
        if wanted is None or not self.before.elements:
            return False
        return all((each.role, each.label) != (wanted.role, wanted.label) for each in self.before.elements)

    @cached_property
    def signature(self) -> tuple[str, ...]:
        """Equal for two performances of one step, whatever was typed and whichever record was opened."""
        event = self.event
        if event.type in ("navigate", "tab"):
            return (event.type, place_of(self.after or Screen(url=event.url)))
        # Text that was read near a bare position may as well be a record's name.
        label = event.target.label if event.target and (event.element or event.target.surface) else ""
        control = "" if label in record_words(event) else stable(label)
        address = url_pattern(event.element.attr("href")) if event.element and event.element.is_link else ""
        return (event.type, self.place, control, address, "" if is_free_choice(event) else event.value or "")
