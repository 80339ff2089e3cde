"""What `stepmark resolve` and `POST /api/v1/resolve/` are asked."""

from typing import Annotated

from pydantic import Field

from core import limits
from core.documents import Document
from core.screen.elements import Element, Screen
from core.screen.geometry import Provenance
from core.screen.resolver import Resolution, find_element
from core.screen.targets import Target


class Search(Document):
    target: Target
    elements: Annotated[list[Element], Field(max_length=limits.SCREEN_ELEMENTS)]
    provenance: Provenance | None = None
    """Of the elements."""
    others: Annotated[list[Target], Field(max_length=limits.OTHER_TARGETS)] = []
    """Other recorded targets. What is clearly one of them is not this one."""
    careful: bool = False
    """Whether using the control changes data, which takes a higher confidence."""

    def answer(self) -> Resolution:
        screen = Screen.model_construct(elements=self.elements, provenance=self.provenance)
        return find_element(self.target, screen, others=self.others, careful=self.careful)
