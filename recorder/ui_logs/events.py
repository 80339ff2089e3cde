"""Turns a log's rows into events, once its columns are known."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Any, NamedTuple

from core import limits
from core.errors import Invalid, TooLarge
from core.language.text import shorten
from core.screen.events import MOVES, Event
from core.screen.masking import mask_private_text
from recorder.ui_logs import times
from recorder.ui_logs.columns import Mapping, Meaning, Preview, preview
from recorder.ui_logs.privacy import find_records, with_records, without_typed_text
from recorder.ui_logs.tables import Table, read_table

_ROLES = {"a": "link", "input": "textbox", "textarea": "textbox", "select": "combobox", "submit": "button"}
# No typed text is kept, so this only tells the steps that the autopilot would hand over.
_SECRET = re.compile(r"(?i)passw|passphrase|\bpwd?\b|secret|\bpin\b|\botp\b|\bcv[vc]\b")


class Entry(NamedTuple):
    event: Event
    person: str
    case: str


def preview_log(content: bytes) -> Preview:
    table = read_table(content)
    return preview(table.header, [row for _, row in table.rows])


def read_sittings(content: bytes, mapping: Mapping) -> list[tuple[str, list[Event]]]:
    """Return each person with their events in order. Cases that overlap were done by different people."""
    cases: dict[tuple[str, str], list[Event]] = defaultdict(list)
    for event, person, case in read_entries(read_table(content), mapping):
        cases[person, case].append(event)
    for own in cases.values():
        own.sort(key=_time)
    sittings: dict[str, list[list[Event]]] = defaultdict(list)
    for (person, _), own in sorted(cases.items(), key=lambda each: _time(each[1][0])):
        free = (each for each in sittings[person] if _time(each[-1]) <= _time(own[0]))
        if sitting := next(free, None):
            sitting += own
        elif sum(map(len, sittings.values())) < limits.LOG_PEOPLE:
            sittings[person].append(own)
        else:
            raise TooLarge(f"It has more than {limits.LOG_PEOPLE} people, or cases at one time. Split it.")
    found = [(person, each) for person, own in sittings.items() for each in own]
    records = find_records(event for _, events in found for event in events)
    return [(person, without_typed_text(with_records(events, records))) for person, events in found]


def read_entries(table: Table, mapping: Mapping) -> Iterator[Entry]:
    if "action" not in mapping.columns and "label" not in mapping.columns:
        raise Invalid("Say which column has the action.", field="columns")
    rows = [(number, _by_meaning(row, mapping)) for number, row in table.rows]
    day_first = times.is_day_first((cells["time"] for _, cells in rows), mapping.date_order)
    for number, cells in rows:
        try:
            timestamp = _timestamp(cells["time"], day_first=day_first) if "time" in mapping.columns else None
            yield Entry(_event(cells, mapping, timestamp), cells["person"], cells["case"])
        except Invalid as error:
            raise Invalid(f"{table.unit} {number}: {error}") from None


def _by_meaning(row: list[str], mapping: Mapping) -> dict[Meaning, str]:
    cells: dict[Meaning, str] = defaultdict(str)
    for meaning, cell in zip(mapping.columns, row, strict=True):
        # A date may stand in one column and its time in another.
        is_a_second_half = meaning == "time" and (":" in cell) != (":" in cells[meaning])
        if not cells[meaning] or (cell and is_a_second_half):
            cells[meaning] = " ".join(
                sorted(filter(None, [cells[meaning], cell]), key=lambda each: ":" in each)
            )
        elif meaning == "role" and cell.lower() in ("password", "checkbox", "radio", "submit", "button"):
            cells[meaning] = cell
    return cells


def _timestamp(text: str, *, day_first: bool) -> float:
    try:
        return times.milliseconds_of(text, day_first=day_first)
    except (ValueError, OverflowError):
        raise Invalid(f"“{shorten(text, 40)}” is not a time." if text else "It has no time.") from None


def _event(cells: dict[Meaning, str], mapping: Mapping, timestamp: float | None) -> Event:
    action, role, code = cells["action"], cells["role"].lower(), cells["code"]
    if not (action or cells["label"]):
        raise Invalid("It has no action.")
    kind = mapping.type_of(action)
    # Where a log has only activities, each is the name of its step.
    is_an_activity = (
        not (cells["label"] or code or cells["path"] or kind in MOVES) and len(action.split()) > 1
    )
    label = mask_private_text(action if is_an_activity else cells["label"])
    is_secret = _SECRET.search(f"{role} {code} {label}") is not None and kind in ("input", "paste")
    attrs = {"name": code, "type": "password" if is_secret else ""}
    element: dict[str, Any] = {
        "name": label[: limits.TEXT_CHARS],
        "role": _ROLES.get(
            role, role if role.isalpha() and role not in ("div", "span", "text", "password") else ""
        ),
        "xpath": cells["path"],
        "attrs": {name: value for name, value in attrs.items() if value},
    }
    fields = {
        "url": cells["address"] if "://" in cells["address"] else "",
        "app": "" if "://" in cells["address"] else cells["app"],
        "title": mask_private_text(cells["title"] or ("" if "://" in cells["address"] else cells["address"]))[
            : limits.TEXT_CHARS
        ],
        "value": mask_private_text(cells["value"])[: limits.VALUE_CHARS],
        "target": any(element.values())
        and {"dom": {name: value for name, value in element.items() if value}},
    }
    return Event.read(
        {"type": kind, "timestamp": timestamp} | {name: value for name, value in fields.items() if value}
    )


def _time(event: Event) -> float:
    return event.timestamp or 0
