"""Names and descriptions for workflows, made without a model."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from statistics import mode
from urllib.parse import urlsplit

from core.conditions.learning import is_free_choice, record_words
from core.conditions.page_types import page_type
from core.language.meaning import wording_of
from core.language.text import is_volatile, mentions, remove_phrase
from core.language.vocabulary import ACTIONS
from core.messages import all_of, say, say_count, sentences
from core.screen.elements import Element, Screen
from core.screen.events import ENTRIES
from core.screen.targets import Target
from core.screen.urls import is_id, segments
from recorder.mining.actions import Action
from recorder.mining.addresses import RECORD, noun_before, singular
from recorder.mining.alignment import Step
from recorder.mining.merging import MergedStep
from recorder.mining.moves import is_search
from recorder.mining.nouns import OPTION, UNKNOWN_KINDS, listed_noun, noun_for, reported_noun
from recorder.mining.screen_index import MENUS
from recorder.mining.wording import (
    TITLE_SEPARATOR,
    common_words,
    field_label,
    icon_words,
    quotable,
    quoted,
    screen_label,
)

NAME_WORDS = range(2, 6)
FIELDS_NAMED = 3
VALUES_COPIED = 2
TASK_VERBS = frozenset(
    """add approve archive assign book cancel change close create delete edit export import invite issue merge
    move new publish refund register reject remove rename reply request reset send share submit update
    upload""".split()  # noqa: SIM905
)

# The meanings of labels that say nothing about a task.
_GENERIC = {
    "=save",
    "=submit",
    "=confirm",
    "=yes",
    "=apply",
    "=edit",
    "=add",
    "=next",
    "=done",
    "=more",
    "=settings",
}
# The item of a menu that its button begins: “Mark”, “As read”.
_CONTINUES_A_COMMAND = re.compile(r"(?i)(as|to|from|with|for) ")
# A field's label that already says what to do: “Leave a comment”.
_IS_A_REQUEST = re.compile(r"(?i)\w+ an? \w")
_STARTS_AN_ACTION = re.compile(r"(?i)[?&;]action=|/(new|add|create)/?($|\?)")
Workflow = Sequence[Action]


def name_and_describe(merged: Sequence[MergedStep[Step]]) -> tuple[str, str]:
    """Return a name and a description for a workflow, without words that belong to one record."""
    steps = [each for each in merged if each.role == "usual"] or merged[:1]
    own, shared = set[str](), set[str]()
    for actions in (each.actions for each in steps):
        for screens in ([each.before for each in actions], [each.after for each in actions if each.after]):
            if labels := list(map(screen_label, screens)):
                own.update(labels[0].split())
                shared.update(common_words(labels).split())
    workflow = [each.actions[0] for each in steps]
    varying = [*(each.sample for each in merged), *(own - shared)]
    noun, name = _record_noun(steps), ""
    chosen = [record.slot.label for each in steps if (record := each.binding.record) and record.is_a_value]
    if len(chosen) == 1 and chosen[0] != OPTION and not any(each.binding.enters for each in steps):
        name = " ".join(["Set", *noun.lower().split(), chosen[0].lower()])
    return name or name_workflow(workflow, varying, noun), describe_workflow(workflow, varying)


def _record_noun(steps: Sequence[MergedStep[Step]]) -> str:
    opened = (page.slot for each in steps if (page := each.binding.opens) and not page.slot.default)
    chosen = (
        each for each in steps if (own := each.binding.record) and own.by != "command" and not own.is_a_value
    )
    nouns = [each.label.rstrip("0123456789 ") for each in opened]
    nouns += [noun_for(each.actions[0], steps[-1].actions[0]) for each in chosen]
    return next((each for each in nouns if each not in UNKNOWN_KINDS), "")


def name_workflow(workflow: Workflow, varying: Sequence[str] = (), noun: str = "") -> str:
    """Name a workflow after its first form or button with a title such as "Add user".

    Failing that, use `noun`, the kind of record that the task is about, or else the app or the page.
    """
    own = {*varying, *(value for action in workflow for value in record_words(action.event))}
    working = [each for each in workflow if each.does_work and page_type(each.before) != "login"]
    titles = [_stable_words(_page_label(each.before), own) for each in working]
    controls = [_stable_words(each.event.target.label, own) for each in workflow if each.event.target]
    by_effects = _named_by_copying(workflow, own) or _named_by_effects(workflow, own, noun)
    for words in [*titles, *controls]:
        is_a_title = len(words) in NAME_WORDS and words[0].casefold() in TASK_VERBS and "another" not in words
        # “Update ticket” is the title of many tasks.
        if is_a_title and not (by_effects and _is_generic(words, noun)):
            return _sentence_case(["Create", *words[1:]] if words[0].casefold() == "new" else words)
    if by_effects:
        return _sentence_case(by_effects[: NAME_WORDS[-1]])
    lone_words = (words[0] for words in [*titles, *controls] if len(words) == 1)
    verbs = [word for word in lone_words if word.casefold() in TASK_VERBS - {"new"}]
    if noun and not working and _is_in_each_row(workflow[-1]) and len(controls[-1]) == 1:
        verbs = controls[-1]
    if noun:
        verb = verbs[-1] if verbs else "Update" if working else "Look up"
        return _sentence_case([*verb.capitalize().split(), *noun.lower().split()][: NAME_WORDS[-1]])
    if app := workflow[0].before.app:
        # A window's title names its document, so use the last control's label.
        last = [words for words in controls if words][-1:]
        return " ".join([*(last[0][:3] if last else ["Work"]), "in", *app.split()][: NAME_WORDS[-1]])
    topic = titles[0] if titles else _stable_words(screen_label(_last_other_screen(workflow)), own)
    fields = [field_label(each.event.target) for each in working if each.event.target]
    if not any(each.before.title for each in working) and (
        named := list(dict.fromkeys(filter(None, fields)))
    ):
        return " ".join(
            ["Enter", *map(_in_lower_case, " and ".join(named[:2]).split())][: NAME_WORDS[-1] + 1]
        )
    verb = "Work in" if working else "Open"
    return " ".join([*verb.split(), *(topic or ["the", "page"])][: NAME_WORDS[-1]])


def _page_label(screen: Screen) -> str:
    """Return the screen's label, unless that is the app's name, with which its title ends."""
    label, (page, *others) = screen_label(screen), TITLE_SEPARATOR.split(screen.title or "")
    return page if [label] == others[-1:] else label


def _named_by_copying(workflow: Workflow, varying: set[str]) -> list[str]:
    """Name a workflow that carries values from one app to another after the two."""
    places = {
        kind: [_app_place(each) for each in workflow if each.event.type == kind] for kind in ("copy", "paste")
    }
    if min(map(len, places.values())) < VALUES_COPIED:
        return []
    source, goal = (_stable_words(mode(each), varying)[:2] for each in places.values())
    return ["Copy", *source, "to", *goal] if source and goal and source != goal else []


def _app_place(action: Action) -> str:
    """Return the document in a desktop app's window, or a web page's host."""
    host = urlsplit(action.event.url or "").hostname
    return host.removeprefix("www.") if host else TITLE_SEPARATOR.split(action.event.title or "")[0]


def _likely_writes(workflow: Workflow) -> list[int]:
    """Return the places of the actions that wrote or, in a log that shows no effects, that seem to have."""
    if any(each.event.effects is not None for each in workflow):
        writes = [at for at, each in enumerate(workflow) if each.writes]
        return writes or [at for at, each in enumerate(workflow) if each.is_confirmed and each.event.effects]
    if any(each.before.elements or each.before.app for each in workflow):
        return []
    return [
        at
        for at, (last, each) in enumerate(pairwise([None, *workflow]))
        if each
        and _is_a_command(each)
        and (
            _starts_with_a_verb(_command_label(each)) or (last and last.does_work and _is_a_forms_field(last))
        )
    ]


def _starts_with_a_verb(label: str) -> bool:
    return not ACTIONS.isdisjoint(wording_of(label).terms[:1])


def _named_by_effects(workflow: Workflow, varying: set[str], noun: str) -> list[str]:
    """Name a workflow after the command that led to its last write, or after the field that it saved."""
    if not (writes := _likely_writes(workflow)):
        return []
    done, thing = workflow[: writes[-1] + 1], noun.lower().split()
    fields = [each for each in done if each.event.type in ENTRIES and _is_a_forms_field(each)]
    # A field on an earlier page has only served to find the record.
    fields = [each for each in fields if each.before.document == done[-1].before.document] or fields
    typed = [each for each in fields if each.event.type != "select"]
    # A list of commands, as for several ticked rows, names the task by its choice.
    chosen = [each.event.value or "" for each in fields if not typed and not is_free_choice(each.event)]
    commands = [each for each in done if _is_a_command(each)]
    pressed = [_command_label(each) for each in commands]
    menus = [own.label for each in done if (own := each.event.element) and own.landmark in MENUS]
    last = _stable_words("".join(pressed[-1:]), varying)
    adding = [each for each in commands if wording_of(_command_label(each)).meant == {"=add"}]
    if fields and adding and not thing and not any(each.event.type == "upload" for each in fields):
        place = singular(" ".join(_stable_words("".join(menus[-1:]), varying)))
        parts = segments(adding[0].before.url)
        place = place or noun_before(parts, len(parts)).removesuffix(RECORD)
        if made := reported_noun(done[-1]) or listed_noun(adding[0].before) or place:
            return ["Add" if "add" in _command_label(adding[0]).lower() else "Create", *made.lower().split()]
    if len(pressed) > 1 and not fields and _CONTINUES_A_COMMAND.match(pressed[-1]):
        return [*_stable_words(pressed[-2], varying), *thing, *map(str.lower, last)]
    # One word on a form's button, such as “Go”, says less than the command that opened the form.
    final = [] if fields and len(last) == 1 else pressed[-1:]
    openers = [label for label in _commands_that_name_a_task(done[:-1]) if label in pressed[-3:]]
    for label in [*final, *chosen[-1:] * bool(noun), *reversed(openers)]:
        words = _stable_words(label, varying)
        if words and not _is_generic(words, noun):
            done_to = thing or reported_noun(done[-1]).lower().split()
            # The title of the form that one word opens may say what it is done to, in any language.
            title = _stable_words(_page_label(fields[0].before), varying) if fields else []
            if not done_to and len(words) == 1 < len(title) and mentions(" ".join(title), words[0]):
                return title
            return [words[0], *map(str.lower, words[1:]), *done_to * (len(words) == 1)]
    # Fields under one label, such as a date and its time, are one thing to change.
    labels = [field_label(each.event.target or Target()).partition(" (")[0] for each in fields]
    is_an_upload = len(fields) == 1 and fields[0].event.type == "upload"
    if is_an_upload and not (fields[0].event.target or Target()).label:
        return ["Upload", "a", "file", *(["to", *thing] if thing else [])]
    if len(set(labels)) == 1 and labels[0]:
        if _IS_A_REQUEST.match(labels[0]):
            return labels[0].split()
        if fields[0].event.type == "check" and (fields[0].event.element or Element()).role != "radio":
            state = "off" if fields[0].event.value == "false" else "on"
            return ["Turn", state, *quoted(field_label(fields[0].event.target or Target())).split()]
        was_empty = (
            fields[0] in typed and fields[0].event.element and fields[0].event.element.now.filled is False
        )
        return [
            "Set" if was_empty else "Change",
            *(each for each in thing if each not in labels[0].lower()),
            *map(_in_lower_case, labels[0].split()),
        ]
    opened = _stable_words("".join(menus[-1:]), varying)
    return ["Update", *thing] if thing else opened or ([] if fields and _is_generic(last, noun) else last)


def _is_generic(words: Sequence[str], noun: str) -> bool:
    """Whether the words say no more than “Save” or “Update ticket” does."""
    meant = wording_of(" ".join(words)).meant - wording_of(noun).meant
    return meant <= _GENERIC - ({"=add"} if noun and words[1:] else set())


def _commands_that_name_a_task(actions: Workflow) -> Iterator[str]:
    """Yield the labels of buttons, menu items, and links that begin with a verb. “Basics” is a place."""
    for previous, action in pairwise([None, *actions]):
        if not (action and _is_a_command(action) and (own := action.event.element)):
            continue
        label = _command_label(action)
        is_a_place = own.role == "link" and not own.row and not _STARTS_AN_ACTION.search(own.attr("href"))
        is_in_a_menu = previous and previous.event.type not in ENTRIES and not previous.changes_screen
        starts_with_a_verb = _starts_with_a_verb(label)
        is_a_name = own.is_link and own.row and not starts_with_a_verb and action.changes_screen
        if (is_in_a_menu or starts_with_a_verb or not is_a_place) and (
            _is_in_each_row(action) or not is_a_name
        ):
            yield label


def _command_label(action: Action) -> str:
    element = action.event.element or Element()
    # A tick is the picture of “Save”.
    return element.text or element.label or re.sub(r"^check$", "Save", icon_words(element))


def _is_in_each_row(action: Action) -> bool:
    """Whether other rows have a control with the same label, which a record's name would not."""
    own = action.event.element
    others = (each for each in action.before.elements if own and own.row and each.row not in (None, own.row))
    return any(own and own.label and each.label == own.label for each in others)


def _in_lower_case(word: str) -> str:
    return word if word.isupper() else word.lower()


def _is_a_forms_field(action: Action) -> bool:
    element = action.event.element
    return (
        element is not None and not is_search(element) and not (element.row and action.event.type == "check")
    )


def _is_a_command(action: Action) -> bool:
    element = action.event.element
    if action.event.type != "click" or element is None or is_search(element):
        return False
    # An app may have the page's own commands in its header, as icons.
    if element.landmark in MENUS and not (element.landmark == "banner" and not element.label):
        return not action.changes_screen and any(each.writes for each in action.event.effects or ())
    # A log from another tool may have no roles.
    is_a_link = element.role == "link" or not (
        element.role or element.tag == "input" or action.before.elements
    )
    return element.role in ("button", "menuitem") or (is_a_link and len(element.label.split()) < 4)


def describe_workflow(workflow: Workflow, varying: Sequence[str] = ()) -> str:
    targets = [each.event.target for each in workflow if each.event.type in ENTRIES]
    labels = (each.label or (not each.place and field_label(each)) for each in targets if each)
    fields = list(dict.fromkeys(quoted(each) for each in labels if each))
    first, last = (
        "" if _is_record_page(each) else " ".join(_stable_words(screen_label(each), set(varying)))
        for each in (workflow[0].before, workflow[-1].after or workflow[-1].before)
    )
    if first and last and first != last:
        route = say("Goes from “{first}” to “{last}”.", first=quotable(first), last=quotable(last))
    elif first:
        route = say("Starts on “{page}”.", page=quotable(first))
    elif last:
        route = say("Ends on “{page}”.", page=quotable(last))
    else:
        route = say_count("Has {count} step.", "Has {count} steps.", len(workflow))
    if (more := len(fields) - FIELDS_NAMED) > 1:
        fields[FIELDS_NAMED:] = [say_count("{count} more field", "{count} more fields", more)]
    return sentences(route, say("It sets {fields}.", fields=all_of(fields))) if fields else route


def _is_record_page(screen: Screen) -> bool:
    """Whether the screen's label may be a record's name."""
    verb = screen_label(screen).split()[0].casefold()
    return bool(screen.elements) and any(map(is_id, segments(screen.url))) and verb not in TASK_VERBS


def _last_other_screen(workflow: Workflow) -> Screen:
    """Return the last screen that differs from the first one."""
    screens = [screen for each in workflow for screen in (each.before, each.after) if screen]
    away = (each for each in reversed(screens) if workflow[0].index.key_for(each) != workflow[0].screen_key)
    return next(away, screens[-1])


def _stable_words(text: str, values: set[str]) -> list[str]:
    for value in sorted(values, key=len, reverse=True):
        text = remove_phrase(text, value)
    stable = (word for word in text.split() if re.search(r"\w", word) and not is_volatile(word))
    words = [word.strip(".,:;!?“”") for word in stable]
    # Drop repeated words, since a subtitle may repeat the title's last word.
    return [next(same) for _, same in groupby(words, str.casefold)]


def _sentence_case(words: list[str]) -> str:
    text = " ".join(words)
    return text.capitalize() if text.isupper() else text[0].upper() + text[1:]
