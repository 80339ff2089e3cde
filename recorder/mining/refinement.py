"""Merges duplicate workflows, and names them without a model."""

import re
from collections.abc import Sequence

from core.screen.elements import Screen
from core.screen.events import ENTRIES
from core.screen.learning import record_words
from core.screen.pages import page_type
from core.screen.text import is_volatile
from recorder.mining.actions import Action, place_of
from recorder.mining.wording import quoted, screen_label

NAME_WORDS = range(2, 6)
FIELDS_NAMED = 3
TASK_VERBS = frozenset(
    [
        "add",
        "approve",
        "archive",
        "assign",
        "book",
        "cancel",
        "change",
        "close",
        "create",
        "delete",
        "edit",
        "export",
        "import",
        "invite",
        "issue",
        "merge",
        "move",
        "new",
        "publish",
        "refund",
        "register",
        "reject",
        "remove",
        "rename",
        "reply",
        "request",
        "reset",
        "send",
        "share",
        "submit",
        "update",
        "upload",
    ]
)

Workflow = Sequence[Action]


def duplicates(workflows: Sequence[Workflow]) -> list[list[int]]:
    """Groups the workflows that have the same steps in the same order, so that merging loses none."""
    groups: dict[tuple[object, ...], list[int]] = {}
    for index, workflow in enumerate(workflows):
        groups.setdefault(tuple(action.signature for action in workflow), []).append(index)
    return list(groups.values())


def name(workflow: Workflow) -> str:
    """Apps title their forms and buttons with the task: "Add user". The first such title is the name."""
    working = [each for each in workflow if each.does_work and page_type(each.before) != "login"]
    titles = [_lasting_words(screen_label(each.before), workflow) for each in working]
    controls = [_lasting_words(each.event.target.label, workflow) for each in workflow if each.event.target]
    for words in [*titles, *controls]:
        if len(words) in NAME_WORDS and words[0].casefold() in TASK_VERBS:
            return _sentence_case(["Create", *words[1:]] if words[0].casefold() == "new" else words)
    subject = titles[0] if titles else _lasting_words(screen_label(_furthest(workflow)), workflow)
    verb = "Work in" if working else "Open"
    return " ".join([*verb.split(), *(subject or ["the", "page"])][: NAME_WORDS[-1]])


def description(workflow: Workflow) -> str:
    entries = [each.event for each in workflow if each.event.type in ENTRIES]
    fields = list(
        dict.fromkeys(quoted(each.target.label) for each in entries if each.target and each.target.label)
    )
    first, last = screen_label(workflow[0].before), screen_label(workflow[-1].after or workflow[-1].before)
    route = f"Goes from {quoted(first)} to {quoted(last)}" if first != last else f"Starts on {quoted(first)}"
    if len(fields) > FIELDS_NAMED + 1:
        fields[FIELDS_NAMED:] = [f"{len(fields) - FIELDS_NAMED} more fields"]
    if not fields:
        return f"{route}."
    listed = fields[0] if len(fields) == 1 else f"{', '.join(fields[:-1])} and {fields[-1]}"
    return f"{route}. It sets {listed}."


def _furthest(workflow: Workflow) -> Screen:
    """The last screen that is not the one it started on."""
    screens = [screen for each in workflow for screen in (each.before, each.after) if screen]
    return next((each for each in reversed(screens) if place_of(each) != workflow[0].place), screens[-1])


def _lasting_words(text: str, workflow: Workflow) -> list[str]:
    for value in {value for action in workflow for value in record_words(action.event)}:
        text = re.sub(rf"(?<!\w){re.escape(value)}(?!\w)", " ", text)
    return [
        word.strip(".,:;!?“”") for word in text.split() if re.search(r"\w", word) and not is_volatile(word)
    ]


def _sentence_case(words: list[str]) -> str:
    text = " ".join(words)
    return text.capitalize() if text.isupper() else text[0].upper() + text[1:]
