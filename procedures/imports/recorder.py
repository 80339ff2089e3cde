"""A flow from Chrome's Recorder."""

import re
from typing import Annotated, Any

from pydantic import Field

from core import limits
from core.documents import Document
from core.errors import Invalid
from core.screen.bindings import Binding, Slot
from core.screen.conditions import (
    Condition,
    ElementAbsent,
    ElementPresent,
    ElementValue,
    TextShown,
    UrlMatches,
)
from core.screen.elements import Element, Screen, Text, Url, Value
from core.screen.events import Event, EventType
from core.screen.targets import Target
from core.screen.text import shorten
from core.screen.urls import origin_of, url_pattern
from procedures.bundles import Bundle, BundledProcedure, BundledSite, BundledStep, BundledVersion, Manifest
from recorder.mining import wording

ACTIONS: dict[str, EventType] = {"click": "click", "doubleClick": "double_click", "hover": "hover"}
MODIFIERS = {"Control": "Ctrl", "Meta": "Cmd", "Alt": "Alt", "Shift": "Shift"}
# They only prepare the next step, which finds its own control.
NEEDLESS = {"setViewport", "scroll", "close"}
_SECRET = re.compile(
    r"pass(word|code|phrase|wd|wort)|\bpwd?\b|secret|\bpin\b|api.?key|token|\botp\b|cvc|cvv|card.?number",
    re.I,
)
_ARIA = re.compile(r'aria/(.*?)(?:\[role="(\w+)"\])?', re.S)


class Assertion(Document):
    url: Url | None = None


class FlowStep(Document):
    type: Text
    selectors: list[Text | Annotated[list[Text], Field(min_length=1)]] = []
    url: Url = ""
    value: Value = ""
    key: Text = ""
    button: Text = "primary"
    operator: Text = ">="
    count: int = 1
    visible: bool = True
    asserted: list[Assertion] = Field([], alias="assertedEvents")
    parameters: Any = None

    @property
    def ways(self) -> list[str]:
        """Of a chain through frames and shadow roots, the last link."""
        return [each if isinstance(each, str) else each[-1] for each in self.selectors]


class Flow(Document):
    title: Text = ""
    steps: list[FlowStep] = Field(max_length=limits.RUN_STEPS)


def read(data: object, name: str) -> Bundle:
    flow, reader = Flow.read(data), _Reader()
    for number, step in enumerate(flow.steps, 1):
        if problem := reader.take(step):
            reader.notes.append(f"Step {number} of the flow {problem}")
    if not reader.steps:
        raise Invalid("The flow has no step that could be carried over.")
    version = BundledVersion(title=shorten(flow.title.strip() or name, 200), steps=reader.steps)
    sites = [BundledSite(name=each.partition("://")[2][:100], origins=[each]) for each in reader.origins]
    procedure = BundledProcedure(site=0 if sites else None, versions=[version])
    return Bundle(Manifest(sites=sites, procedures=[procedure]), notes=reader.notes)


class _Reader:
    def __init__(self) -> None:
        self.steps, self.notes, self.origins = list[BundledStep](), list[str](), list[str]()
        self.url, self.held, self.last_ways = "", list[str](), list[str]()

    def take(self, step: FlowStep) -> str | None:
        """Answers with what was lost."""
        problem = self._take(step)
        for url in (each.url for each in step.asserted if each.url and origin_of(each.url)):
            self.url = url
            self._expect(UrlMatches(pattern=url_pattern(url)))
        return problem

    def _take(self, step: FlowStep) -> str | None:
        target = _target(step.ways)
        match step.type:
            case "navigate" if origin_of(step.url):
                self.url = step.url
                self._add(Event(type="navigate"), [])
                if not any(each.url for each in step.asserted):
                    self._expect(UrlMatches(pattern=url_pattern(step.url)))
            case "navigate":
                return "opens something that is no web page, and was left out."
            case "change" if target:
                return self._enter(step, target)
            case "keyDown" | "keyUp":
                self._press(step)
            case "waitForElement" if target:
                is_absent = not step.visible or (step.count == 0 and step.operator != ">=")
                texts = [
                    way.removeprefix("text/")
                    for way in step.ways
                    if way.startswith("text/") and way != "text/"
                ]
                present = TextShown(pattern=texts[0]) if texts else ElementPresent(target=target)
                self._expect(ElementAbsent(target=target) if is_absent else present)
                if step.count > 1:
                    return "counts elements. Only that there is one is checked."
            case "customStep" if (
                isinstance(step.parameters, dict) and str(step.parameters.get("instruction", "")).strip()
            ):
                words = shorten(str(step.parameters["instruction"]), limits.INSTRUCTION_CHARS)
                self.steps.append(BundledStep(kind="manual", instruction=words))
            case "waitForExpression":
                return "is a script, which Stepmark never runs."
            case kind if kind in ACTIONS and target:
                action = "right_click" if step.button == "secondary" else ACTIONS[kind]
                self._add(Event(type=action, target=target), step.ways)
            case kind if kind not in NEEDLESS:
                return f"(“{shorten(kind, 40)}”) has no counterpart, or names no control, and was left out."
        return None

    def _enter(self, step: FlowStep, target: Target) -> str | None:
        """The click into a field and all typing there are one step."""
        while (
            self.steps
            and set(step.ways) & set(self.last_ways)
            and self.steps[-1].action in ("click", "input")
        ):
            self.steps.pop()
            self.last_ways = []
        element = target.element or Element()
        label = shorten(element.label or element.attr("name") or element.attr("id") or "Value", 60)
        taken = {each.binding.enters.key for each in self.steps if each.binding.enters}
        stem = "_".join(re.findall(r"\w+", label.casefold())) or "value"
        key = next(
            each
            for at in range(1, len(taken) + 2)
            if (each := stem if at == 1 else f"{stem}_{at}") not in taken
        )
        is_secret = bool(_SECRET.search(" ".join(step.ways).replace("_", " ")))
        value = "" if is_secret else step.value
        slot = Slot(key=key, label=label, kind="secret" if is_secret else "text", default=value or None)
        is_cleared = not step.value
        event = Event(type="input", target=target, value="" if is_cleared else None)
        self._add(event, step.ways, Binding(enters=None if is_cleared else slot), example=value)
        self._expect(ElementValue(equals="" if is_cleared else None))
        return "types a secret. It was not kept, and is now an input." if is_secret and step.value else None

    def _press(self, step: FlowStep) -> None:
        if step.key in MODIFIERS:
            others = [each for each in self.held if each != MODIFIERS[step.key]]
            self.held = [*others, MODIFIERS[step.key]] if step.type == "keyDown" else others
            return
        is_a_command = step.key in ("Enter", "Escape") or bool(set(self.held) - {"Shift"})
        if step.type == "keyDown" and is_a_command:
            key = step.key.upper() if len(step.key) == 1 else step.key
            self._add(Event(type="key", value="+".join([*self.held, key])), [])

    def _add(self, event: Event, ways: list[str], binding: Binding | None = None, example: str = "") -> None:
        if (origin := origin_of(self.url)) and origin not in self.origins:
            self.origins.append(origin)
        binding, target = binding or Binding(), event.target
        if target and target.dom and not target.label and target.dom.attr("id"):
            # There is no screenshot on which a control with no name could be marked.
            event = event.but(target=Target(dom=target.dom.but(name=target.dom.attr("id"))))
        step = BundledStep(
            action=event.type,
            instruction=wording.instruction(event, Screen(url=self.url), binding),
            example=example,
            value=event.value or "",
            binding=binding,
            site=self.origins.index(origin) if origin else None,
            url=self.url,
            target=target,
        )
        self.steps.append(step)
        self.last_ways = ways

    def _expect(self, condition: Condition) -> None:
        if self.steps and condition not in (own := self.steps[-1].success_conditions):
            self.steps[-1] = self.steps[-1].but(
                success_conditions=[*own, condition][: limits.STEP_CONDITIONS]
            )


def _target(ways: list[str]) -> Target | None:
    facts: dict[str, Any] = {}
    for way in reversed(ways):
        kind, _, rest = way.partition("/")
        if aria := _ARIA.fullmatch(way):
            facts |= {"name": aria[1] or None, "role": aria[2]}
        elif kind == "xpath":
            facts["id_xpath" if "@" in rest else "xpath"] = rest
        elif kind == "text":
            facts["text"] = rest
        elif way:
            facts["selector"] = rest if kind == "pierce" else way
    last = re.split(r"\s*>\s*|\s+(?![^\[]*\])", facts.get("selector", ""))[-1]
    attrs = dict(re.findall(r"""\[([\w-]+)=["']?([^"'\]]+)["']?\]""", last))
    attrs |= {"id": found[1]} if (found := re.fullmatch(r"\w*#([\w-]+)", last)) else {}
    tag = re.match(r"[a-z][\w-]*", last)
    if not any(facts.values()):
        return None
    return Target(strategy="dom", dom=Element(**facts, attrs=attrs or None, tag=tag[0] if tag else None))
