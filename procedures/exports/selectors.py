"""Selectors for a step's control in exported scripts. Each matched only that control when recorded."""

from dataclasses import dataclass

from core.language.text import fold
from core.screen.elements import MASK, Element
from procedures.models import Step

# The XPath expressions that may hold a control's name.
NAMING = ("normalize-space()", "@aria-label", "@title", "@alt", "@value")


@dataclass(frozen=True)
class Selectors:
    role: str | None = None
    name: str | None = None
    css: str | None = None
    xpath: str | None = None


def build_selectors(step: Step) -> Selectors | None:
    """Return the step's selectors, or None if its control is on a canvas, in a frame, or only in pixels."""
    target = step.parsed_target
    if not (target and (element := target.element)) or target.surface or element.frame_path:
        return None
    if step.bound.record:
        # A positional selector would match another record next time.
        return Selectors(xpath=xpath) if (xpath := _record_xpath(element)) else None
    namesakes = [each for each in target.lookalikes or () if _role_and_name(each) == _role_and_name(element)]
    is_whole = element.name and MASK not in element.name and not element.name.endswith("…")
    name = element.name if is_whole and not namesakes else None
    is_in_light_dom = not element.shadow_path
    found = Selectors(
        role=element.role if name else None,
        name=name,
        css=element.selector if is_in_light_dom else None,
        xpath=element.xpath if is_in_light_dom and not element.selector else None,
    )
    return found if found.name or found.css or found.xpath else None


def _role_and_name(element: Element) -> tuple[str | None, str]:
    return element.role, fold(element.name or "")


def _record_xpath(element: Element) -> str | None:
    tag, row, label = element.tag or "*", element.row or "", element.label
    if MASK in row + label or not tag.replace("*", "a").isalnum():
        return None
    within = f"//tr[.//*[normalize-space()={_literal(row)}]]" if row else ""
    if tag == "tr" and within:
        return within
    if field := element.attr("name"):
        return f"{within}//{tag}[@name={_literal(field)}]" if within else None
    is_called = " or ".join(f"{way}={_literal(label)}" for way in NAMING)
    return f"{within}//{tag}[{is_called}]" if label else None


def _literal(text: str) -> str:
    """Quote a text for XPath, which has no escapes."""
    if '"' not in text:
        return f'"{text}"'
    return "concat({})".format(""", '"', """.join(f'"{part}"' for part in text.split('"')))
