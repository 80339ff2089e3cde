"""Telling a loop's open row from its namesakes."""

import re
from collections.abc import Sequence
from urllib.parse import urljoin

from core.screen.bindings import Record
from core.screen.elements import Element, Screen
from core.screen.lists import ListedRow
from core.screen.urls import is_id, query_of, segments
from guidance.engine.state import State
from recorder.mining.screen_index import digest


def controls_of_row(
    state: State, record: Record, controls: Sequence[Element], screen: Screen
) -> list[Element]:
    """Leave out the controls of other rows, if the record is that of a loop's open row."""
    loop, reading = state.loop, screen.reading
    if not (loop and loop.row and reading and reading.step == loop.step + 1):
        return list(controls)
    if state.specs[loop.step].item != record.slot.key:
        return list(controls)
    refs = {each.ref for each in controls}
    holders = [row for each in reading.lists for row in each.rows if not refs.isdisjoint(row.refs)]
    own = (row for row in holders if identity_of(row, loop.row.name, screen) == loop.row.identity)
    others = {ref for row in holders for ref in row.refs} - {ref for row in own for ref in row.refs}
    return [each for each in controls if each.ref not in others]


def identity_of(row: ListedRow, name: str, screen: Screen) -> str:
    """Digest the row's link, without what it carries of the list. A number may be only a row's position."""
    if row.url:
        url, own = urljoin(screen.url or "", row.url), query_of(screen.url)
        ids = {key: value for key, value in query_of(url).items() if is_id(value) and key not in own}
        return digest(segments(url), sorted(ids.items()))
    others = [each for each in row.cells if each and each != name]
    return digest(others[:1]) if re.fullmatch(r"\W*\d+\W*", name) else ""
