import json
from collections.abc import Iterable, Iterator
from uuid import UUID

from django import template
from django.utils.html import format_html

from core.screen.conditions import in_words
from core.screen.text import shorten
from procedures.models import Step

register = template.Library()


@register.filter
def checks(step: Step) -> list[dict[str, str]]:
    lists = [("preconditions", "Starts when", step.before), ("success_conditions", "Done when", step.after)]
    return [
        {"list": name, "when": when, "words": in_words(each, step.bundle), "json": json.dumps(each.as_json())}
        for name, when, conditions in lists
        for each in conditions
    ]


@register.filter
def with_questions(steps: Iterable[Step]) -> Iterator[tuple[Step, list[Step]]]:
    """Each with those that it could depend on."""
    questions: list[Step] = []
    for step in steps:
        yield step, questions
        questions = [*questions, step] if step.options else questions


@register.filter
def with_notes(steps: Iterable[Step]) -> list[tuple[Step, list[str]]]:
    """Each with what a reader should know of its values, and of when it is done."""
    noted, origins, numbers = [], dict[str, int](), dict[UUID, int]()
    for number, step in enumerate(steps, 1):
        notes, binding = [], step.bound
        numbers[step.key] = number
        if step.depends_on:
            asked = numbers[step.depends_on]
            notes.append(format_html("Only if the answer in step {} is “{}”.", asked, step.on_answer))
        if step.options:
            notes.append(format_html("Answers: {}", " · ".join(step.options)))
        for capture in binding.captures:
            if capture.slot.kind != "excerpt":
                notes.append(format_html("Note the <var>{}</var> here.", capture.slot.label))
        for capture in binding.reads:
            origins.setdefault(capture.slot.key, number)
        slot = binding.uses[-1] if binding.uses else None
        if slot and (origin := origins.get(slot.key, number)) < number:
            notes.append(format_html("Use the <var>{}</var> from step {}.", slot.label, origin))
        elif step.example:
            notes.append(format_html("For example: {}", shorten(step.example, 200)))
        for slot in binding.uses:
            origins.setdefault(slot.key, number)
        noted.append((step, list[str](notes)))
    return noted
