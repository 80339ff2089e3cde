import json
from collections.abc import Iterable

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
def with_notes(steps: Iterable[Step]) -> list[tuple[Step, list[str]]]:
    """Each with what a reader should know of its values."""
    noted, origins = [], dict[str, int]()
    for number, step in enumerate(steps, 1):
        notes, binding = [], step.bound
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
