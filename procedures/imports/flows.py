"""Chrome Recorder's flow format, and the conversion of its selectors to a target."""

import re
from functools import cached_property
from typing import Annotated, Any

from pydantic import Field

from core import limits
from core.documents import Document
from core.resolver.features import kind_of
from core.resolver.records import UNNAMED_FRAME
from core.screen.elements import Element, Text, Url, Value
from core.screen.targets import Target

# Deeper than any page nests them.
MOST_FRAMES = 20
_ARIA = re.compile(r'aria/(.*?)(?:\[role="([\w-]+)"\])?', re.S)
_PLACED = re.compile(r"([a-z][\w-]*)(?:\[\d+\])?")
_UP_TO_A_CONTROL = re.compile(r".*/(?:a|button|summary)(?:\[\d+\])?(?=/)")


class Assertion(Document):
    url: Url | None = None
    title: Value | None = None


class FlowStep(Document):
    type: Text
    selectors: list[Text | Annotated[list[Text], Field(min_length=1)]] = []
    frame: Annotated[list[int], Field(max_length=MOST_FRAMES)] = []
    """The position of each frame that leads to the element."""
    url: Url = ""
    value: Value = ""
    key: Text = ""
    button: Text = "primary"
    operator: Text = ">="
    count: int = 1
    visible: bool = True
    asserted: list[Assertion] = Field([], alias="assertedEvents")
    parameters: Any = None
    expression: Any = None

    @property
    def chains(self) -> list[list[str]]:
        """The selectors, each as a list from an ancestor down to the element."""
        return [[each] if isinstance(each, str) else each for each in self.selectors]

    @property
    def locators(self) -> list[str]:
        """The part of each selector that identifies the element."""
        return [" ".join(chain) if chain[-1].startswith("aria/[") else chain[-1] for chain in self.chains]

    @cached_property
    def control(self) -> Target | None:
        element = _build_element(self.chains)
        # A frame's position does not identify it, so only the depth is kept.
        frames = [UNNAMED_FRAME] * len(self.frame) or None
        return Target(strategy="dom", dom=element.replace(frame_path=frames)) if element else None


class Flow(Document):
    title: Text = ""
    steps: list[FlowStep] = Field(max_length=limits.RUN_STEPS)


def _build_element(chains: list[list[str]]) -> Element | None:
    facts: dict[str, Any] = {}
    is_inside = False
    for chain in reversed(chains):
        kind, _, rest = chain[-1].partition("/")
        if kind == "aria":
            named, is_inside = _read_aria(chain)
            facts |= named
        elif kind == "xpath":
            facts["id_xpath" if "@" in rest else "xpath"] = _add_indexes(rest)
        elif kind == "text":
            facts["text"] = rest
        elif chain[-1]:
            facts["selector"] = rest if kind == "pierce" else chain[-1]
    if not any(facts.values()):
        return None
    if not is_inside:
        return Element(**facts, **_read_tag_and_attrs(facts))
    # The click was on an icon or a span, and the control is what has the name.
    for path in ("xpath", "id_xpath"):
        if around := _UP_TO_A_CONTROL.match(facts.get(path, "")):
            facts[path] = around[0]
    return Element(**facts)


def _read_aria(chain: list[str]) -> tuple[dict[str, str | None], bool]:
    """Return the accessible name and role, and whether they are an ancestor's."""
    *ancestors, (name, role) = [
        (found[1], found[2]) if (found := _ARIA.fullmatch(each)) else ("", None) for each in chain
    ]
    outer = next((each for each in reversed(ancestors) if each[0]), None)
    if name or outer is None:
        return {"name": name or None, "role": role}, False
    if role != "image" and kind_of(role or "") not in ("", "text"):
        return {"role": role, "nearby": outer[0]}, False
    return {"name": outer[0], "role": outer[1]}, True


def _add_indexes(xpath: str) -> str:
    """Add the `[1]` that Chrome omits for an only child, since paths are compared with ours as text."""
    return xpath if re.search(r"[(:]", xpath) else re.sub(r"(?<=/)([a-z][\w-]*)(?=/|$)", r"\1[1]", xpath)


def _read_tag_and_attrs(facts: dict[str, Any]) -> dict[str, Any]:
    last = re.split(r"\s*>\s*|\s+(?![^\[]*\])", facts.get("selector", ""))[-1]
    attrs = dict(re.findall(r"""\[([\w-]+)=["']?([^"'\]]+)["']?\]""", last))
    attrs |= {"id": found[1]} if (found := re.fullmatch(r"\w*#([\w-]+)", last)) else {}
    path = facts.get("xpath") or facts.get("id_xpath") or ""
    written = re.match(r"([a-z][\w-]*)", last) or _PLACED.fullmatch(path.rpartition("/")[2])
    tag = written[1] if written else None
    if tag == "a" and not (facts.get("role") or "href" in attrs):
        # A flow does not say where a link leads, and a bare `a` would be taken for one that leads nowhere.
        tag = None
    return {"attrs": attrs or None, "tag": tag}
