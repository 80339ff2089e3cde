"""Import of a flow from Chrome's Recorder."""

import re

from composer.text.keys import make_unique
from core import limits
from core.conditions.types import (
    Condition,
    ElementAbsent,
    ElementPresent,
    ElementValue,
    TextShown,
    UrlMatches,
)
from core.errors import Invalid
from core.language.text import shorten
from core.messages import Message, say, series
from core.screen.bindings import Binding, Slot
from core.screen.elements import Element, Screen
from core.screen.events import Event, EventType
from core.screen.targets import Target
from core.screen.urls import is_id, origin_of, url_pattern
from procedures.bundles import Bundle, BundledProcedure, BundledSite, BundledStep, BundledVersion, Manifest
from procedures.imports.flows import Flow, FlowStep
from procedures.imports.secret_values import find_secrets
from recorder.mining import wording

ACTIONS: dict[str, EventType] = {"click": "click", "doubleClick": "double_click", "hover": "hover"}
MODIFIERS = {"Control": "Ctrl", "Meta": "Cmd", "Alt": "Alt", "Shift": "Shift"}
# Step types that only prepare the next step, which finds its own control.
IGNORED = {"setViewport", "scroll", "close"}
# Keys whose effect is already in the field's value.
EDITING = {"Backspace", "Delete", "ArrowLeft", "ArrowRight", "Home", "End", "Dead", "Process", "CapsLock"}
# What a browser gives as the value of a file field, before the file's name.
FAKE_PATH = "C:\\fakepath\\"


def read(data: object, name: str) -> Bundle:
    flow, reader = Flow.read(data), _Reader()
    secrets, last_noted = find_secrets(flow.steps), None
    for at, step in enumerate(flow.steps):
        problem = reader.convert(step, at + 1, is_secret=at in secrets)
        # The same problem with the same control is noted once, whatever the step's number.
        noted = (problem and (problem.template, {**problem.values, "number": None}), step.locators)
        if problem and noted != last_noted:
            reader.notes.append(problem)
        last_noted = last_noted if step.type == "keyUp" else noted
    typed = (each.binding.enters for each in reader.steps if each.action == "input" and each.example)
    if kept := series(dict.fromkeys(say("“{label}”", label=slot.label) for slot in typed if slot)):
        reader.notes.append(
            say("What was typed into {fields} was kept. Remove anything that is secret.", fields=kept)
        )
    if not reader.steps:
        raise Invalid(say("The flow has no step that could be carried over."))
    version = BundledVersion(title=shorten(flow.title.strip() or name, 200), steps=reader.steps)
    sites = [BundledSite(name=each.partition("://")[2][:100], origins=[each]) for each in reader.origins]
    procedure = BundledProcedure(site=0 if sites else None, versions=[version])
    return Bundle(Manifest(sites=sites, procedures=[procedure]), notes=reader.notes)


def _is_same_field(ones: list[str], others: list[str]) -> bool:
    """Compare two steps' locators. Fields may share a label, so a label alone is the last resort."""
    in_code = [{each for each in own if not each.startswith(("aria/", "text/"))} for own in (ones, others)]
    return bool(set.intersection(*in_code) if all(in_code) else set(ones) & set(others))


class _Reader:
    def __init__(self) -> None:
        self.steps, self.notes, self.origins = list[BundledStep](), list[str](), list[str]()
        self.number = 0
        self.url, self.held, self.last_locators = "", list[str](), list[str]()

    def convert(self, step: FlowStep, number: int, *, is_secret: bool) -> Message | None:
        """Convert one flow step, and return a description of whatever could not be carried over."""
        self.number = number
        problem = self._convert_action(step, is_secret)
        for url in (each.url for each in step.asserted if each.url and origin_of(each.url)):
            self.url = url
            self._add_condition(UrlMatches(pattern=url_pattern(url)))
        return problem

    def _convert_action(self, step: FlowStep, is_secret: bool) -> Message | None:
        target = step.control
        match step.type:
            case "navigate" if origin_of(step.url):
                self.url = step.url
                self._add(Event(type="navigate"), [])
                if not any(each.url for each in step.asserted):
                    self._add_condition(UrlMatches(pattern=url_pattern(step.url)))
            case "navigate":
                return say(
                    "Step {number} of the flow opens something that is no web page, and was left out.",
                    number=self.number,
                )
            case "change" if target:
                return self._add_entry(step, target, is_secret)
            case "keyDown" | "keyUp":
                return self._add_key(step)
            case "waitForElement" if target:
                is_absent = not step.visible or (step.count == 0 and step.operator != ">=")
                by_text = (each for each in step.locators if each.startswith("text/") and each != "text/")
                texts = [each.removeprefix("text/") for each in by_text]
                present = TextShown(pattern=texts[0]) if texts else ElementPresent(target=target)
                self._add_condition(ElementAbsent(target=target) if is_absent else present)
                if step.count > 1:
                    return say(
                        "Step {number} of the flow counts elements. A run only looks for one.",
                        number=self.number,
                    )
            case "customStep" if (
                isinstance(step.parameters, dict) and str(step.parameters.get("instruction", "")).strip()
            ):
                words = shorten(str(step.parameters["instruction"]), limits.INSTRUCTION_CHARS)
                self.steps.append(BundledStep(kind="manual", instruction=words))
                self.last_locators = []
            case "waitForExpression" if "stepmark-" in str(step.expression):
                pass  # Our own export watches the app's answer with it, as a run does anyway.
            case "waitForExpression":
                return say(
                    "Step {number} of the flow is a script, which Stepmark never runs.", number=self.number
                )
            case kind if kind in ACTIONS and target:
                action = "right_click" if step.button == "secondary" else ACTIONS[kind]
                self._add(Event(type=action, target=target), step.locators)
            case kind if kind not in IGNORED:
                return say(
                    "Step {number} of the flow (“{kind}”) has no counterpart, or names no control, "
                    "and was left out.",
                    number=self.number,
                    kind=shorten(kind, 40),
                )
        return None

    def _add_entry(self, step: FlowStep, target: Target, is_secret: bool) -> Message | None:
        """Add an entry step, which replaces the click into the same field and earlier typing there."""
        is_same_field = _is_same_field(step.locators, self.last_locators)
        if is_same_field and self.steps[-1].action in ("click", "input", "select"):
            self.steps.pop()
        element = target.element or Element()
        slot = self._make_slot(element)
        if step.value.startswith(FAKE_PATH):
            binding, file = Binding(enters=slot.replace(kind="file")), step.value.removeprefix(FAKE_PATH)
            self._add(Event(type="upload", target=target), step.locators, binding, example=file)
            self._add_condition(ElementValue())
            return say(
                "Step {number} of the flow uploads a file, which a flow does not hold. It is now an input.",
                number=self.number,
            )
        is_a_list = element.tag == "select" or element.role == "listbox"
        event = Event(type="select" if is_a_list else "input", target=target)
        if is_secret:
            self._add(event, step.locators, Binding(enters=slot.replace(kind="secret")))
            self._add_condition(ElementValue())
            if not step.value:
                return None
            return say(
                "Step {number} of the flow types a secret. It was not kept, and is now an input.",
                number=self.number,
            )
        if not step.value:
            self._add(event.replace(value=""), step.locators)
            self._add_condition(ElementValue(equals=""))
            return None
        # A flow has an option's value and not its label. Nobody could tell which option an id stands for.
        default = None if is_a_list and is_id(step.value) else step.value
        self._add(event, step.locators, Binding(enters=slot.replace(default=default)), example=step.value)
        self._add_condition(ElementValue())
        if default:
            return None
        return say(
            "Step {number} of the flow chooses an option by its id. A run accepts any choice.",
            number=self.number,
        )

    def _make_slot(self, element: Element) -> Slot:
        label = shorten(element.label or element.attr("name") or element.attr("id") or "Value", 60)
        taken = {each.binding.enters.key for each in self.steps if each.binding.enters}
        stem = "_".join(re.findall(r"\w+", label.casefold())) or "value"
        return Slot(key=make_unique(stem, taken), label=label)

    def _add_key(self, step: FlowStep) -> Message | None:
        if step.key in MODIFIERS:
            others = [each for each in self.held if each != MODIFIERS[step.key]]
            self.held = [*others, MODIFIERS[step.key]] if step.type == "keyDown" else others
            return None
        if step.type == "keyUp" or step.key == "Tab":
            return None
        is_a_letter = len(step.key) == 1
        if step.key in ("Enter", "Escape") or set(self.held) - {"Shift"}:
            key = step.key.upper() if is_a_letter else step.key
            self._add(Event(type="key", value="+".join([*self.held, key])), [])
            return None
        if self.steps and self.steps[-1].action == "input" and (is_a_letter or step.key in EDITING):
            return None
        # A letter may be part of a password.
        if is_a_letter:
            return say(
                "Step {number} of the flow presses a key, which a run cannot follow, and was left out.",
                number=self.number,
            )
        return say(
            "Step {number} of the flow presses {key}, which a run cannot follow, and was left out.",
            number=self.number,
            key=shorten(step.key, 40),
        )

    def _add(
        self, event: Event, locators: list[str], binding: Binding | None = None, example: str = ""
    ) -> None:
        if (origin := origin_of(self.url)) and origin not in self.origins:
            self.origins.append(origin)
        binding, target = binding or Binding(), event.target
        if target and target.dom and not target.label and target.dom.attr("id"):
            # There is no screenshot on which a control with no name could be marked.
            event = event.replace(target=Target(dom=target.dom.replace(name=target.dom.attr("id"))))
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
        self.last_locators = locators

    def _add_condition(self, condition: Condition) -> None:
        if self.steps and condition not in (own := self.steps[-1].success_conditions):
            conditions = [*own, condition][: limits.STEP_CONDITIONS]
            self.steps[-1] = self.steps[-1].replace(success_conditions=conditions)
