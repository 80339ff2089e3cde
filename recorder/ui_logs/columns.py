"""What a log's columns and its words for actions mean. These are guesses, which a person can correct."""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import Literal, NamedTuple, get_args

from core.documents import Document
from core.language.text import fold, shorten
from core.screen.events import EventType
from core.screen.masking import mask_private_text

Meaning = Literal[
    "", "time", "action", "label", "code", "path", "role", "value",
    "address", "app", "title", "person", "case",
]  # fmt: skip
DateOrder = Literal["", "day", "month"]

# The first that fits a column's name counts.
_NAMES: dict[Meaning, str] = {
    "case": r"\b(case|trace|session|instance)\b",
    "person": r"\b(user|username|resource|person|employee|agent|operator|benutzer)( id| name)?$",
    "time": r"(time ?stamp|\btime|\bdate|datetime|\bts|\bzeit\w*|\bdatum)( utc)?$",
    "address": r"\b(url|uri|address)$",
    "path": r"\b(x ?path|selector|dom path)( full)?$",
    "app": r"\b(app|application|program|process)( name)?$",
    "title": r"\b(window|page|screen|workbook|sheet)( title| name| caption)?$|^title$",
    "action": r"^(concept name|type|operation|aktion)$|^(event|action|activity)( type| name)?$",
    "role": r"\b(tag|role|(element|control|target|input|tag) type)( name)?$",
    "value": r"\b(value|content|input|clipboard|wert)$",
    "code": r"\b(target|element|control|tag|automation|field) (id|name)$|\bcell( range)?$",
    "label": r"\b(label|(inner )?text|caption|element|control|target|field|name)$",
}
_ACTIONS: dict[EventType, str] = {
    "double_click": r"(double|dbl) ?click",
    "right_click": r"right ?click|context ?menu",
    "paste": r"\bpaste",
    "copy": r"\b(copy|cut)\b",
    "check": r"check ?box|radio|\b(un)?(check|tick)\b",
    "tab": r"\b(tab|switch|focus window|activate)\b",
    "click": r"click|\b(tap|press button)\b",
    "key": r"\b(key\w*|hotkey|press)\b",
    "input": r"\b(input|type|typing|edit|change|enter|fill|write|set)\b",
    "select": r"\b(select|choose)\b",
    "submit": r"submit",
    "navigate": r"navigat|\b(open|go to|visit|load|reload|link|typed)\b",
    "upload": r"upload|attach",
    "scroll": r"scroll",
    "hover": r"hover|mouse ?(over|move)",
    "drag": r"drag|drop",
}
SAMPLES, SAMPLED_ROWS, ACTIONS_SHOWN = 3, 1000, 40


class _Shape(NamedTuple):
    filled: float
    """The share of a column's cells that are filled in."""
    kinds: int
    variety: float
    """The share of the filled cells that are unlike all before them."""
    changes: float
    """The share of the cells that differ from the one above."""

    @classmethod
    def of(cls, cells: Sequence[str]) -> "_Shape":
        filled, changes = [each for each in cells if each], sum(a != b for a, b in pairwise(cells))
        kinds = len(set(filled))
        return cls(len(filled) / len(cells), kinds, kinds / (len(filled) or 1), changes / len(cells))


# A meaning, those that make it needless, and how its column varies in any language
_BY_SHAPE: list[tuple[Meaning, list[Meaning], Callable[[_Shape], bool]]] = [
    ("person", [], lambda each: each.filled == 1 and 0 < each.changes < 0.05),
    ("action", [], lambda each: each.filled == 1 and each.kinds <= 20 and each.changes > 0.2),
    ("value", [], lambda each: each.filled < 0.75 and each.variety > 0.3),
    ("label", ["code", "path"], lambda each: each.filled > 0.5 and each.variety < 0.7 and each.changes > 0.6),
    ("title", ["address"], lambda each: each.filled > 0.9 and each.variety < 0.5 and each.changes > 0.1),
]


class Mapping(Document):
    columns: list[Meaning]
    """One for each column. Of two with one meaning, the first that is filled in counts."""
    actions: dict[str, EventType] = {}
    """What the words in the action's column stand for. Others are guessed."""
    date_order: DateOrder = ""
    """Whether the day or the month comes first, if the dates do not show that."""

    def type_of(self, action: str) -> EventType:
        return self.actions.get(action) or guess_action(action)


class Preview(Document):
    rows: int
    header: list[str]
    samples: list[list[str]]
    """A few of each column's values, masked."""
    mapping: Mapping


def meaning_of(name: str) -> Meaning:
    # A name in capitals does not show where its words meet.
    patterns = ((meaning, re.sub(r" (?!\?)", " ?", pattern)) for meaning, pattern in _NAMES.items())
    words = _words(name)
    return next((meaning for meaning, pattern in patterns if re.search(pattern, words)), "")


def guess_action(action: str, values: Sequence[str] = ()) -> EventType:
    """Return the type of event. An unknown one is typing if its rows have values, and else a click."""
    words = _words(action)
    if (own := words.replace(" ", "_")) in get_args(EventType):
        return own  # type: ignore[return-value]
    unknown: EventType = "input" if 2 * sum(map(bool, values)) > len(values) else "click"
    return next((kind for kind, pattern in _ACTIONS.items() if re.search(pattern, words)), unknown)


def preview(header: list[str], rows: Sequence[list[str]]) -> Preview:
    values = [
        list(dict.fromkeys(row[at] for row in rows[:SAMPLED_ROWS] if row[at])) for at in range(len(header))
    ]
    mapping = Mapping(columns=_guess_columns(header, rows[:SAMPLED_ROWS]))
    own = [at for at, each in enumerate(mapping.columns) if each == "action"]
    typed = [at for at, each in enumerate(mapping.columns) if each == "value"]
    actions = defaultdict(list)
    for row in rows:
        actions[_first(row, own)].append(_first(row, typed))
    commonest = sorted(filter(None, actions), key=lambda each: -len(actions[each]))[:ACTIONS_SHOWN]
    kinds = {each: guess_action(each, actions[each]) for each in commonest}
    # A field's value may be a password.
    samples = [
        [] if meaning == "value" else [shorten(mask_private_text(each), 50) for each in own[:SAMPLES]]
        for meaning, own in zip(mapping.columns, values, strict=True)
    ]
    return Preview(rows=len(rows), header=header, samples=samples, mapping=mapping.replace(actions=kinds))


def _first(row: list[str], columns: list[int]) -> str:
    return next(filter(None, (row[at] for at in columns)), "")


def _guess_columns(header: list[str], rows: Sequence[list[str]]) -> list[Meaning]:
    """Go by each column's name, then by the form of its cells, and then by how they vary."""
    columns = [[row[at] for row in rows] for at in range(len(header))]
    found = [meaning_of(name) or _by_form(set(own) - {""}) for name, own in zip(header, columns, strict=True)]
    # XES calls the activity `concept:name`, which names the step where another column has the kind of action.
    if found.count("action") > 1 and "concept:name" in header:
        found[header.index("concept:name")] = "" if "label" in found else "label"
    shapes = [_Shape.of(each) for each in columns]
    for meaning, others, fits in _BY_SHAPE:
        free = [at for at, each in enumerate(found) if not each and fits(shapes[at])]
        if free and {meaning, *others}.isdisjoint(found):
            choose = max if meaning == "label" else min
            found[choose(free, key=lambda at: shapes[at].kinds * shapes[at].changes)] = meaning
    return found


def _by_form(values: set[str]) -> Meaning:
    patterns: dict[Meaning, str] = {
        "address": r"https?://",
        "path": r"/html|//\*?\w*\[|id\(",
        "time": r"(\d{1,4}[-./]\d\d?[-./]\d{1,4}[T ])?\d\d?:\d\d|1\d{9}(\d{3}|[.,]\d+)?$",
        "app": r"(?i).+\.(exe|app)$",
    }
    fits = (
        meaning for meaning, pattern in patterns.items() if all(re.match(pattern, each) for each in values)
    )
    return next(fits, "") if values else ""


def _words(name: str) -> str:
    return " ".join(re.findall(r"[^\W_]+", fold(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name))))
