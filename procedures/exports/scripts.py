"""What both kinds of script need to know."""

from collections.abc import Sequence

from core.screen.conditions import TextShown
from core.screen.urls import openable, with_origin
from procedures.models import Step


def address_of(step: Step) -> str:
    origins = step.site.exact_origins if step.site else []
    return openable(with_origin(step.url, origins[0]) if origins else step.url)


def start_of(steps: Sequence[Step]) -> Step | None:
    """The step whose page has to be opened first, unless the first step does that itself."""
    first = next((each for each in steps if each.kind == Step.Kind.ACTION and not each.app), None)
    return first if first and first.url and first.action != "navigate" else None


def opens_a_tab(step: Step) -> bool:
    element = step.bundle.element if step.bundle else None
    return step.action == "click" and element is not None and element.attr("target") == "_blank"


def is_secret(step: Step) -> bool:
    return step.bound.enters is not None and step.bound.enters.kind == "secret"


def value_of(step: Step) -> str:
    return (
        ""
        if is_secret(step)
        else step.value or (step.bound.enters and step.bound.enters.default) or step.example
    )


def confirmations_of(step: Step) -> list[str]:
    """The longest fixed part of each message that has to appear."""
    patterns = (each.pattern for each in step.after if isinstance(each, TextShown))
    parts = (max(pattern.split("*"), key=len).strip(' "“”') for pattern in patterns)
    return list(filter(None, parts))


def is_for_a_person(step: Step) -> bool:
    """A script answers no question, so it takes no branch. Nor does it leave the browser."""
    is_in_a_branch = any(each.depends_on for each in (*step.includers, step))
    return step.kind != Step.Kind.ACTION or is_in_a_branch or step.app is not None
