"""What `stepmark resolve` and `POST /api/v1/resolve/` are asked."""

from typing import Annotated

from pydantic import Field

from core import limits
from core.documents import Document
from core.effects.classifier import StepFacts, classify
from core.screen.elements import Element, Screen, Text
from core.screen.geometry import Provenance
from core.screen.resolver import Resolution, find_element, says_it_writes
from core.screen.resolver.traits import Traits
from core.screen.targets import Target


class Search(Document):
    target: Target
    elements: Annotated[list[Element], Field(max_length=limits.SCREEN_ELEMENTS)]
    provenance: Provenance | None = None
    """Of the elements."""
    others: Annotated[list[Target], Field(max_length=limits.OTHER_TARGETS)] = []
    """Other recorded targets. What is clearly one of them is not this one."""
    language: Text | None = None
    """Of the page that the elements are on, such as `pt-BR`."""
    careful: bool | None = None
    """Whether using the control may write. If this is not given, a button may and a plain link does not."""

    def answer(self) -> Resolution:
        screen = Screen.model_construct(
            elements=self.elements, provenance=self.provenance, language=self.language
        )
        if self.careful is None:
            careful = classify(StepFacts("click", _as_scanned(self.target.control))).may_write
        else:
            careful = self.careful or says_it_writes(self.target)
        return find_element(self.target, screen, others=self.others, careful=careful)


def _as_scanned(control: Element) -> Element:
    """A caller may leave out a link's address or a field's role, which the classifier goes by."""
    if control.role == "link" and control.tag in (None, "a") and "href" not in (control.attrs or {}):
        return control.but(attrs={**(control.attrs or {}), "href": "/"})
    is_a_field = not control.role and Traits(control, None).kind in ("field", "choice")
    return control.but(role="textbox") if is_a_field else control
