"""Evaluating a condition on a screen, with a confidence and a reason."""

import re

from core.conditions.page_types import PAGE_SENTENCES, page_type
from core.conditions.screen_diff import compare_screens
from core.conditions.types import (
    AboutElement,
    Condition,
    ElementAbsent,
    ElementIs,
    ElementPresent,
    ElementValue,
    InApp,
    PageChanged,
    PageIs,
    TextShown,
    UrlMatches,
    describe_condition,
    describe_state,
    describe_value,
    page_says,
)
from core.documents import Document
from core.language.formatted_values import is_same_value
from core.language.sentences import with_full_stop
from core.language.text import fold, matches_text, shorten
from core.messages import Text, say
from core.resolver import find_element
from core.resolver.results import subject_name
from core.screen.elements import MASK, Element, Screen
from core.screen.targets import Target
from core.screen.urls import segments, url_matches


class Verdict(Document):
    holds: bool
    confidence: float
    reason: Text


def validate_precondition(condition: Condition, screen: Screen, target: Target | None = None) -> Verdict:
    return validate_success_condition(condition, screen, screen, target)


def validate_success_condition(
    condition: Condition, before: Screen, after: Screen, target: Target | None = None
) -> Verdict:
    match condition:
        case UrlMatches(pattern=pattern):
            holds = url_matches(pattern, after.url)
            path = "/" + "/".join(segments(after.url))
            reason = (
                say("The address is {path}.", path=path)
                if holds
                else say("The address is {path}, not {pattern}.", path=path, pattern=pattern)
            )
            return Verdict(holds=holds, confidence=1, reason=reason)
        case InApp(name=name):
            reason = say("This is {app}.", app=after.app) if after.app else say("This is a page.")
            return Verdict(holds=after.app == name, confidence=1, reason=reason)
        case PageIs(page_type=wanted):
            actual = page_type(after)
            return Verdict(
                holds=actual == wanted, confidence=0.8, reason=with_full_stop(PAGE_SENTENCES[actual])
            )
        case TextShown(pattern=pattern):
            return _text_shown(pattern, after)
        case PageChanged():
            change = compare_screens(before, after)
            if change.errors:
                return Verdict(holds=False, confidence=0.9, reason=page_says(change.errors[0]))
            return Verdict(holds=change.changed, confidence=change.confidence, reason=change.reason)
        case _:
            return _validate_on_screen(condition, condition.target or target or Target(), after)


def _text_shown(pattern: str, screen: Screen) -> Verdict:
    longest = max(fold(pattern).split("*"), key=len)
    for element in screen.elements:
        for text in (element.text, element.name):
            if text and longest in fold(text) and matches_text(pattern, text):
                return Verdict(holds=True, confidence=1, reason=page_says(shorten(text, 200)))
    reason = say("The page does not say: {text}", text=pattern.replace("*", "…"))
    return Verdict(holds=False, confidence=0.9, reason=reason)


def _validate_on_screen(condition: AboutElement, target: Target, screen: Screen) -> Verdict:
    """Find the target and evaluate the condition on it. An ambiguous target is neither present nor absent."""
    found = find_element(target, screen)
    if found.index is None:
        gone = found.status == "missing"
        holds = gone and isinstance(condition, ElementAbsent)
        return Verdict(holds=holds, confidence=0.9 if gone else 0.5, reason=found.reason)
    return validate_on_element(condition, screen.elements[found.index], target).replace(
        confidence=found.confidence
    )


def validate_on_element(condition: AboutElement, element: Element | None, target: Target) -> Verdict:
    """Evaluate the condition on an element that is already found, or on None for one that has gone."""
    match condition:
        case _ if element is None:
            holds, words = isinstance(condition, ElementAbsent), describe_condition(ElementAbsent(), target)
        case ElementIs(state=state, expected=expected):
            actual = bool(getattr(element.now, state))
            holds, words = actual == expected, describe_state(subject_name(target), state, actual)
        case ElementValue(equals=equals):
            holds, words = compare_value(element, equals, subject_name(target))
        case _:
            holds, words = isinstance(condition, ElementPresent), describe_condition(ElementPresent(), target)
    return Verdict(holds=holds, confidence=1, reason=with_full_stop(words))


def compare_value(element: Element, equals: str | None, name: str = "") -> tuple[bool, str]:
    """Return whether the field holds `equals` (any value, if None), and a sentence about its state."""
    value = element.now.value or ""
    filled = bool(element.now.filled or value)
    if not equals or not filled or element.is_secret:
        holds = filled if equals is None else not equals and not filled
        return holds, describe_value(name, None, is_filled=filled)
    # A masked part matches any text.
    if MASK in value:
        is_alike = matches_text(value.replace(MASK, "*"), equals)
    else:
        is_alike = fold(value) == fold(equals) or is_same_value(value, equals)
    if element.attr("type") == "date" and element.now.option:
        is_alike = is_alike or _numbers_in(element.now.option) == _numbers_in(equals)
    return is_alike or element.now.option == equals, describe_value(name, shorten(value, 80))


def _numbers_in(date: str) -> list[str]:
    return [each.lstrip("0") for each in re.findall(r"\d+", date)]
