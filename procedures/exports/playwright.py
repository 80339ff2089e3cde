"""Export as a pytest-playwright test. Users' text enters the code only as Python literals."""

import re
from collections.abc import Iterator, Sequence

from core.effects.classifier import ACCESS_LABELS
from core.screen.effects import Effect
from core.screen.events import ENTRIES, MOVES
from core.screen.urls import origin_of
from procedures.exports import scripts
from procedures.exports.selectors import build_selectors
from procedures.models import Step

CLICKS = {
    "click": "click()",
    "double_click": "dblclick()",
    "right_click": 'click(button="right")',
    "hover": "hover()",
}
IMPORTS = """import os
import re
import time
from collections.abc import Sequence
from contextlib import contextmanager, suppress
from typing import NamedTuple
from urllib.parse import unquote, urlsplit
"""
# For a control from an imported flow, which may be either a text field or a list.
ENTER = """def enter(control: Locator, value: str) -> None:
    if control.evaluate("each => each.localName") == "select":
        control.select_option(value)
    else:
        control.fill(value)
"""


def write(title: str, steps: Sequence[Step]) -> str:
    origin = next((origin_of(scripts.step_url(each)) for each in steps if each.url), "")
    body = [f"page.goto({_url(start, origin)})"] if (start := scripts.find_start(steps)) else []
    for number, step in enumerate(steps, 1):
        body += ["", f"# {number}. {_to_comment(step.words)}"]
        if step.is_informational:
            continue
        actions = [] if scripts.needs_a_person(step) else list(_actions(step, origin))
        if not actions:
            body += [] if step.is_optional else [f"pytest.skip({f'Step {number} needs a person.'!r})"]
            continue
        if (answer := step.classification) and answer.may_write:
            body.append(f"# {ACCESS_LABELS[answer.access]}. {answer.evidence}")
        if expected := list(_expectations(step, steps[:number])):
            body.append(f"with app.step({', '.join([str(number), *expected])}):")
        body += [f"    {each}" if expected else each for each in actions]
        body += [
            f"expect(page.get_by_text({text!r}).first).to_be_visible()"
            for text in scripts.confirmations(step)
        ]
    name = "_".join(re.findall(r"[a-z0-9]+", title.lower())) or "procedure"
    enters = any(line.lstrip().startswith("enter(") for line in body)
    names = f"Dialog, Error, {'Locator, ' if enters else ''}Page, Request, Response, expect"
    # Python reads an encoding from a comment in the first two lines, so the title comes third.
    lines = [
        "# Exported from Stepmark. Run it with pytest and pytest-playwright.",
        "#",
        f"# {_to_comment(title)}",
        IMPORTS,
        *(["import pytest"] if any(line.startswith("pytest.") for line in body) else []),
        f"from playwright.sync_api import {names}",
        "",
        f'ORIGIN = os.environ.get("ORIGIN", {origin!r})',
        "",
        "",
        f"def test_{name}(page: Page) -> None:",
        "    with Watcher(page) as app:",
        *(line and f"        {line}" for line in [*body, "page.wait_for_load_state()"]),
        "",
        "",
        *([ENTER, ""] if enters else []),
        scripts.runtime("watcher.py.txt"),
    ]
    return "\n".join(lines)


def _expectations(step: Step, earlier: Sequence[Step]) -> Iterator[str]:
    """Yield the keyword arguments of `Watcher.step`, as source code."""
    if dialog := step.recorded.dialog:
        parts = scripts.dialog_parts(step, earlier)
        text = " + ".join(repr(each) if isinstance(each, str) else _value(each) for each in parts)
        yield f"question=Question({text or repr('')}, accept={dialog.accepted})"
    if writes := scripts.expected_writes(step):
        yield f"writes=[{', '.join(map(_expected_write, writes))}]"
    if scripts.shows_alerts(step):
        yield "alerts=True"
    if scripts.is_unrecorded_write(step):
        yield "is_unrecorded=True"


def _expected_write(request: Effect) -> str:
    arguments = [repr(request.method), repr(scripts.path_expression(request.pattern)), repr(request.status)]
    if request.redirect:
        arguments.append(f"redirect={scripts.path_expression(request.redirect)!r}")
    if keys := scripts.true_keys(request):
        arguments.append(f"true_keys={keys!r}")
    return f"Write({', '.join(arguments)})"


def _chord(step: Step) -> str:
    """Return the step's key combination. Ctrl or Cmd alone becomes the running system's command key."""
    keys = scripts.split_keys(step)
    names = {"Ctrl": "ControlOrMeta", "Cmd": "ControlOrMeta"}
    if {"Ctrl", "Cmd"} <= set(keys):
        names = {"Ctrl": "Control", "Cmd": "Meta"}
    return "+".join(names.get(each, each) for each in keys)


def _actions(step: Step, origin: str) -> Iterator[str]:
    control = _locator(step)
    if step.action in MOVES and step.url:
        yield f"page.goto({_url(step, origin)})"
    elif step.action == "key" and step.value:
        yield f"{control or 'page.keyboard'}.press({_chord(step)!r})"
    elif control is None:
        return
    elif scripts.opens_a_tab(step):
        yield from ("with page.expect_popup() as opened:", f"    {control}.click()", "page = opened.value")
    elif step.action in CLICKS:
        yield f"{control}.{CLICKS[step.action]}"
    elif step.action == "check":
        yield f"{control}.set_checked({step.value != 'false'})"
    elif step.action == "input" and _may_be_a_list(step):
        yield f"enter({control}, {_value(step)})"
    elif step.action in ("input", "paste"):
        yield f"{control}.fill({_value(step)})"
    elif step.action == "select":
        yield f"{control}.select_option({_value(step)})"
    elif step.action == "upload":
        yield f"{control}.set_input_files({_value(step)})"
    if control and step.action in ENTRIES and step.recorded.saves_on_leaving:
        yield f"{control}.blur()"


def _may_be_a_list(step: Step) -> bool:
    element = step.parsed_target.element if step.parsed_target else None
    return element is not None and not element.tag and element.role in (None, "combobox")


def _locator(step: Step) -> str | None:
    if (found := build_selectors(step)) is None:
        return None
    # Playwright may work out another name than the extension did, so an id comes first.
    if found.role and found.name and not re.fullmatch(r"#[\w-]+", found.css or ""):
        return f"page.get_by_role({found.role!r}, name={found.name!r}, exact=True)"
    if found.css or found.xpath:
        return f"page.locator({f'css={found.css}' if found.css else f'xpath={found.xpath}'!r})"
    label, text = (f"page.get_by_{way}({found.name!r}, exact=True)" for way in ("label", "text"))
    return f"{label}.or_({text}).first"


def _value(step: Step) -> str:
    if (slot := step.bound.enters) is None:
        return repr(step.value)
    variable = f"INPUT_{re.sub(r'[^A-Z0-9]', '_', slot.key.upper())}"
    if slot.kind in ("secret", "file"):
        return f"os.environ[{variable!r}]"
    return f"os.environ.get({variable!r}, {scripts.step_value(step)!r})"


def _url(step: Step, origin: str) -> str:
    url = scripts.step_url(step)
    return f"ORIGIN + {url.removeprefix(origin)!r}" if origin and url.startswith(f"{origin}/") else repr(url)


def _to_comment(text: str) -> str:
    return "".join(filter(str.isprintable, " ".join(text.split())))
