"""A screen's elements as columns. Each column is made once, however many targets are sought on the screen."""

from bisect import bisect_right
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import accumulate, chain
from typing import Any

import numpy as np
from numpy.typing import NDArray

from core.documents import memoized
from core.language.text import fold
from core.resolver.features import Features
from core.screen.elements import Element, Screen
from core.screen.geometry import Provenance

LABEL_CHARS = 60
_NOWHERE = (np.inf,) * 4


class Texts:
    """A text for each element, in which words can be searched for all elements at once."""

    def __init__(self, texts: list[str]) -> None:
        self.texts, self._joined = texts, "\0".join(texts)
        self.is_ascii = self._joined.isascii()
        self._found: dict[str, list[int]] = {}

    @cached_property
    def _ends(self) -> list[int]:
        return list(accumulate(len(each) + 1 for each in self.texts))

    def containing(self, spellings: Iterable[str]) -> list[int]:
        """Return the indices of the texts that have a word starting with one of the spellings."""
        return list({index for each in spellings for index in self._containing(each)})

    def _containing(self, spelling: str) -> list[int]:
        if spelling not in self._found:
            joined, at, found = self._joined, -1, []
            while (at := joined.find(spelling, at + 1)) >= 0:
                if not (at and "a" <= joined[at - 1] <= "z"):
                    found.append(bisect_right(self._ends, at))
            self._found[spelling] = found
        return self._found[spelling]


class ElementTable:
    def __init__(self, elements: Sequence[Element], provenance: Provenance | None) -> None:
        self.elements, self.provenance = elements, provenance
        self._columns: dict[str, list[Any]] = {}
        self._equal: dict[tuple[str, object], NDArray[np.bool_]] = {}
        self._features: dict[int, Features] = {}

    def features(self, index: int) -> Features:
        if index not in self._features:
            self._features[index] = Features(self.elements[index], self.provenance)
        return self._features[index]

    def column(self, name: str) -> list[Any]:
        if name not in self._columns:
            self._columns[name] = [vars(each)[name] for each in self.elements]
        return self._columns[name]

    def equal(self, name: str, value: object) -> NDArray[np.bool_]:
        if (name, value) not in self._equal:
            self._equal[name, value] = np.array([each == value for each in self.column(name)])
        return self._equal[name, value]

    @cached_property
    def labels(self) -> list[str]:
        return [(each.name or each.text or "")[:LABEL_CHARS] for each in self.elements]

    @cached_property
    def code(self) -> Texts:
        """Each element's attributes, joined."""
        return Texts([" ".join(attrs.values()) if attrs else "" for attrs in self.column("attrs")])

    @cached_property
    def spoken(self) -> Texts:
        """Each element's label in lower case, or else its attributes, where an icon is named."""
        pairs = zip(self.labels, self.elements, strict=True)
        return Texts([(label or " ".join((each.attrs or {}).values())).lower() for label, each in pairs])

    @cached_property
    def folded(self) -> Texts:
        return Texts(list(map(fold, self.spoken.texts)))

    @cached_property
    def corners(self) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
        boxes = (box or _NOWHERE for box in self.column("rect_px"))
        values = np.fromiter(chain.from_iterable(boxes), np.float32)
        return values[0::4].copy(), values[1::4].copy()


@memoized
def table_of(screen: Screen) -> ElementTable:
    return ElementTable(screen.elements, screen.provenance)
