"""An action as segmentation reads it: which step it is on any record, and whether it may end a task."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import takewhile

from core.language.meaning import wording_of
from core.language.vocabulary import CHANGING
from core.screen.elements import FIELD_ROLES, Element
from core.screen.events import ENTRIES, MOVES, Event
from recorder.mining.actions import Action
from recorder.mining.screen_index import FRAME

# Long enough to have turned to something else.
PAUSE_MS = 60_000
# A longer label is a sentence that merely has such a word in it.
LABEL_TERMS = 4
_FINISHING = CHANGING | {"=done", "=cancel", "=download", "=export", "=print", "=logout"}
_GOING_ON = frozenset({"=next", "=back", "=search", "=filter", "=login", "=select", "=more", "=show"})


@dataclass(frozen=True, slots=True)
class Move:
    control: tuple[str, str]
    """What was done to which control, on whichever screen."""
    place: str
    leads_to: str | None
    is_work: bool
    """It enters or takes data."""
    may_finish: bool
    navigates: bool
    """It uses the app's own menus."""
    follows_a_pause: bool

    @property
    def sets_out(self) -> bool:
        return self.navigates or self.follows_a_pause

    @property
    def step(self) -> tuple[str, ...]:
        return (*self.control, self.place)


def moves_of(actions: Sequence[Action]) -> list[Move]:
    moves: list[Move] = []
    has_entries, has_a_form_open, last = False, False, None
    for at, action in enumerate(actions):
        event = action.event
        place = f"{event.app or ''} {action.place}"
        may_finish = _may_finish(action, has_entries, actions[at + 1 : at + 3])
        may_finish = may_finish and not (has_a_form_open and _is_an_aside(action, actions[at + 1 : at + 2]))
        has_a_form_open = (has_a_form_open and not may_finish) or (
            _enters(event) and not _is_in_a_dialog(action)
        )
        is_paused = bool(last and event.timestamp and event.timestamp - last > PAUSE_MS)
        navigates = _navigates(actions[at : at + 2]) and not may_finish
        control = (event.type, action.control + (place if event.type in MOVES else ""))
        is_work = _enters(event) or event.type in ("copy", "drag")
        moves.append(Move(control, place, action.next_place, is_work, may_finish, navigates, is_paused))
        has_entries, last = _enters(event) or (has_entries and not may_finish), event.timestamp or last
    return moves


def _navigates(actions: Sequence[Action]) -> bool:
    """Whether the first goes elsewhere by the app's menus, or opens the menu by which the second does."""
    return any(
        each.leaves or not each.place or (each.event.element and each.event.element.is_link)
        for each in takewhile(_is_in_the_frame, actions)
    )


def _is_an_aside(action: Action, following: Sequence[Action]) -> bool:
    """It opens a dialog to fill in, or closes one, over a form that the person then goes on with."""
    if not following or action.is_confirmed or following[0].event.element is None:
        return False
    if _is_in_a_dialog(following[0]):
        return _enters(following[0].event)
    return (
        _is_in_a_dialog(action) and following[0].before.url == action.before.url and not _navigates(following)
    )


def _is_in_a_dialog(action: Action) -> bool:
    return action.event.element is not None and action.event.element.dialog is not None


def _is_in_the_frame(action: Action) -> bool:
    element = action.event.element
    return action.event.type == "click" and element is not None and element.landmark in FRAME


def _enters(event: Event) -> bool:
    return event.type in ENTRIES and not searches(event.element)


def _said(element: Element | None) -> frozenset[str]:
    if element is None:
        return frozenset()
    return wording_of(element.label or element.attr("id") or element.attr("name")).meant


def searches(element: Element | None) -> bool:
    if element is None:
        return False
    is_marked = element.role == "searchbox" or element.landmark == "search"
    return is_marked or not _said(element).isdisjoint({"=search", "=filter"})


def _may_finish(action: Action, has_entries: bool, following: Sequence[Action]) -> bool:
    event, element = action.event, action.event.element
    if searches(element):
        return False
    if event.type == "submit":
        return True
    if event.type == "key":
        return has_entries and (event.value or "").endswith("Enter") and action.leaves
    if event.type != "click" or element is None or element.role in (*FIELD_ROLES, "checkbox", "radio", "tab"):
        return False
    if action.is_confirmed:
        return True
    said = _said(element)
    if len(said) <= LABEL_TERMS and not said.isdisjoint(_FINISHING):
        # A "Delete" that leads to a form has only begun.
        ahead = takewhile(lambda each: not _navigates([each]), following)
        return has_entries or not any(_enters(each.event) for each in ahead)
    # In any language, the button that takes a filled form away has sent it.
    is_a_button = "button" in (element.role, element.tag) or element.attr("type") == "submit"
    is_over = action.leaves or "=add" in said or (not action.place and _navigates(following[:1]))
    return has_entries and is_a_button and is_over and said.isdisjoint(_GOING_ON)
