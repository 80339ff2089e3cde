"""Export as a flow for Chrome's Recorder and @puppeteer/replay."""

import json
import re
from collections.abc import Iterator, Sequence
from typing import Any
from urllib.parse import urldefrag

from core.conditions.types import ElementAbsent, UrlMatches
from core.screen.effects import Effect
from core.screen.elements import MASK
from core.screen.events import ENTRIES, MOVES
from core.screen.geometry import Provenance
from core.screen.urls import url_matches
from procedures.exports import scripts
from procedures.exports.selectors import Selectors, build_selectors
from procedures.models import Step

Flow = dict[str, Any]
KEYS = {"Ctrl": "Control", "Cmd": "Meta", "Space": " "}
# The longest that the format allows a step to take.
ANSWER_MS = 30_000
FAILURE_MS = 5_000


def write(title: str, steps: Sequence[Step]) -> str:
    flow = [_viewport(steps)]
    if start := scripts.find_start(steps):
        flow.append(_navigation(start))
    is_in_a_new_tab = False
    for at, step in enumerate(steps):
        own = [] if scripts.needs_a_person(step) else list(_actions(step))
        if not own:
            flow.append({"type": "customStep", "name": "stepmark", "parameters": {"instruction": step.words}})
            # The player passes over a custom step, and would go on as if it had been done.
            if not (step.is_informational or step.is_optional):
                flow.append(_fail_on(f'"Step {at + 1} needs a person."'))
            continue
        before, after = _watch_scripts(step, steps[: at + 1])
        own = before + own
        following = next((each for each in steps[at + 1 :] if each.url), None)
        shown = [
            {"type": "waitForElement", "selectors": [[f"text/{text}"]], "operator": ">=", "count": 1}
            for text in scripts.confirmations(step)
        ]
        if is_in_a_new_tab:
            # The format identifies a tab by its address at that moment.
            previous = next(each for each in reversed(steps[:at]) if each.url)
            own = _in_tab(own, previous if step.action in MOVES else step)
        if scripts.opens_a_tab(step):
            own, after = own + (_in_tab(after, step) if is_in_a_new_tab else after), []
        shown = after + shown
        is_in_a_new_tab |= scripts.opens_a_tab(step)
        if step.action in ("click", "key") and _loads_a_page(step, following):
            acting = [each for each in own if each["type"] != "keyUp"][-1]
            url = {"url": scripts.step_url(following)} if following else {}
            acting["assertedEvents"] = [{"type": "navigation", **url}]
        elif following:
            shown += _wait_until_gone(step, following)
        flow += own + (_in_tab(shown, following or step) if is_in_a_new_tab else shown)
    return json.dumps({"title": title, "steps": flow}, ensure_ascii=False, indent=2) + "\n"


def _fail_on(problem: str) -> Flow:
    """Return a flow step that throws in the page if the expression `problem` gives a text.

    The player then times out, which is the only way in which it can fail.
    """
    expression = f"((problem) => !problem || Promise.reject(new Error(problem)))({problem})"
    return {"type": "waitForExpression", "expression": expression, "timeout": FAILURE_MS}


def _watch_scripts(step: Step, earlier: Sequence[Step]) -> tuple[list[Flow], list[Flow]]:
    """Return the scripts before and after a step, which answer its dialog and wait for its writes."""
    dialog, alerts = step.recorded.dialog, scripts.shows_alerts(step)
    if not (dialog or alerts or step.may_write):
        return [], []
    writes = [_expected_write(each) for each in scripts.expected_writes(step) if _is_observable(each, step)]
    parts = scripts.dialog_parts(step, earlier)
    message = "".join(each if isinstance(each, str) else scripts.step_value(each) for each in parts)
    expression = ".+".join(map(re.escape, " ".join(message.split()).split(MASK)))
    expected = {
        "question": dialog and {"text": expression, "accept": dialog.accepted},
        "writes": writes,
        "alerts": alerts,
        "isUnrecorded": scripts.is_unrecorded_write(step),
    }
    leaves = step.action in ENTRIES and step.recorded.saves_on_leaving
    ending = {"number": len(earlier), "isAwaited": bool(dialog or writes), "leaves": leaves}
    waiting = _script("after.js", ending) | {"timeout": ANSWER_MS}
    return [_script("before.js", expected)], [waiting, _fail_on('sessionStorage["stepmark-problem"]')]


def _is_observable(request: Effect, step: Step) -> bool:
    """Whether the page can observe a request. It cannot observe a download or another tab's load."""
    is_elsewhere = request.content == "file" or request.status == 204 or scripts.opens_a_tab(step)
    return request.kind == "script" or not is_elsewhere


def _expected_write(request: Effect) -> Flow:
    return {
        "method": request.method,
        "path": scripts.path_expression(request.pattern),
        "status": request.status,
        "redirect": request.redirect and scripts.path_expression(request.redirect),
        "trueKeys": scripts.true_keys(request),
        "isPage": request.kind == "page",
    }


def _script(name: str, argument: Flow) -> Flow:
    """Return a flow step that calls a runtime script. Users' text enters it only as JSON."""
    function = scripts.runtime(name).strip().removesuffix(";")
    return {"type": "waitForExpression", "expression": f"({function})({json.dumps(argument)})"}


def _in_tab(parts: list[Flow], step: Step) -> list[Flow]:
    return [each | {"target": scripts.step_url(step)} for each in parts]


def _viewport(steps: Sequence[Step]) -> Flow:
    sizes = (
        (each.parsed_target.provenance or Provenance()).viewport_size for each in steps if each.parsed_target
    )
    width, height = next(filter(None, sizes), (1280, 800))
    plain = {"deviceScaleFactor": 1, "isMobile": False, "hasTouch": False, "isLandscape": False}
    return {"type": "setViewport", "width": round(width), "height": round(height), **plain}


def _navigation(step: Step) -> Flow:
    url = scripts.step_url(step)
    return {"type": "navigate", "url": url, "assertedEvents": [{"type": "navigation", "url": url}]}


def _loads_a_page(step: Step, following: Step | None) -> bool:
    if scripts.opens_a_tab(step):
        return False
    if following and following.action not in MOVES:
        return urldefrag(step.url).url != urldefrag(following.url).url
    patterns = [each.pattern for each in step.after if isinstance(each, UrlMatches)]
    return any("#" not in each and not url_matches(each, step.url) for each in patterns)


def _wait_until_gone(step: Step, following: Step) -> Iterator[Flow]:
    """Wait for a closing dialog's control to disappear, since the player clicks whatever is on top."""
    own, later = build_selectors(step), following.parsed_target and following.parsed_target.element
    # By its name alone, since another control may take its place.
    if ElementAbsent() in step.after and own and own.name and not (later and later.name == own.name):
        yield {"type": "waitForElement", "selectors": [[_by_name(own)]], "visible": False}


def _by_name(found: Selectors) -> str:
    return f"aria/{found.name}" + (f'[role="{found.role}"]' if found.role else "")


def _actions(step: Step) -> Iterator[Flow]:
    if step.action in MOVES and step.url:
        yield _navigation(step)
    elif step.action == "key" and step.value:
        keys = [KEYS.get(each, each) for each in scripts.split_keys(step)]
        yield from ({"type": "keyDown", "key": key} for key in keys)
        yield from ({"type": "keyUp", "key": key} for key in reversed(keys))
    elif on := _locate(step):
        if step.action in ("input", "paste", "select"):
            yield {"type": "change", "value": step.option or scripts.step_value(step), **on}
        elif step.action == "hover":
            yield {"type": "hover", **on}
        elif step.action in ("click", "check", "double_click", "right_click"):
            kind = "doubleClick" if step.action == "double_click" else "click"
            button = {"button": "secondary"} if step.action == "right_click" else {}
            yield {"type": kind, **on, **button, **_centre_offset(step)}


def _locate(step: Step) -> Flow | None:
    if (found := build_selectors(step)) is None:
        return None
    locators = [found.name and _by_name(found), found.css, found.xpath and f"xpath/{found.xpath}"]
    return {"target": "main", "selectors": [[each] for each in locators if each]}


def _centre_offset(step: Step) -> Flow:
    target = step.parsed_target
    ratio = (target.provenance or Provenance()).pixel_ratio if target else 1
    _, _, width, height = (target.place if target else None) or (0, 0, 2, 2)
    return {"offsetX": round(width / ratio / 2, 1), "offsetY": round(height / ratio / 2, 1)}
