"""A paragraph or heading, precompiled for repeated rendering."""

import re
from collections.abc import Mapping, Sequence
from functools import cache

from composer.text import inlines
from composer.text.documents import Break, Inline, Link, Reference
from composer.text.inlines import Run, Style

_MAY_PAIR_UP = re.compile(r"[\\`*~\[\]<&]|(?<![^\W_])_|_(?![^\W_])")
# A letter that stands in for each value.
_STAND_IN = "\U0002a6d6"


class Line:
    """Markdown with slots for plain values. A value that could affect the markup forces a full render."""

    def __init__(self, children: Sequence[Inline], *, is_heading: bool, is_cell: bool = False) -> None:
        self.is_heading, self.is_cell, self.runs = is_heading, is_cell, list(map(_to_run, children))
        for at, (run, following) in enumerate(zip(self.runs, children[1:], strict=False)):
            if isinstance(following, Break) and not (run.is_value or run.style.code):
                self.runs[at] = run._replace(text=run.text.rstrip(" "))
        self.paths = [each.text for each in self.runs if each.is_value]
        own = "\n".join(each.text for each in self.runs if not each.is_value)
        self.start, *rest = self._render_fully(dict.fromkeys(self.paths, _STAND_IN)).split(_STAND_IN)
        self.is_prepared = len(rest) == len(self.paths) and not (
            self.paths and (_MAY_PAIR_UP.search(own) or _STAND_IN in own + self._addresses)
        )
        plain = map(_plain_between, [self.start, *rest], rest)
        self.slots = list(zip(self.paths, plain, rest, strict=False))

    def render(self, values: Mapping[str, str]) -> str:
        if not self.is_prepared:
            return self._render_fully(values)
        parts = [self.start]
        for path, plain, after in self.slots:
            if not plain.fullmatch(value := values[path]):
                return self._render_fully(values)
            parts += value, after
        return "".join(parts)

    @property
    def _addresses(self) -> str:
        return "".join(each.style.href for each in self.runs)

    def _render_fully(self, values: Mapping[str, str]) -> str:
        runs = [Run(values[each.text], each.style, True) if each.is_value else each for each in self.runs]
        return inlines.write(runs, is_heading=self.is_heading, is_cell=self.is_cell)


def _to_run(node: Inline) -> Run:
    """Convert a node to a run. A reference's path becomes the run's text."""
    if isinstance(node, Break):
        return inlines.BREAK
    href = next((each.href for each in node.marks if isinstance(each, Link)), "")
    style = Style(href, *(each in node.marks for each in Style._fields[1:]))
    if isinstance(node, Reference):
        return Run(node.path, style, True)
    return Run(node.text.replace("\0", "\ufffd"), style)


def _plain_between(before: str, after: str) -> re.Pattern[str]:
    """Return a pattern for the values that need no escaping between these two pieces of Markdown."""
    line = before.rpartition("\n")[2]
    return _plain_pattern(
        starts_a_word=not any(map(str.isalpha, line)) or line.endswith(("*", "_", "~")),
        starts_a_line=not line or line.isdigit(),
        ends_a_word=after.startswith(("*", "_", "~", "[", "<")) or not after,
    )


@cache
def _plain_pattern(*, starts_a_word: bool, starts_a_line: bool, ends_a_word: bool) -> re.Pattern[str]:
    number = r"(?![0-9]+(?:[.)]|$))" if starts_a_line else ""
    start = r"(?=[^\W_])" if starts_a_word else r"(?=\S)"
    end = r"(?<=[^\W_])" if ends_a_word else r"(?<=[^\s#\ufeff])"
    return re.compile(rf"{number}{start}(?:[^\\`*~\[\]<&_\n]++|(?<=[^\W_])_(?=[^\W_]))++{end}")
