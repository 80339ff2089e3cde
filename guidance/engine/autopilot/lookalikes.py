"""
Guards against acting on a lookalike that has taken the place of a fixed target.

The resolver scores likeness. These guards require the page's text or code to identify the control.
"""

import re
from collections.abc import Callable, Mapping, Sequence

from rapidfuzz import fuzz

from core.language.text import fold, mentions, shorten, stable_text
from core.messages import say
from core.resolver.columns import in_column_of
from core.resolver.markup import find_by_markup
from core.resolver.records import UNNAMED_FRAME
from core.resolver.sameness import target_variants
from core.screen.elements import FIELD_ROLES, Element, Screen
from core.screen.targets import Target
from guidance.engine.step_plans import StepPlan

BY_POSITION = say("Several here look the same, and only its position says which one is meant.")
BY_FRAME = say("This page has several frames, and only its position says which one is meant.")
# A running number, a count or a day.
_SMALL_NUMBER = re.compile(r"\W*\d\d?\W*")
_IDENTIFIER = re.compile(r"[@#]\w+|\d{3,}")
_COUNT = re.compile(r"\s*[(\[]\d+[)\]]$")
# Shorter values are in a text by chance.
LEAST_CHARS = 3
# A similarity out of 100: one name is in the other, give or take a letter in five.
NEAR_NAME = 80


def find_doubt(step: StepPlan, own: Element, known: Mapping[str, str], screen: Screen) -> str | None:
    """Return why `own` may be a lookalike, or None if it matches any stored variant of the target."""
    if not (step.target and step.target.element):
        return None
    match = find_by_markup(step.target, screen) if step.is_translated(screen) else None
    if match and match.element == own and not match.is_by_order:
        return _in_another_month(step.target.element, own)  # The captions around it are translated too.
    twins = [each for each in twins_of(own, screen) if each.ref != own.ref]
    is_careful = step.is_careful or step.action == "check"
    doubts = [
        _in_another_row(each.control, own, is_careful)
        or _in_another_month(each.control, own)
        or _in_another_item(each, own, twins, known, is_careful)
        or (_in_another_frame(each, own, screen) or _by_position(each, own, twins) if is_careful else None)
        for each in target_variants(step.target)
    ]
    return doubts[0] if all(doubts) else None


def find_name_doubt(step: StepPlan, own: Element, screen: Screen) -> str | None:
    """Return a doubt if a listed label is only nearly the recorded one, as another record's would be."""
    if step.binding.record or not step.target or step.is_translated(screen) or own.role in FIELD_ROLES:
        return None
    variants = [each.control for each in target_variants(step.target)]
    if any(
        stable_text(each.label) == stable_text(own.label) or _has_the_same_code(each, own)
        for each in variants
    ):
        return None
    then, now = fold(step.target.label), fold(own.label)
    is_near = bool(then and now) and fuzz.partial_ratio(then, now) >= NEAR_NAME
    is_listed = len({each.label for each in in_column_of(own, screen)}) > 1 or bool(step.target.lookalikes)
    if not (is_near and is_listed):
        return None
    return say(
        "This is “{found}”, not “{recorded}”.",
        found=shorten(own.label, 60),
        recorded=shorten(step.target.label, 60),
    )


def twins_of(element: Element, screen: Screen) -> list[Element]:
    return [each for each in screen.elements if _appearance(each) == _appearance(element)]


def name_of(element: Element) -> str:
    """Return the name of the row or list item that the element is in."""
    return element.row or next(iter(_lines(element.attr("item") or element.nearby, element)), "")


def _appearance(element: Element) -> tuple[object, ...]:
    words = fold(element.label) or element.attr("icon")
    return element.role or element.tag, words, element.dialog is None


def _in_another_row(recorded: Element, own: Element, is_careful: bool) -> str | None:
    if not (recorded.row and own.row):
        return None
    if is_careful:
        is_same = _is_same_name(recorded.row, own.row)
    else:
        is_same = mentions(own.row, recorded.row) or mentions(recorded.row, own.row)
    if is_same:
        return None
    found, wanted = shorten(own.row, 60), shorten(recorded.row, 60)
    return say("This is in the row of “{found}”, not of “{wanted}”.", found=found, wanted=wanted)


def _in_another_month(recorded: Element, own: Element) -> str | None:
    """Return a doubt if a calendar's day is under another heading, which is recognised by its year."""
    headings = [each.nearby or "" for each in (recorded, own)]
    is_a_day = _SMALL_NUMBER.fullmatch(own.label) and all(re.search(r"\d{4}", each) for each in headings)
    return _wrong_item_doubt(*headings) if is_a_day and not _is_same_name(*headings) else None


def _in_another_item(
    variant: Target, own: Element, twins: Sequence[Element], known: Mapping[str, str], is_careful: bool
) -> str | None:
    recorded = variant.control
    if not is_careful and fold(recorded.label) != fold(own.label):
        return None  # The app has been reworded or translated, and the text around it too.
    peers = [each for each in twins if _shape(each) == _shape(own)]
    earlier = [each for each in variant.lookalikes or () if _appearance(each) == _appearance(recorded)]
    others = [*peers, *(each for each in earlier if _shape(each) == _shape(recorded))]
    if recorded.attr("item") and own.attr("item"):
        then, now = _lines(recorded.attr("item"), recorded), _lines(own.attr("item"), own)
    elif not (own.row or recorded.row) and (others or "\n" in (recorded.nearby or "")):
        then, now = _lines(recorded.nearby, recorded), _lines(own.attr("item") or own.nearby, own)
    else:
        return None
    if not then or (others and all(_differs_by_code(recorded, own, each) for each in others)):
        return None
    title = now[0] if now else ""
    if not others and any(len(value) >= LEAST_CHARS and mentions(title, value) for value in known.values()):
        return None
    if not _is_same_name(then[0], title):
        return _wrong_item_doubt(then[0], title)
    has_namesakes = any(_is_same_name(name_of(each), title) for each in others)
    before, after = (" ".join(lines[1:]) for lines in (then, now))
    if (before != after and has_namesakes) or _identifiers(before) - _identifiers(after):
        return _wrong_item_doubt(" ".join(then), " ".join(now))
    return None


def _in_another_frame(variant: Target, own: Element, screen: Screen) -> str | None:
    then, now = variant.control.frame_path, own.frame_path
    if not now:
        return say("It was in a frame, and this one is not.") if then else None
    if not (beside := int(own.attr("other-frames")) if own.attr("other-frames").isdecimal() else 0):
        return None
    if then and UNNAMED_FRAME not in then:
        return (
            None
            if list(map(stable_text, then)) == list(map(stable_text, now))
            else say("This is in another frame.")
        )
    # A frame that has shown nothing yet may turn out to have the same control.
    shown = {_document(each) for each in screen.elements if each.ref and each.frame_path}
    had_twins = any(_appearance(each) == _appearance(variant.control) for each in variant.lookalikes or ())
    return BY_FRAME if (_is_imported(variant) or had_twins) and len(shown) < beside + len(now) else None


def _by_position(variant: Target, own: Element, twins: Sequence[Element]) -> str | None:
    recorded = variant.control
    # A recording knows that a control had no name or heading. An imported flow just does not say.
    facts = [fact for fact in _FACTS if fact(recorded) or not _is_imported(variant)]
    others = (each for each in twins if not (each.now.disabled or _does_the_same(own, each)))
    is_distinct = all(any(fact(recorded) == fact(own) != fact(each) for fact in facts) for each in others)
    return None if is_distinct else BY_POSITION


def _is_imported(variant: Target) -> bool:
    return variant.provenance is None


def _differs_by_code(recorded: Element, own: Element, other: Element) -> bool:
    return _does_the_same(own, other) or (bool(_code(own)) and _code(recorded) == _code(own) != _code(other))


def _has_the_same_code(recorded: Element, own: Element) -> bool:
    is_the_same_link = own.is_link and recorded.attr("href") == own.attr("href")
    return is_the_same_link or (bool(_code(own)) and _code(recorded) == _code(own))


def _does_the_same(one: Element, other: Element) -> bool:
    """Whether two controls are duplicates, such as a button that is both above and below a record."""
    if _document(one) != _document(other) and other.ref:
        return False
    if one.is_link and not one.attr("href").startswith("#"):
        return one.attr("href") == other.attr("href") and not _is_listed(one, other)
    forms = [re.match(r".*/form\[\d+\]", each.xpath or "") for each in (one, other)]
    is_in_one_form = all(forms) and len({each[0] for each in forms if each}) == 1
    is_listed = _is_listed(one, other) or (_shape(one) == _shape(other) and one.attr("name"))
    is_a_submit = one.role == "button" and one.attr("form-method") and other.attr("form-method")
    return bool(is_in_one_form and is_a_submit and not is_listed and one.attr("name") == other.attr("name"))


def _is_listed(one: Element, other: Element) -> bool:
    return one.row != other.row or one.attr("item") != other.attr("item")


def _code(element: Element) -> list[str]:
    """Return the id, name and test id, except numbered ones: `items[3]` may be only a position."""
    names = map(element.attr, ("id", "name", "data-testid"))
    return [each for each in names if each and not re.search(r"\d", each)]


def _document(element: Element) -> str:
    return (element.ref or "").rpartition(".")[0]


def _shape(element: Element) -> str:
    return re.sub(r"\[\d+\]", "", element.xpath or "")


def _lines(text: str | None, control: Element) -> list[str]:
    """Split the text into lines, without the control's own label and without running numbers."""
    lines = (text or "").split("\n")
    return [each for each in lines if each and each != control.label and not _SMALL_NUMBER.fullmatch(each)]


def _identifiers(text: str) -> set[str]:
    return set(_IDENTIFIER.findall(text))


def _is_same_name(one: str, other: str) -> bool:
    """Compare names, ignoring case, counts and a colon. Accents alone tell some Japanese names apart."""
    ours, theirs = (_COUNT.sub("", each).rstrip(":： ").casefold().split() for each in (one, other))
    return ours == theirs


def _wrong_item_doubt(recorded: str, found: str) -> str:
    if not found:
        return say("Nothing says that this belongs to “{recorded}”.", recorded=shorten(recorded, 60))
    return say(
        "This belongs to “{found}”, not to “{recorded}”.",
        found=shorten(found, 60),
        recorded=shorten(recorded, 60),
    )


_FACTS: tuple[Callable[[Element], object], ...] = (
    _code,
    name_of,
    lambda each: each.nearby,
    lambda each: each.landmark,
    lambda each: each.dialog,
    lambda each: [name for name in each.frame_path or () if name != UNNAMED_FRAME],
    lambda each: bool(each.frame_path),
    lambda each: each.attr("title"),
    lambda each: each.is_link and each.attr("href"),
    lambda each: each.attr("form-action"),
)
