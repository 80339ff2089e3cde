"""Screens sent as their difference from an earlier screen, as most are."""

from typing import Annotated

from pydantic import Field

from core import limits
from core.documents import Document
from core.errors import Conflict, Invalid
from core.messages import say
from core.screen.elements import Element, Screen
from core.screen.events import Identifier
from core.screen.geometry import Provenance, to_document, to_global

Count = Annotated[int, Field(strict=True, ge=0, le=limits.SCREEN_ELEMENTS)]


class Changes(Document):
    base: Identifier
    """The earlier screen: its `seq` in a recording, or its message's `id` in a run."""
    parts: Annotated[list[tuple[Count, Count] | Element], Field(max_length=limits.SCREEN_ELEMENTS)]
    """The elements in order. `[start, count]` stands for that many of the earlier screen's."""


class SentScreen(Document):
    screen: Screen
    changes: Changes | None = None
    """If given, the screen's elements are built from these changes."""
    provenance: Provenance | None = None
    """If given, the elements are in the document's CSS pixels, and the server converts them."""

    def whole(self, base: Screen | None) -> Screen:
        """Return the complete screen in global pixels. `base` is the stored screen that `changes` names."""
        if not self.changes:
            return self.screen.placed(self.provenance) if self.provenance else self.screen
        screen = self.screen.replace(elements=self._elements(self.changes, base))
        return screen.replace(provenance=self.provenance) if self.provenance else screen

    def _elements(self, changes: Changes, base: Screen | None) -> list[Element]:
        if base is None:
            raise Conflict(
                say("The server does not have that screen. Send this one whole."), field="changes.base"
            )
        elements: list[Element] = []
        for index, part in enumerate(changes.parts):
            if isinstance(part, Element):
                elements.append(part.placed(self.provenance) if self.provenance else part)
            elif sum(part) > len(base.elements) or len(elements) + part[1] > limits.SCREEN_ELEMENTS:
                raise Invalid(say("There are not that many elements."), field=f"changes.parts[{index}]")
            else:
                elements += self._placed_again(base.elements[part[0] : sum(part)], base.provenance)
        return elements

    def _placed_again(self, elements: list[Element], then: Provenance | None) -> list[Element]:
        """Convert the earlier screen's elements to this one's pixels, as after a scroll."""
        if not (now := self.provenance) or now == then:
            return elements
        return [
            each.replace(rect_px=to_global(to_document(each.rect_px, then) if then else each.rect_px, now))
            if each.rect_px
            else each
            for each in elements
        ]
