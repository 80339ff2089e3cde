"""Facts about steps that the Playwright and Chrome Recorder exports share."""

import re
from collections.abc import Sequence
from importlib.resources import files

from core.conditions.types import TextShown
from core.effects.shapes import ENVELOPE_KEYS
from core.screen.effects import Effect
from core.screen.urls import ANY_ID, with_origin, without_masked_parts
from procedures.models import Step


def step_url(step: Step) -> str:
    origins = step.site.exact_origins if step.site else []
    return without_masked_parts(with_origin(step.url, origins[0]) if origins else step.url)


def find_start(steps: Sequence[Step]) -> Step | None:
    """Return the step whose page must be opened first, or None if the first action navigates."""
    first = next((each for each in steps if each.kind == Step.Kind.ACTION and not each.app), None)
    return first if first and first.url and first.action != "navigate" else None


def opens_a_tab(step: Step) -> bool:
    element = step.parsed_target.element if step.parsed_target else None
    return step.action == "click" and element is not None and element.attr("target") == "_blank"


def step_value(step: Step) -> str:
    slot = step.bound.enters
    return "" if slot and slot.kind == "secret" else step.value or (slot and slot.default) or step.example


def confirmations(step: Step) -> list[str]:
    """Return the longest literal part of each message that must appear after the step."""
    patterns = (each.pattern for each in step.after if isinstance(each, TextShown))
    parts = (max(pattern.split("*"), key=len).strip(' "“”') for pattern in patterns)
    return list(filter(None, parts))


def needs_a_person(step: Step) -> bool:
    """Whether a script cannot do the step.

    A script answers no question, so it takes no branch. It cannot leave the browser, and what was typed into
    a `prompt()` is never recorded.
    """
    if (dialog := step.recorded.dialog) and dialog.kind == "prompt" and dialog.accepted:
        return True
    is_in_a_branch = any(each.depends_on for each in (*step.includers, step))
    return step.kind != Step.Kind.ACTION or is_in_a_branch or step.app is not None


def runtime(name: str) -> str:
    """Return the source that an export carries to answer dialogs and to judge writes."""
    return (files("procedures.exports") / "runtime" / name).read_text(encoding="utf-8")


def split_keys(step: Step) -> list[str]:
    """Split a key combination. Steps store letters as capitals, which is right only with Shift."""
    *held, key = re.split(r"\+(?=.)", step.value)
    if len(key) == 1:
        key = key.upper() if "Shift" in held else key.lower()
    return [*held, key]


def expected_writes(step: Step) -> list[Effect]:
    """Return the recorded requests that a script has to see answered."""
    return step.recorded.expected if step.may_write else []


def is_unrecorded_write(step: Step) -> bool:
    return step.may_write and not step.recorded.is_observed


def shows_alerts(step: Step) -> bool:
    """Whether the app opened more dialogs than the one whose text is recorded. Those may be alerts."""
    dialogs = sum(each.kind == "dialog" for each in step.recorded.requests or ())
    return dialogs > (1 if step.recorded.dialog else 0)


def path_expression(pattern: str) -> str:
    """Turn an address pattern into a regular expression that Python and JavaScript read alike."""
    parts = re.split(rf"({re.escape(ANY_ID)}|\*)", pattern.partition("/#/")[0].rstrip("/"))
    pieces = ({ANY_ID: "[^/]+", "*": "[^/]*"}.get(each, re.escape(each)) for each in parts)
    return "".join(pieces) + "/?"


def true_keys(request: Effect) -> list[str]:
    """Return the keys with which a short JSON answer said yes, as in {"ok": true}."""
    outermost = {key: kind for key, kind in (request.shape or {}).items() if "." not in key}
    is_short = len(outermost) <= ENVELOPE_KEYS
    return [key for key, kind in outermost.items() if is_short and kind == "true"]


def dialog_parts(step: Step, earlier: Sequence[Step]) -> list[str | Step]:
    """Split the dialog's text, replacing each typed value in it with the step that entered it."""
    message = step.recorded.dialog.message if step.recorded.dialog else ""
    typed = {each.example: each for each in earlier if each.bound.enters and each.example.strip()}
    if not typed:
        return [message]
    values = "|".join(map(re.escape, sorted(typed, key=len, reverse=True)))
    parts = re.split(rf"(?<![A-Za-z0-9])({values})(?![A-Za-z0-9])", message)
    return [typed[each] if at % 2 else each for at, each in enumerate(parts) if each]
