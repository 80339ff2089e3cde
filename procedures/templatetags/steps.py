import json
import re

from django import template
from django.utils.html import escape
from django.utils.safestring import SafeString, mark_safe

from core.screen.conditions import in_words
from procedures.models import Step

register = template.Library()


@register.filter
def emphasised(instruction: str) -> SafeString:
    """Quoted names in bold, which is what the eye looks for in the app."""
    return mark_safe(re.sub(r"“([^“”]+)”", r"<b>\1</b>", escape(instruction)))


@register.filter
def checks(step: Step) -> list[dict[str, str]]:
    lists = [("preconditions", "Starts when", step.before), ("success_conditions", "Done when", step.after)]
    return [
        {"list": name, "when": when, "words": in_words(each, step.bundle), "json": json.dumps(each.as_json())}
        for name, when, conditions in lists
        for each in conditions
    ]
