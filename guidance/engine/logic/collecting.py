"""Collecting all rows of a list, across its pages and while it scrolls."""

from core import limits
from core.messages import say
from guidance.engine.logic import moves, prompts
from guidance.engine.logic_state import Finding, ListView, SeenRow, Table, Walk
from guidance.engine.state import State


def collect(state: State, finding: Finding, *, keeps_rows: bool = True) -> tuple[State, Walk | None]:
    """Take a screen's rows and move on. Once the list has ended, also return the walk that holds them all."""
    walk = state.walk or Walk(url=finding.url)
    if walk.problem:
        return moves.give_up(state, walk, walk.problem), None
    if move := walk.move:
        if not moves.has_arrived(state, move, finding):
            return moves.show(state, finding), None
        if move.kind == "next" and not (finding.doubt or moves.shows_other_rows(move, finding)):
            return state, walk  # On the last page, the control leads to the same rows.
        state = moves.arrive(state, walk)
        walk = state.walk or walk
    if not finding.is_quiet:
        return prompts.working(state), None
    if finding.doubt or not (listed := finding.listed):
        return prompts.ask(state, finding.doubt or ""), None
    if listed.is_scrolled and not walk.is_from_top:
        return moves.begin(state, walk, "top", finding), None
    if state.spec.kind == "read" and walk.rows and listed.rows and set(walk.header).isdisjoint(listed.header):
        return moves.give_up(state, walk.replace(rows=[]), OTHER_COLUMNS), None
    walk = _with_rows(walk, listed) if keeps_rows else walk
    if is_too_large(table_of(walk)):
        return moves.give_up(state, walk.replace(rows=[]), TOO_LARGE), None
    if listed.can_scroll or listed.next:
        return moves.begin(state, walk, "down" if listed.can_scroll else "next", finding), None
    return state, walk


OTHER_COLUMNS = say("This page of the list has none of the columns of the pages before it.")
TOO_LARGE = say(
    "A run reads at most {rows:,} rows and {characters:,} characters.",
    rows=limits.TABLE_ROWS,
    characters=limits.TABLE_CHARS,
)


def is_too_large(*tables: Table) -> bool:
    rows = [row for each in tables for row in each.rows]
    return (
        len(rows) > limits.TABLE_ROWS or sum(len(cell) for row in rows for cell in row) > limits.TABLE_CHARS
    )


def table_of(walk: Walk) -> Table:
    return Table.model_construct(
        header=walk.header, rows=[_padded(each.cells, walk.header) for each in walk.rows]
    )


def joined(first: Table, second: Table) -> Table:
    header = list(dict.fromkeys([*first.header, *second.header]))
    later = [_under(header, second.header, each) for each in second.rows]
    return Table(header=header, rows=[*(_padded(each, header) for each in first.rows), *later])


def _with_rows(walk: Walk, listed: ListView) -> Walk:
    """Add the rows that are new. Rows that look alike are one row only if more than their text says so."""
    header = list(dict.fromkeys([*walk.header, *listed.header]))
    rows = [each.replace(cells=_under(header, listed.header, each.cells)) for each in listed.rows]
    earlier, own = walk.rows[: walk.page_start], walk.rows[walk.page_start :]
    in_place = {(each.top, *_content(each)) for each in own}
    # A record may slip onto the next page, and “Load more” keeps all the rows before.
    records = {_content(each) for each in walk.rows if each.identity}
    is_extended = 0 < len(earlier) < len(rows) and all(
        _content(a) == _content(b) for a, b in zip(earlier, rows, strict=False)
    )
    new = [
        each
        for each in rows[len(earlier) if is_extended else 0 :]
        if (each.top, *_content(each)) not in in_place and _content(each) not in records
    ]
    walk = walk.replace(selector=walk.selector or listed.selector)
    return walk.replace(header=header, rows=[*walk.rows, *new], has_rows=walk.has_rows or listed.has_rows)


def _content(row: SeenRow) -> tuple[str, ...]:
    return row.name, row.identity, *filter(None, row.cells)


def _under(header: list[str], own: list[str], cells: list[str]) -> list[str]:
    by_column = dict(zip(own, cells, strict=False))
    return [by_column.get(each, "") for each in header]


def _padded(cells: list[str], header: list[str]) -> list[str]:
    return cells + [""] * (len(header) - len(cells))
