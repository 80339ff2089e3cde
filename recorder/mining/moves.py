"""Moves: actions reduced to what segmentation needs, such as their step and whether they may end a task."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import takewhile

from core.language.meaning import wording_of
from core.language.vocabulary import WRITE_ACTIONS
from core.screen.elements import FIELD_ROLES, Element
from core.screen.events import ENTRIES, GESTURES, MOVES, Event
from recorder.mining.actions import Action
from recorder.mining.address_twins import find_twins
from recorder.mining.screen_index import MENUS

# After a pause this long, the person may have turned to another task.
PAUSE_MS = 60_000
# The most actions between a copy and its paste, for both to be one piece of work.
CARRIED_FOR = 10
# A longer label is a sentence that merely contains a finishing word.
LABEL_TERMS = 4
_FINISHING = WRITE_ACTIONS | {"=done", "=cancel", "=download", "=export", "=print", "=logout"}
_CONTINUING = frozenset({"=next", "=back", "=search", "=filter", "=login", "=select", "=more", "=show"})

Symbol = tuple[str, str]
"""What recurs in a log: an event's type and the action's identity."""


@dataclass(frozen=True, slots=True)
class Move:
    control: tuple[str, str]
    """The event's type and the control's name, regardless of the screen."""
    screen_key: str
    leads_to: str | None
    is_work: bool
    """Whether it enters, copies or drags data."""
    may_finish: bool
    navigates: bool
    """Whether it uses the app's own menus."""
    follows_a_pause: bool
    symbol: Symbol
    end_odds: float
    start_odds: float
    """The log-odds, from its look alone, that such a step can end a task, and that it can begin one."""
    carries: bool
    """Whether something that was copied before it has yet to be pasted."""
    value: str | None

    @property
    def is_a_switch(self) -> bool:
        return self.symbol[0] in MOVES

    @property
    def starts_afresh(self) -> bool:
        return self.navigates or self.follows_a_pause

    @property
    def step(self) -> tuple[str, ...]:
        return (*self.control, self.screen_key)


def to_moves(actions: Sequence[Action]) -> list[Move]:
    moves: list[Move] = []
    has_entries, has_a_form_open, last = False, False, None
    carrying, twins = set(_between_copy_and_paste(actions)), find_twins(actions)
    for at, action in enumerate(actions):
        event = action.event
        screen_key = f"{event.app or ''} {twins.get(action.screen_key, action.screen_key)}"
        may_finish = _may_finish(action, has_entries, actions[at + 1 : at + 3])
        if may_finish and has_a_form_open and _is_dialog_detour(action, actions[at + 1 : at + 2]):
            may_finish = False
        fills_a_form = _enters_data(event) and not _is_in_a_dialog(action)
        has_a_form_open = (has_a_form_open and not may_finish) or fills_a_form
        is_paused = bool(last and event.timestamp and abs(event.timestamp - last) > PAUSE_MS)
        navigates = _navigates(actions[at : at + 2]) and not may_finish
        moves.append(
            Move(
                control=(event.type, action.control + (screen_key if event.type in MOVES else "")),
                screen_key=screen_key,
                leads_to=action.next_screen_key,
                is_work=_enters_data(event) or event.type in ("copy", "drag"),
                may_finish=may_finish,
                navigates=navigates,
                follows_a_pause=is_paused,
                symbol=(event.type, action.identity),
                end_odds=_end_odds(action, may_finish=may_finish, has_entries=has_entries),
                start_odds=_start_odds(action, navigates=navigates, may_finish=may_finish),
                carries=at in carrying,
                value=event.value,
            )
        )
        has_entries, last = _enters_data(event) or (has_entries and not may_finish), event.timestamp or last
    return moves


def _end_odds(action: Action, *, may_finish: bool, has_entries: bool) -> float:
    event, element = action.event, action.event.element
    if event.type in (*ENTRIES, *GESTURES, *MOVES):
        return -1 if action.writes or action.is_confirmed else -3
    if may_finish:
        return 3 if action.writes or action.is_confirmed or event.type == "submit" else 1.5
    if event.effects is not None or (element and (element.is_link or element.role == "link")):
        return -2
    return 0 if has_entries else -1


def _start_odds(action: Action, *, navigates: bool, may_finish: bool) -> float:
    event = action.event
    if navigates or event.type in MOVES:
        return 2
    if may_finish or _is_in_a_dialog(action) or event.type in ("submit", "paste", "key"):
        return -3
    return -1.5 if _enters_data(event) else 0


def _between_copy_and_paste(actions: Sequence[Action]) -> Iterator[int]:
    copied = None
    for at, action in enumerate(actions):
        if action.event.type == "paste" and copied is not None and at - copied <= CARRIED_FOR:
            yield from range(copied + 1, at + 1)
        if action.event.type in ("copy", "paste"):
            copied = at if action.event.type == "copy" else None


def _navigates(actions: Sequence[Action]) -> bool:
    """Whether the first action navigates by the app's menus, or opens the menu by which the second does."""
    return any(
        each.changes_screen or not each.screen_key or (each.event.element and each.event.element.is_link)
        for each in takewhile(_is_in_menus, actions)
    )


def _is_dialog_detour(action: Action, following: Sequence[Action]) -> bool:
    """Whether the action opens or closes a dialog over a form that the person then continues."""
    if not following or action.is_confirmed or following[0].event.element is None:
        return False
    if _is_in_a_dialog(following[0]):
        return _enters_data(following[0].event)
    is_same_page = following[0].before.url == action.before.url
    return _is_in_a_dialog(action) and is_same_page and not _navigates(following)


def _is_in_a_dialog(action: Action) -> bool:
    return action.event.element is not None and action.event.element.dialog is not None


def _is_in_menus(action: Action) -> bool:
    element = action.event.element
    return action.event.type == "click" and element is not None and element.landmark in MENUS


def _enters_data(event: Event) -> bool:
    return event.type in ENTRIES and not is_search(event.element)


def _meanings(element: Element | None) -> frozenset[str]:
    if element is None:
        return frozenset()
    return wording_of(element.label or element.attr("id") or element.attr("name")).meant


def is_search(element: Element | None) -> bool:
    if element is None:
        return False
    is_marked = element.role == "searchbox" or element.landmark == "search"
    return is_marked or not _meanings(element).isdisjoint({"=search", "=filter"})


def _may_finish(action: Action, has_entries: bool, following: Sequence[Action]) -> bool:
    event, element = action.event, action.event.element
    if is_search(element):
        return False
    if event.type == "submit":
        return True
    if event.type == "key":
        return has_entries and (event.value or "").endswith("Enter") and action.changes_screen
    if event.type != "click" or element is None or element.role in (*FIELD_ROLES, "checkbox", "radio", "tab"):
        return False
    if action.is_confirmed or action.writes:
        return True
    meanings = _meanings(element)
    if len(meanings) <= LABEL_TERMS and not meanings.isdisjoint(_FINISHING):
        # A "Delete" that leads to a form begins a task and does not finish it.
        ahead = takewhile(lambda each: each.event.app == event.app and not _navigates([each]), following)
        return has_entries or not any(_enters_data(each.event) for each in ahead)
    # In any language, a button that leaves a filled form has submitted it.
    is_a_button = "button" in (element.role, element.tag) or element.attr("type") == "submit"
    seems_to_leave = action.changes_screen or (not action.screen_key and _navigates(following[:1]))
    is_over = seems_to_leave or "=add" in meanings
    return has_entries and is_a_button and is_over and meanings.isdisjoint(_CONTINUING)
