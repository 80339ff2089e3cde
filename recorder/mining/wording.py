"""Words for events and screens, from the page's own facts."""

import re

from core.screen.elements import DIALOG_ROLES, Screen
from core.screen.events import Event
from core.screen.learning import is_free_choice
from core.screen.text import shorten
from core.screen.urls import is_id, origin_of, segments

LABEL_WORDS = 9
QUOTE_CHARS = 60

VERBS = {
    "click": "Click",
    "double_click": "Double-click",
    "right_click": "Right-click",
    "hover": "Point at",
    "copy": "Copy from",
    "paste": "Paste into",
    "upload": "Choose a file for",
    "drag": "Drag",
    "scroll": "Scroll to",
    "submit": "Submit",
}
NOUNS = {
    "textbox": "field",
    "searchbox": "search field",
    "combobox": "list",
    "listbox": "list",
    "radio": "option",
}


def screen_label(screen: Screen) -> str:
    """Under ten words."""
    headings = screen.with_role("heading")
    headings.sort(key=lambda each: (each.landmark not in ("main", None), each.tag or "h2"))
    candidates = [
        *(dialog.label for dialog in reversed(screen.with_role(*DIALOG_ROLES))),
        *(
            heading.label
            for heading in headings
            if heading.tag == "h1" and heading.landmark in ("main", None)
        ),
        re.split(r"\s[|·•–—-]\s", screen.title or "")[0],
        *(heading.label for heading in headings),
        _path_in_words(screen.url),
    ]
    words = next((words for text in candidates if (words := text.split())), ["Unknown", "screen"])
    return shorten(" ".join(words[:LABEL_WORDS]), 120)


def summary(event: Event, screen: Screen) -> str:
    """One sentence on what was done. `screen` is where it was done, or where a move led."""
    control = _control(event, screen)
    match event.type:
        case "navigate":
            return f"Go to {quoted(screen_label(screen))}."
        case "tab":
            return f"Switch to the tab {quoted(screen_label(screen))}."
        case "input" if event.value == "":
            return f"Clear {control}."
        case "input":
            return f"Type {quoted(event.value)} into {control}." if event.value else f"Fill in {control}."
        case "select":
            return f"Choose {quoted(event.value)} in {control}." if event.value else f"Clear {control}."
        case "check" if event.element and event.element.role == "radio":
            return f"Choose {control}."
        case "check":
            return f"{'Untick' if event.value == 'false' else 'Tick'} {control}."
        case "key":
            key = shorten(event.value or "a key", QUOTE_CHARS)
            return f"Press {key} in {control}." if event.element else f"Press {key}."
        case "gap":
            return "Carry on where the browser allows no recording."
        case _:
            return f"{VERBS.get(event.type, 'Use')} {control}."


def instruction(event: Event, screen: Screen) -> str:
    """What to tell the next person, who will have values of their own."""
    if event.type in ("input", "select") and is_free_choice(event) and event.value:
        control = _control(event, screen)
        return f"Fill in {control}." if event.type == "input" else f"Make your choice in {control}."
    return summary(event, screen)


def quoted(text: str) -> str:
    """Sentence ends inside the quotation would make two sentences of one."""
    return f"“{shorten(re.sub(r'[.!?]+ +', ', ', ' '.join(text.split())), QUOTE_CHARS)}”"


def _control(event: Event, screen: Screen) -> str:
    element, label = event.element, event.target.label if event.target else ""
    if element is None and not label:
        return f"the marked spot on {quoted(screen_label(screen))}"
    noun = NOUNS.get(element.role or "", element.role) if element else None
    named = quoted(label) if label else f"the marked {noun or 'control'}"
    if element and element.row and element.row.casefold() not in label.casefold():
        return f"{named} next to {quoted(element.row)}"
    return named


def _path_in_words(url: str | None) -> str:
    parts = segments(url)
    names = [re.sub(r"\.\w{2,4}$", "", part) for part in parts if not is_id(part)][-2:]
    words = re.findall(r"[^\W_]+", " ".join(names)) + (["details"] if parts and is_id(parts[-1]) else [])
    if words:
        return " ".join(words).capitalize()
    return "Home page" if origin_of(url) else ""
