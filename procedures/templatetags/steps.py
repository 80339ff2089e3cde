import json

from django import template

from core.screen.conditions import in_words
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
