"""The kinds of precondition and success condition. They are data, and editors may change them."""

from collections.abc import Iterable
from typing import Annotated, Literal

from pydantic import ConfigDict, Field, TypeAdapter, ValidationError

from core import limits
from core.conditions.page_types import PAGE_SENTENCES
from core.documents import Document
from core.errors import Invalid
from core.messages import say
from core.resolver.results import subject_name
from core.screen.elements import PageType
from core.screen.targets import Target

Pattern = Annotated[str, Field(min_length=1, max_length=limits.TEXT_CHARS)]
StateName = Literal["checked", "disabled", "expanded", "pressed", "selected"]


class _Condition(Document):
    # People write these, and a misspelt field must not quietly weaken a condition.
    model_config = ConfigDict(extra="forbid")


class AboutElement(_Condition):
    target: Target | None = None
    """The step's own target, if absent."""


class ElementPresent(AboutElement):
    kind: Literal["element_present"] = "element_present"


class ElementAbsent(AboutElement):
    kind: Literal["element_absent"] = "element_absent"


class ElementIs(AboutElement):
    kind: Literal["element_state"] = "element_state"
    state: StateName
    expected: bool = True


class ElementValue(AboutElement):
    kind: Literal["element_value"] = "element_value"
    equals: Annotated[str, Field(max_length=limits.VALUE_CHARS)] | None = None
    """The value that the field must hold. If absent, any value will do."""


class PageIs(_Condition):
    kind: Literal["page_type"] = "page_type"
    page_type: PageType


class UrlMatches(_Condition):
    kind: Literal["url_pattern"] = "url_pattern"
    pattern: Annotated[Pattern, Field(pattern="^/")]


class InApp(_Condition):
    """The window belongs to this desktop app. As a precondition, it makes its step a desktop step."""

    kind: Literal["app"] = "app"
    name: Pattern


class PageChanged(_Condition):
    kind: Literal["page_changed"] = "page_changed"


class TextShown(_Condition):
    kind: Literal["text_shown"] = "text_shown"
    pattern: Pattern


Condition = Annotated[
    ElementPresent
    | ElementAbsent
    | ElementIs
    | ElementValue
    | PageIs
    | UrlMatches
    | InApp
    | PageChanged
    | TextShown,
    Field(discriminator="kind"),
]
Conditions = Annotated[list[Condition], Field(max_length=limits.STEP_CONDITIONS)]
_CONDITIONS = TypeAdapter[list[Condition]](Conditions)


def read_conditions(data: object, *, field: str = "conditions") -> list[Condition]:
    try:
        return _CONDITIONS.validate_python(data)
    except ValidationError as error:
        raise Invalid.from_pydantic(error, within=field) from None


def required_app(preconditions: Iterable[Condition]) -> str | None:
    return next((each.name for each in preconditions if isinstance(each, InApp)), None)


def describe_condition(condition: Condition, target: Target | None = None) -> str:
    """Return the condition as a sentence. `target` is the step's own target."""
    name = subject_name(getattr(condition, "target", None) or target)
    match condition:
        case ElementPresent():
            return say("{name} is on the page", name=name)
        case ElementAbsent():
            return say("{name} is not on the page", name=name)
        case ElementIs(state=state, expected=expected):
            return describe_state(name, state, expected)
        case ElementValue(equals=value):
            return describe_value(name, value or None, is_filled=value is None)
        case PageIs(page_type=page_type):
            return PAGE_SENTENCES[page_type]
        case UrlMatches(pattern=pattern):
            return say("The address is {address}", address=pattern)
        case InApp(name=app):
            return say("The window belongs to {app}", app=app)
        case PageChanged():
            return say("The page has changed")
        case TextShown(pattern=pattern):
            return page_says(pattern.replace("*", "…"))


def describe_state(name: str, state: StateName, is_on: bool) -> str:
    match state:
        case "checked":
            return say("{name} is ticked", name=name) if is_on else say("{name} is not ticked", name=name)
        case "disabled":
            return say("{name} is disabled", name=name) if is_on else say("{name} is enabled", name=name)
        case "expanded":
            return say("{name} is open", name=name) if is_on else say("{name} is closed", name=name)
        case "pressed":
            return say("{name} is on", name=name) if is_on else say("{name} is off", name=name)
        case "selected":
            return say("{name} is selected", name=name) if is_on else say("{name} is not selected", name=name)


def describe_value(name: str, value: str | None, *, is_filled: bool = True) -> str:
    if value is not None:
        return say("{name} is set to “{value}”", name=name, value=value)
    return say("{name} is filled in", name=name) if is_filled else say("{name} is empty", name=name)


def page_says(text: str) -> str:
    return say("The page says: {text}", text=text)
