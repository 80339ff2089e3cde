"""The request that `stepmark resolve` and `POST /api/v1/resolve/` accept."""

from functools import partial
from typing import Annotated

from pydantic import Field

from core import limits
from core.documents import Document
from core.effects.classifier import StepFacts, classify
from core.resolver import Resolution, find_element, same_wording, suggests_write
from core.resolver.features import Features
from core.resolver.labels import same_label
from core.screen.elements import Element, Screen, Text
from core.screen.geometry import Provenance
from core.screen.targets import Target


class Search(Document):
    target: Target
    elements: Annotated[list[Element], Field(max_length=limits.SCREEN_ELEMENTS)]
    provenance: Provenance | None = None
    """How the elements were measured."""
    others: Annotated[list[Target], Field(max_length=limits.OTHER_TARGETS)] = []
    """Other recorded targets. An element that clearly matches one of them is not taken for `target`."""
    language: Text | None = None
    """The language of the page that the elements are on, such as `pt-BR`."""
    careful: bool | None = None
    """Whether using the control may write. If this is not given, a button may and a plain link does not."""

    def answer(self) -> Resolution:
        screen = Screen.model_construct(
            elements=self.elements, provenance=self.provenance, language=self.language
        )
        find = partial(find_element, self.target, screen, others=self.others)
        if self.careful is not None:
            return find(careful=self.careful or suggests_write(self.target))
        control = self.target.control
        kind = Features(control, None).kind
        if kind == "text" or not _may_write(control):
            return find()
        answer = find(careful=True)
        # An element with no role, such as a list item, may only be the wrapper of a plain link.
        if answer.index is None and not kind and (loose := find()).index is not None:
            found = self.elements[loose.index]
            links = [each for each in self.elements if each.is_link and _wraps(found, each)]
            if links and not any(map(_may_write, links)) and same_wording(self.target, Target(dom=found)):
                return loose
        return answer


def _may_write(control: Element) -> bool:
    """Whether a click may write, assuming a link's address or a field's role if the caller left it out."""
    if control.role == "link" and control.tag in (None, "a") and "href" not in (control.attrs or {}):
        control = control.replace(attrs={**(control.attrs or {}), "href": "/"})
    elif not control.role and Features(control, None).kind in ("field", "choice"):
        control = control.replace(role="textbox")
    return classify(StepFacts("click", control)).may_write


def _wraps(outer: Element, link: Element) -> bool:
    is_inside = bool(outer.xpath) and f"{link.xpath}/".startswith(f"{outer.xpath}/")
    return is_inside and outer.frame_path == link.frame_path and same_label(outer.label, link.label)
