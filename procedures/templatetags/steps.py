import json
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from uuid import UUID

from django import template
from django.utils import translation
from django.utils.safestring import SafeString, mark_safe
from django.utils.translation import gettext as _

from composer.text.documents import Inline, Reference, Text, TextDocument
from composer.text.elements import for_readers, to_html
from composer.text.plain import to_plain
from core.conditions.types import describe_condition
from core.effects.classifier import ACCESS_LABELS, Classification, classify
from core.messages import Message
from core.screen.bindings import PLACEHOLDER
from infra.languages import words
from procedures.models import Comment, Step
from procedures.notes import with_notes

register = template.Library()


@register.filter
def as_html(document: TextDocument) -> SafeString:
    return mark_safe(to_html(for_readers(document)))


register.filter("as_plain", to_plain)


@register.filter
def generated_in(text: str, language: str) -> str:
    """Return what Stepmark itself says in that language, or "" for a text that a person wrote."""
    with translation.override(language):
        return words(text) if isinstance(text, Message) else ""


@register.filter
def instruction_html(step: Step) -> SafeString:
    """Render a step's instruction, with each placeholder as its input's label."""
    labels = {placeholder: slot.label for placeholder, slot in step.bound.placeholders.items()}

    def with_labels(children: list[Inline]) -> Iterator[Inline]:
        for node in children:
            if not isinstance(node, Text):
                yield node
                continue
            for part in re.split(f"({PLACEHOLDER.pattern})", node.text):
                label = Reference.model_construct(
                    type="reference", path=labels.get(part, ""), marks=node.marks
                )
                yield label if part in labels else node.replace(text=part)

    return as_html(step.document.map_inlines(with_labels))


@register.filter
def condition_rows(step: Step) -> list[dict[str, str]]:
    lists = [
        ("preconditions", _("Starts when"), step.before),
        ("success_conditions", _("Done when"), step.after),
    ]
    return [
        {
            "list": name,
            "when": when,
            "words": words(describe_condition(each, step.parsed_target)),
            "json": json.dumps(each.as_json()),
        }
        for name, when, conditions in lists
        for each in conditions
    ]


@register.filter
def access_label(classification: Classification) -> str:
    return words(ACCESS_LABELS[classification.access])


@register.filter
def by_evidence(step: Step) -> Classification:
    """Classify the step as if no editor had overruled the evidence."""
    return classify(replace(step.facts, editor_override=None))


@register.filter
def of_step(threads: Mapping[UUID, object] | None, step: Step) -> object:
    return threads.get(step.key) if threads else None


@register.filter
def unresolved(thread: Iterable[Comment] | None) -> int:
    return sum(not each.resolved_at for each in thread or ())


@register.filter
def lines(texts: Iterable[str]) -> str:
    return "\n".join(texts)


@register.filter
def as_json(value: object) -> str:
    return json.dumps(value)


register.filter(with_notes)
