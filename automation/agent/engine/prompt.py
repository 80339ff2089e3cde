"""The model's prompt. Every part has a size limit, so the 200th prompt is as small as the 20th."""

import json
from collections.abc import Sequence
from itertools import takewhile

from automation.agent.engine import page_text
from automation.agent.engine.calls import Offer
from automation.agent.engine.state import State, Step, Summary
from core import limits
from core.language.text import shorten
from core.screen.elements import Screen

STEP_CHARS = 360
RULES = """\
You do a task in a web app for a person, in their browser, one tool call at a time.
The page is listed as lines of `[context] role: handle text|handle text`. Name an element by its handle, and \
copy its role, text and context exactly. Handles change with every page.
Tools, and what `value` is for each:
click, double_click, hover: nothing. type: the field's whole new text. select: the option.
check: true or false. key: such as Enter. drag: nothing; give `destination`.
scroll: up or down, to make the page load more. Elements that are out of view need no scrolling.
navigate, switch_tab: an address on this site. wait: nothing.
find: words to look for among what is not shown, or nothing to read on.
use_procedure: its number, with `inputs`. If a listed procedure does the task or a subtask, use it first.
ask: a question for the person. hand_over: what they must do themselves, such as signing in.
done: what was done, or the answer; give `evidence`. give_up: why it cannot be done.
Do only what the person asked. Never invent a value that they did not give: ask. Do not repeat a step whose \
outcome is unknown, or one that they declined."""
OUTCOMES = {
    "done": "",
    "withheld": "Not done.",
    "failed": "It failed.",
    "unknown": "Its outcome is unknown.",
    "declined": "The person declined it.",
    "handed": "The person did it.",
}


def instructions_for(goal: str, state: State) -> str:
    """Return the rules and the person's own words. Anything that came from a page belongs in the data."""
    said = json.dumps([goal, *state.remarks], ensure_ascii=False)
    names = ", ".join(f"{{{each}}}" for each in state.secrets)
    secrets = f"\nTo fill in a secret, type its name alone, with the braces: {names}." * bool(names)
    return f"{RULES}{secrets}\nThe person’s task, and then anything that they have said since: {said}"


def data_for(goal: str, state: State, screen: Screen, offers: Sequence[Offer]) -> dict[str, object]:
    task = " ".join([goal, *state.remarks, *state.plan[max(state.subtask - 1, 0) :][:1]])
    described = page_text.describe(screen, task, limits.AGENT_PAGE_CHARS)
    data = {
        "procedures": [
            {"number": number, "title": each.title, "does": each.description, "inputs": each.inputs}
            for number, each in enumerate(offers, 1)
        ],
        "plan": state.plan,
        "notes": state.notes,
        "earlier_steps": _summary(state.earlier),
        "last_steps": list(map(_describe_step, state.recent)),
        "warning": state.progress.warning,
        "page": described.text,
        "found": _search_result(state, screen, described.shown),
    }
    return {name: part for name, part in data.items() if part}


def _search_result(state: State, screen: Screen, shown: frozenset[int]) -> str | None:
    """Return the result of a `find` call. Repeating the same call gives the next part."""
    if not (state.recent and (last := state.recent[-1]).tool == "find"):
        return None
    found = page_text.Description("", frozenset())
    for _ in takewhile(lambda each: each.words == last.words, reversed(state.recent)):
        shown |= found.shown
        found = page_text.search(screen, last.sought, limits.AGENT_FOUND_CHARS, skipping=shown)
    return found.text or "Nothing more."


def _describe_step(step: Step) -> str:
    words = f"The person said: {step.words}" if step.tool == "remark" else step.words
    row = step.act.control.row if step.act and step.act.control else None
    where = row and f"In the row of “{row}”."
    parts = [f"{step.number}. {words}", where, OUTCOMES[step.outcome], step.effect]
    return shorten(" ".join(filter(None, parts)), STEP_CHARS)


def _summary(earlier: Summary) -> str:
    if not earlier.steps:
        return ""
    counts = f"{earlier.steps} steps: {earlier.failed} came to nothing, and {earlier.writes} changed data."
    writes = (f"The last of those: {shorten(each, STEP_CHARS)}" for each in earlier.last_writes)
    return " ".join([counts, *writes])
