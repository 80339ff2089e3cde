"""Sentences for events and labels for screens, made without a model."""

import re
from collections.abc import Sequence

from core.language.counts import without_counts
from core.language.text import shorten
from core.screen.bindings import Binding, Record
from core.screen.elements import DIALOG_ROLES, FIELD_ROLES, MASK, Element, Screen
from core.screen.events import MOVES, Event
from core.screen.targets import Target
from core.screen.urls import is_id, origin_of, segments, url_pattern

LABEL_WORDS = 9
QUOTE_CHARS = 60
TITLE_SEPARATOR = re.compile(r"\s(?:[|·•–—‹›«»-]|::)\s")

_ICON_STYLES = re.compile(r"icon|^(solid|regular|light|small|large|inline|click)")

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
UNKNOWN_SCREEN = "Unknown screen"
TAGS = {"a": "link", "button": "button", "input": "field", "select": "list", "textarea": "field"}
# Parts of an id that say what kind of control it is, and not what it is for.
_CODE_FILLERS = {"input", "field", "txt", "btn", "button", "ctl", "inner", "form"}
NOUNS = {
    "textbox": "field",
    "searchbox": "search field",
    "combobox": "list",
    "listbox": "list",
    "radio": "option",
}


def screen_label(screen: Screen) -> str:
    """Return a label of under ten words, from the screen's dialog, heading, title or URL."""
    headings = screen.with_role("heading")
    headings.sort(key=lambda each: (each.landmark not in ("main", None), each.tag or "h2"))
    candidates = [
        *(dialog.label for dialog in reversed(screen.with_role(*DIALOG_ROLES))),
        *(each.label for each in headings if each.tag == "h1" and each.landmark in ("main", None)),
        TITLE_SEPARATOR.split(screen.title or "")[0],
        *(heading.label for heading in headings),
        screen.app or _path_in_words(screen.url),
    ]
    usable = (text.split() for text in candidates if text != MASK and text.strip())
    words = next(usable, UNKNOWN_SCREEN.split())
    return shorten(" ".join(words[:LABEL_WORDS]), 120)


def app_name(screens: Sequence[Screen]) -> str:
    """Return the part that the pages' titles share, which most apps put last, or "" if nothing shows one."""
    titles = [TITLE_SEPARATOR.split(each.title) for each in screens if each.title]
    shared = [part for part in titles[0] if all(part in each for each in titles)] if titles else []
    is_more_than_a_page = len({url_pattern(each.url) for each in screens}) > 1 or len(shared) > 1
    return shared[-1].strip() if shared and is_more_than_a_page and MASK not in shared[-1] else ""


def summary(event: Event, screen: Screen, control: str | None = None) -> str:
    """Describe an event in one sentence. `screen` is where it happened, or where a navigation led."""
    sentence = _sentence(event, screen, control or _name_control(event.target, screen))
    if (dialog := event.native_dialog) and dialog.kind == "prompt" and dialog.accepted:
        return (
            f"{sentence[:-1]}, then answer {quoted(dialog.message.strip(' :'))} in the browser’s own dialog."
        )
    if dialog:
        return f"{sentence[:-1]}, then {'OK' if dialog.accepted else 'Cancel'} in the browser’s own dialog."
    return sentence


def _sentence(event: Event, screen: Screen, control: str) -> str:
    match event.type:
        case "navigate" | "tab" if screen_label(screen) == UNKNOWN_SCREEN:
            return "Go to the next page." if event.type == "navigate" else "Switch to the other tab."
        case "navigate":
            return f"Go to {quoted(screen_label(screen))}."
        case "tab":
            return f"Switch to the tab {quoted(screen_label(screen))}."
        case "input" if event.value == "":
            return f"Clear {control}."
        case "input" if screen.app and event.target is None:
            return f"Type what is needed in {screen.app}."
        case "input" if _is_slider(event):
            return f"Set {control} to {quoted(event.value)}." if event.value else f"Set {control}."
        case "input":
            return f"Type {quoted(event.value)} into {control}." if event.value else f"Fill in {control}."
        case "select" if event.value is None:
            return f"Make your choice in {control}."
        case "select":
            return f"Choose {quoted(event.value)} in {control}." if event.value else f"Clear {control}."
        case "drag" if event.destination:
            return f"Drag {control} to {_name_control(event.destination, screen, 'place')}."
        case "copy" if not (event.element and (event.element.role or event.element.label)):
            return "Copy the marked text."
        case "check" if event.element and event.element.role == "radio":
            return f"Choose {control}."
        case "upload" if event.element and event.element.tag not in ("input", None):
            return f"Click {control} and choose a file."
        case "click" if event.element and event.element.role == "switch" and event.element.is_on is not None:
            return f"Turn {'off' if event.element.is_on else 'on'} {control}."
        case "check" if event.element and event.element.role == "button":
            return f"Click {control}."
        case "check":
            return f"{'Untick' if event.value == 'false' else 'Tick'} {control}."
        case "key":
            key = shorten(event.value or "a key", QUOTE_CHARS)
            return f"Press {key} in {control}." if event.element else f"Press {key}."
        case "gap":
            cause = shorten(event.value or "no cause given", 200).rstrip(".")
            return f"Carry on where nothing was recorded ({cause})."
        case _:
            return f"{VERBS.get(event.type, 'Use')} {control}."


def instruction(event: Event, screen: Screen, binding: Binding) -> str:
    """Return the sentence for a run, with placeholders in place of the recorded values and record."""
    if event.type in MOVES and binding.opens:
        return f"Open {binding.opens.slot.placeholder}."
    if binding.trims:
        return (
            f"Cut the pasted text in {_name_control(event.target, screen)} down to the part that is needed."
        )
    control = _name_for_record(binding.record, event.element) if binding.record and event.element else None
    if control is None and event.element and event.target and not event.target.label and binding.enters:
        name = field_label(event.target)
        control = "the text editor" if name == "Text" else quoted(name) if name else None
    return summary(event.replace(value=None) if binding.enters else event, screen, control)


def clean_label(target: Target) -> str:
    """Return the label without a count, an icon's repetition of it, or the help text after a field's."""
    if caption := target.control.attr("caption"):
        return caption
    label = re.sub(r"^(.+) \1$", r"\1", without_counts(target.label).strip()) or target.label
    takes_a_value = target.control.role in FIELD_ROLES or target.control.attr("type") == "file"
    return re.split(r"(?<=\w{3})[:：] ", label)[0] if takes_a_value else label


def field_label(target: Target, *, is_a_records: bool = False) -> str:
    """Return a field's label, the caption of its row in a form, or its name: “Notes” for `issue[notes]`."""
    names = re.findall(r"[^\[\].]*[^\W\d][^\[\].]*", target.control.attr("name"))
    row = (
        ""
        if is_a_records or MASK in (target.control.row or "")
        else (target.control.row or "").rstrip(":：* ")
    )
    label = (
        clean_label(target)
        or (row if len(row) < QUOTE_CHARS / 2 else "")
        or (humanise("".join(names[-1:])) if target.place else code_in_words(target.control))
    )
    return label.rstrip(".…") or ("Text" if _is_an_editor(target.control) else "")


def icon_words(element: Element) -> str:
    """Return the name of a control's icon in words: “trash” for the classes `fa fa-trash`."""
    classes = [] if element.role in ("checkbox", "radio", "switch") else element.attr("icon").split()
    names = [each.partition("-")[2] for each in classes if "-" in each] or classes[: len(classes) == 1]
    words = (humanise(each).lower() for each in names if not re.search(r"\d", each))
    return next((each for each in words if len(each) > 2 and not _ICON_STYLES.search(each)), "")


def _is_an_editor(element: Element) -> bool:
    return element.role == "textbox" and element.tag not in ("input", None)


def humanise(code: str) -> str:
    words = re.findall(r"[^\W\d_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", code))
    return " ".join(words).capitalize()


def common_words(texts: Sequence[str]) -> str:
    first, *others = (each.split() for each in texts)
    return " ".join(word for word in first if all(word in each for each in others))


def _name_for_record(record: Record, element: Element) -> str:
    # A label for screen readers often wraps the record's name in more words than the control shows.
    shown = (
        element.text
        if element.text and record.of(element) in element.label
        else clean_label(Target(dom=element))
    )
    name, label = (
        record.slot.placeholder,
        re.sub(r" ?[“'\"]{2}| ?“”", "", shown.replace(record.name_of(element), "")),
    )
    if record.is_open_to_any_command:
        return f"{record.command.placeholder} for {name}" if record.command else name
    label = label.strip(" -–—:#“”\"'‘’").removesuffix(" for")
    label = "" if re.fullmatch(r"\(.*\)", label) else label
    if record.by == "label":
        return f"{quoted(label)} for {name}" if label else name
    place = f"the row for {name}" if record.by == "row" else name
    if (not label and element.label) or element.tag == "tr":
        return place
    icon = icon_words(element)
    noun = f"{quoted(icon)} icon" if icon else NOUNS.get(element.role or "", element.role)
    # A cell that is edited in place shows another number in each row.
    named = "the number" if re.fullmatch(r"[\W\d]*\d\W*", label) else quoted(label)
    named = named if label else f"the {noun or 'control'}"
    return f"{named} {'in' if record.by == 'row' else 'next to'} {place}"


def quoted(text: str) -> str:
    """Quote a text, with sentence ends turned into commas so that the whole stays one sentence."""
    return f"“{shorten(re.sub(r'[.!?]+ +', ', ', ' '.join(text.split())), QUOTE_CHARS)}”"


def _name_control(target: Target | None, screen: Screen, unnamed: str = "control") -> str:
    target = target or Target()
    element, label = target.element, clean_label(target)
    beside = (element.row if element else None) or (target.ocr.text if target.ocr and not label else None)
    if element is None and not (label or beside):
        spot, page = "the marked spot" if target.place else "a control", screen_label(screen)
        return spot if page == UNKNOWN_SCREEN else f"{spot} on {quoted(page)}"
    noun = NOUNS.get(element.role or "", element.role) if element else "spot"
    named = quoted(label) if label else f"the marked {noun or unnamed}"
    if not label and element and (icon := icon_words(element)):
        named = f"the {quoted(icon)} icon"
    elif not label and element and not target.place:
        named = _by_its_surroundings(element, noun or unnamed, screen)
    if beside and beside != MASK and beside.casefold().rstrip(":：* ") not in label.casefold():
        return f"{named} next to {quoted(beside)}"
    return named


def _by_its_surroundings(element: Element, noun: str, screen: Screen) -> str:
    """Name a control that has no label, and no picture to be marked in, as in a log from another tool."""
    if name := code_in_words(element):
        return quoted(name)
    noun = {"control": TAGS.get(element.tag or "", noun)}.get(noun, noun)
    if near := (element.nearby or "").partition("\n")[0]:
        return f"the {noun} next to {quoted(near)}"
    numbers = [int(each) for each in re.findall(r"\[(\d+)\]", element.xpath or "")[-3:] if each != "1"]
    named = f"{noun} {numbers[-1]}" if numbers else f"the {noun}"
    place = element.dialog or (screen_label(screen) if screen.url or screen.title else "")
    return f"{named} on {quoted(place)}" if place else named


def code_in_words(element: Element) -> str:
    """Return the words in a control's name or id: “Student id” for `q6_studentId`."""
    for code in (element.attr("name").rstrip("[]").rpartition("[")[2], element.attr("id")):
        words = [
            each for each in humanise(code).lower().split() if len(each) > 1 and each not in _CODE_FILLERS
        ]
        if words:
            return " ".join(dict.fromkeys(words)).capitalize()
    return ""


def _is_slider(event: Event) -> bool:
    return event.element is not None and event.element.role == "slider"


def _path_in_words(url: str | None) -> str:
    parts = segments(url)
    names = [re.sub(r"\.\w{2,4}$", "", part) for part in parts if not is_id(part)][-2:]
    words = re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", " ".join(names))) + (
        ["details"] if parts and is_id(parts[-1]) else []
    )
    if words:
        return " ".join(words).capitalize()
    return "Home page" if origin_of(url) else ""
