"""The word for a kind of record, such as “Ticket”, from an app's addresses, headings and messages."""

import re

from core.language.text import mentions
from core.screen.elements import Element, Screen
from core.screen.urls import is_id, query_of, segments
from recorder.mining.actions import Action
from recorder.mining.addresses import (
    NAMES_A_RECORD,
    RECORD,
    address_of,
    leads_to_a_record,
    noun_before,
    singular,
)
from recorder.mining.moves import is_search
from recorder.mining.wording import TITLE_SEPARATOR, humanise

OPTION, COMMAND = "Option", "Action"
UNKNOWN_KINDS = OPTION, RECORD, COMMAND
# “Message(s) moved”, “1 row inserted”, “The selected quota has been deleted”
_REPORT = re.compile(
    r"(?:The (?:\w+ )??|\d+ )?(?!\w+ly )(\w[a-z]+)(?:\(s\))? (?:ha(?:s|ve) been |was |were )?[a-z]+ed\b"
)


def noun_for(action: Action, last: Action) -> str:
    """Return the kind of record that the action is about. `last` is the task's last action."""
    element, screen = action.event.element or Element(), action.before
    if element.role in ("radio", "option") and not _is_a_search_result(element, screen):
        return humanise(element.attr("name")) or OPTION
    beside = (each for each in screen.elements if element.row and each.row == element.row)
    link = next((each for each in (element, *beside) if leads_to_a_record(each, screen)), element)
    is_a_lone_box = element.role == "checkbox" and not element.row
    coded = RECORD if is_a_lone_box else _noun_in_address(link, screen)
    if coded == RECORD:
        nouns = reported_noun(last), listed_noun(screen)
        return next((each for each in nouns if each not in ("", "Row")), RECORD)
    # The page at `/items/` may be headed “Products”, which is then the word that people know.
    own = segments(screen.url)
    is_its_list = own and segments(address_of(link, screen))[: len(own)] == own
    is_its_list = is_its_list and noun_before(own, len(own)) == coded
    listed = listed_noun(screen) if is_its_list else ""
    return listed if listed and not mentions(coded, listed) else coded


def listed_noun(screen: Screen) -> str:
    """Return what a page lists, if its main heading or a part of its title is a plural."""
    headings = [each.label for each in screen.with_role("heading") if each.tag == "h1"]
    names = [*headings, *TITLE_SEPARATOR.split(screen.title or "")[:2]]
    plurals = (found[1] for each in names if (found := re.fullmatch(r"(?:\w+ )?([A-Za-z]+[^su\W]s)", each)))
    return singular(next(plurals, "")).capitalize()


def reported_noun(action: Action) -> str:
    """Return what the app says that the action has changed."""
    shown = {each.label for each in action.before.messages}
    said = (each.label for each in (action.after or Screen()).messages if each.label not in shown)
    nouns = (singular(found[1].capitalize()) for each in said if (found := _REPORT.match(each)))
    return next((each for each in nouns if each != "Change"), "")


def _noun_in_address(link: Element, screen: Screen) -> str:
    if not link.is_link:
        parts = segments(screen.url)
        return noun_before(parts, len(parts))
    address = address_of(link, screen)
    asked = query_of(address).items()
    named = (name for name, value in asked if NAMES_A_RECORD.search(name) and is_id(value))
    parts = segments(address)
    ids = [at for at, part in enumerate(parts) if is_id(part)]
    kind = humanise(re.sub(r"(?i)[_-]?(id|pk|number)$", "", next(named, "")))
    # Where the path ends with a record, the query names others, such as the next one in the list.
    if kind and ids[-1:] != [len(parts) - 1]:
        return kind
    return noun_before(parts, ids[-1] if ids else len(parts) - 1)


def _is_a_search_result(element: Element, screen: Screen) -> bool:
    sought = (each.now.value for each in screen.elements if each.now.value and is_search(each))
    return any(mentions(element.label, each) for each in sought)
