import json
from collections.abc import Iterable, Iterator, Mapping
from uuid import UUID

from django import template

from core.screen.conditions import in_words
from procedures.models import Comment, Step
from procedures.notes import with_notes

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
def of_step(threads: Mapping[UUID, object] | None, step: Step) -> object:
    return threads.get(step.key) if threads else None


@register.filter
def unresolved(thread: Iterable[Comment] | None) -> int:
    return sum(not each.resolved_at for each in thread or ())


@register.filter
def as_json(value: object) -> str:
    return json.dumps(value)


register.filter(with_notes)
