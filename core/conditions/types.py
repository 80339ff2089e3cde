"""The kinds of precondition and success condition. They are data, and editors may change them."""

from collections.abc import Iterable
from typing import Annotated, Literal

from pydantic import ConfigDict, Field, TypeAdapter, ValidationError

from core import limits
from core.conditions.page_types import PAGE_NAMES
from core.documents import Document
from core.errors import Invalid
from core.resolver import target_name
from core.screen.elements import PageType
from core.screen.targets import Target

Pattern = Annotated[str, Field(min_length=1, max_length=limits.TEXT_CHARS)]
StateName = Literal["checked", "disabled", "expanded", "pressed", "selected"]

STATE_WORDS: dict[StateName, tuple[str, str]] = {
    "checked": ("not ticked", "ticked"),
    "disabled": ("enabled", "disabled"),
    "expanded": ("closed", "open"),
    "pressed": ("off", "on"),
    "selected": ("not selected", "selected"),
}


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
    name = target_name(getattr(condition, "target", None) or target)
    name = name[0].upper() + name[1:]
    match condition:
        case ElementPresent():
            return f"{name} is on the page"
        case ElementAbsent():
            return f"{name} is not on the page"
        case ElementIs(state=state, expected=expected):
            return f"{name} is {STATE_WORDS[state][expected]}"
        case ElementValue(equals=None):
            return f"{name} is filled in"
        case ElementValue(equals=value):
            return f"{name} is set to “{value}”" if value else f"{name} is empty"
        case PageIs(page_type=page_type):
            return f"The page is {PAGE_NAMES[page_type]}"
        case UrlMatches(pattern=pattern):
            return f"The address is {pattern}"
        case InApp(name=app):
            return f"The window belongs to {app}"
        case PageChanged():
            return "The page has changed"
        case TextShown(pattern=pattern):
            return f"The page says: {pattern.replace('*', '…')}"
