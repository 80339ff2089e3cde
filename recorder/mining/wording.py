"""Sentences for events and labels for screens, made without a model."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from core.language.counts import without_counts
from core.language.text import shorten
from core.messages import Message, say
from core.screen.bindings import Binding, Record
from core.screen.client_sentences import as_cause
from core.screen.elements import DIALOG_ROLES, FIELD_ROLES, MASK, Element, Screen
from core.screen.events import MOVES, Event
from core.screen.targets import Target
from core.screen.urls import is_id, origin_of, segments, url_pattern
from recorder.mining import clauses

LABEL_WORDS = 9
QUOTE_CHARS = 60
TITLE_SEPARATOR = re.compile(r"\s(?:[|·•–—‹›«»-]|::)\s")

_ICON_STYLES = re.compile(r"icon|^(solid|regular|light|small|large|inline|click)")

SENTENCES = {
    "click": say("Click {control}."),
    "double_click": say("Double-click {control}."),
    "right_click": say("Right-click {control}."),
    "hover": say("Point at {control}."),
    "copy": say("Copy from {control}."),
    "paste": say("Paste into {control}."),
    "upload": say("Choose a file for {control}."),
    "drag": say("Drag {control}."),
    "scroll": say("Scroll to {control}."),
    "submit": say("Submit {control}."),
}
HOME_PAGE = say("Home page")
UNKNOWN_SCREEN = say("Unknown screen")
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


class _Noun(NamedTuple):
    plain: Message
    marked: Message
    numbered: Message


_NOUN_FORMS = {
    "control": _Noun(say("the control"), say("the marked control"), say("control {number}")),
    "spot": _Noun(say("the spot"), say("the marked spot"), say("spot {number}")),
    "place": _Noun(say("the place"), say("the marked place"), say("place {number}")),
    "button": _Noun(say("the button"), say("the marked button"), say("button {number}")),
    "link": _Noun(say("the link"), say("the marked link"), say("link {number}")),
    "field": _Noun(say("the field"), say("the marked field"), say("field {number}")),
    "search field": _Noun(
        say("the search field"), say("the marked search field"), say("search field {number}")
    ),
    "list": _Noun(say("the list"), say("the marked list"), say("list {number}")),
    "option": _Noun(say("the option"), say("the marked option"), say("option {number}")),
    "checkbox": _Noun(say("the checkbox"), say("the marked checkbox"), say("checkbox {number}")),
    "switch": _Noun(say("the switch"), say("the marked switch"), say("switch {number}")),
    "slider": _Noun(say("the slider"), say("the marked slider"), say("slider {number}")),
    "spinbutton": _Noun(say("the spinbutton"), say("the marked spinbutton"), say("spinbutton {number}")),
    "tab": _Noun(say("the tab"), say("the marked tab"), say("tab {number}")),
    "menuitem": _Noun(say("the menuitem"), say("the marked menuitem"), say("menuitem {number}")),
    "treeitem": _Noun(say("the treeitem"), say("the marked treeitem"), say("treeitem {number}")),
    "row": _Noun(say("the row"), say("the marked row"), say("row {number}")),
    "cell": _Noun(say("the cell"), say("the marked cell"), say("cell {number}")),
    "heading": _Noun(say("the heading"), say("the marked heading"), say("heading {number}")),
    "img": _Noun(say("the img"), say("the marked img"), say("img {number}")),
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


def summary(event: Event, screen: Screen, control: str | None = None) -> Message:
    """Describe an event in one sentence. `screen` is where it happened, or where a navigation led.

    A value is named `label` only if it is the app's label for the event's own control.
    """
    sentence = _sentence(event, screen, control or _name_control(event.target, screen))
    if not (dialog := event.native_dialog):
        return sentence
    action = clauses.clause_of(sentence)
    if dialog.kind == "prompt" and dialog.accepted:
        return say(
            "{action}, then answer “{question}” in the browser’s own dialog.",
            action=action,
            question=quotable(dialog.message.strip(" :")),
        )
    if dialog.accepted:
        return say("{action}, then OK in the browser’s own dialog.", action=action)
    return say("{action}, then Cancel in the browser’s own dialog.", action=action)


def _sentence(event: Event, screen: Screen, control: str) -> Message:
    element, value = event.element, event.value
    role = element.role if element else None
    match event.type:
        case "navigate" if page := _page_name(screen):
            return say("Go to “{page}”.", page=page)
        case "navigate":
            return say("Go to the next page.")
        case "tab" if page := _page_name(screen):
            return say("Switch to the tab “{page}”.", page=page)
        case "tab":
            return say("Switch to the other tab.")
        case "input" | "select" if value == "":
            return say("Clear {control}.", control=control)
        case "input" if screen.app and event.target is None:
            return say("Type what is needed in {app}.", app=screen.app)
        case "input" if role == "slider" and value:
            return say("Set {control} to “{value}”.", control=control, value=quotable(value))
        case "input" if role == "slider":
            return say("Set {control}.", control=control)
        case "input" if value:
            return say("Type “{value}” into {control}.", control=control, value=quotable(value))
        case "input":
            return say("Fill in {control}.", control=control)
        case "select" if value:
            return say("Choose “{value}” in {control}.", control=control, value=quotable(value))
        case "select":
            return say("Make your choice in {control}.", control=control)
        case "drag" if event.destination:
            destination = _name_control(event.destination, screen, is_destination=True)
            return say("Drag {control} to {destination}.", control=control, destination=destination)
        case "copy" if not (element and (role or element.label)):
            return say("Copy the marked text.")
        case "check" if role == "radio":
            return say("Choose {control}.", control=control)
        case "upload" if element and element.tag not in ("input", None):
            return say("Click {control} and choose a file.", control=control)
        case "click" if element and role == "switch" and element.is_on:
            return say("Turn off {control}.", control=control)
        case "click" if element and role == "switch" and element.is_on is not None:
            return say("Turn on {control}.", control=control)
        case "check" if role == "button":
            return say("Click {control}.", control=control)
        case "check" if value == "false":
            return say("Untick {control}.", control=control)
        case "check":
            return say("Tick {control}.", control=control)
        case "key" if value and element:
            return say("Press {key} in {control}.", key=shorten(value, QUOTE_CHARS), control=control)
        case "key" if value:
            return say("Press {key}.", key=shorten(value, QUOTE_CHARS))
        case "key":
            return say("Press a key in {control}.", control=control) if element else say("Press a key.")
        case "gap":
            cause = as_cause(value, event.sentence) if value else say("no cause given")
            return say("Carry on where nothing was recorded ({cause}).", cause=cause)
        case kind if kind in SENTENCES:
            return _with_values(SENTENCES[kind], control=control)
        case _:
            return say("Use {control}.", control=control)


def instruction(event: Event, screen: Screen, binding: Binding) -> Message:
    """Return the sentence for a run, with placeholders in place of the recorded values and record."""
    if event.type in MOVES and binding.opens:
        return say("Open {record}.", record=binding.opens.slot.placeholder)
    if binding.trims:
        field = _name_control(event.target, screen)
        return say("Cut the pasted text in {control} down to the part that is needed.", control=field)
    control = _name_for_record(binding.record, event.element) if binding.record and event.element else None
    if control is None and event.element and event.target and not event.target.label and binding.enters:
        name = field_label(event.target)
        control = say("the text editor") if name == "Text" else quoted(name) if name else None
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
        command = record.command
        return say("{command} for {record}", command=command.placeholder, record=name) if command else name
    label = label.strip(" -–—:#“”\"'‘’").removesuffix(" for")
    label = "" if re.fullmatch(r"\(.*\)", label) else label
    if record.by == "label":
        return say("“{label}” for {record}", label=quotable(label), record=name) if label else name
    if (not label and element.label) or element.tag == "tr":
        return say("the row for {record}", record=name) if record.by == "row" else name
    if re.fullmatch(r"[\W\d]*\d\W*", label):
        control = say("the number")  # A cell that is edited in place shows another number in each row.
    elif label:
        control = say("“{label}”", label=quotable(label))
    else:
        control = _name_by_icon(element) or _forms_of(_noun_for(element) or "control").plain
    if record.by == "row":
        return say("{control} in the row for {record}", control=control, record=name)
    return say("{control} next to {record}", control=control, record=name)


def quoted(text: str) -> Message:
    return say("“{name}”", name=quotable(text))


def quotable(text: str) -> str:
    """Shorten a text, with sentence ends turned into commas so that what quotes it stays one sentence."""
    return shorten(re.sub(r"[.!?]+ +", ", ", " ".join(text.split())), QUOTE_CHARS)


def _name_control(target: Target | None, screen: Screen, *, is_destination: bool = False) -> Message:
    target = target or Target()
    element, label = target.element, clean_label(target)
    beside = (element.row if element else None) or (target.ocr.text if target.ocr and not label else None)
    if element is None and not (label or beside):
        spot = _forms_of("spot").marked if target.place else say("a control")
        return _on_page(spot, page) if (page := _page_name(screen)) else spot
    noun = (_noun_for(element) if element else "spot") or ("place" if is_destination else "control")
    if label:
        named = quoted(label) if is_destination else say("“{label}”", label=quotable(label))
    elif element and (icon := _name_by_icon(element)):
        named = icon
    elif element and not target.place:
        named = _by_its_surroundings(element, noun, screen)
    else:
        named = _forms_of(noun).marked
    if beside and beside != MASK and beside.casefold().rstrip(":：* ") not in label.casefold():
        return _next_to(named, beside)
    return named


def _name_by_icon(element: Element) -> Message | None:
    return say("the “{icon}” icon", icon=quotable(icon)) if (icon := icon_words(element)) else None


def _by_its_surroundings(element: Element, noun: str, screen: Screen) -> Message:
    """Name a control that has no label, and no picture to be marked in, as in a log from another tool."""
    if name := code_in_words(element):
        return quoted(name)
    forms = _forms_of(TAGS.get(element.tag or "", noun) if noun == "control" else noun)
    if near := (element.nearby or "").partition("\n")[0]:
        return _next_to(forms.plain, near)
    numbers = [int(each) for each in re.findall(r"\[(\d+)\]", element.xpath or "")[-3:] if each != "1"]
    named = _with_values(forms.numbered, number=numbers[-1]) if numbers else forms.plain
    if element.dialog:
        return _on_page(named, quotable(element.dialog))
    return _on_page(named, _page_name(screen) or UNKNOWN_SCREEN) if screen.url or screen.title else named


def _next_to(control: Message, text: str) -> Message:
    return say("{control} next to “{text}”", control=control, text=quotable(text))


def _on_page(control: Message, page: str) -> Message:
    return say("{control} on “{page}”", control=control, page=page)


def _page_name(screen: Screen) -> str:
    """Return the screen's label as a sentence quotes it, or "" if it has none."""
    label = screen_label(screen)
    if label == HOME_PAGE and not screen.title:
        return HOME_PAGE
    return "" if label == UNKNOWN_SCREEN else quotable(label)


def _noun_for(element: Element) -> str | None:
    return NOUNS.get(element.role or "", element.role)


def _forms_of(noun: str) -> _Noun:
    """Return a noun's forms. A role that we have no word for is called what the app calls it."""
    return _NOUN_FORMS.get(noun) or _Noun(
        say("the {role}", role=noun), say("the marked {role}", role=noun), say("{role} {number}", role=noun)
    )


def _with_values(message: Message, **values: str | int) -> Message:
    return Message(message.template, None, {**message.values, **values})


def code_in_words(element: Element) -> str:
    """Return the words in a control's name or id: “Student id” for `q6_studentId`."""
    for code in (element.attr("name").rstrip("[]").rpartition("[")[2], element.attr("id")):
        words = [
            each for each in humanise(code).lower().split() if len(each) > 1 and each not in _CODE_FILLERS
        ]
        if words:
            return " ".join(dict.fromkeys(words)).capitalize()
    return ""


def _path_in_words(url: str | None) -> str:
    parts = segments(url)
    names = [re.sub(r"\.\w{2,4}$", "", part) for part in parts if not is_id(part)][-2:]
    words = re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", " ".join(names))) + (
        ["details"] if parts and is_id(parts[-1]) else []
    )
    if words:
        return " ".join(words).capitalize()
    return HOME_PAGE if origin_of(url) else ""
