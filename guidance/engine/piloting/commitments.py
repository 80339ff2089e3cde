"""Whether an action submits, sends, pays or deletes. When in doubt, it does."""

from core.screen.elements import FIELD_ROLES, Element
from core.screen.events import ENTRIES, GESTURES, MOVES, EventType
from core.screen.resolver import says_it_writes
from core.screen.resolver.traits import Traits
from core.screen.resolver.vocabulary import CHANGING
from core.screen.targets import Target
from core.screen.text import fold
from recorder.mining.moves import searches

HARMLESS_KEYS = ("Escape", "Tab", "Shift+Tab", "ArrowUp", "ArrowDown", "ArrowLeft", "ArrowRight")
# What a button may say, and nothing else, to be used without asking.
ONLY_LOOKS = frozenset({"=next", "=back", "=more", "=menu", "=refresh", "=home", "=help", "=settings"})
IN_A_DIALOG = frozenset({"=close", "=cancel"})
# These are as harmless with an object: "Show address".
LOOKS_AT = frozenset({"=show", "=search", "=filter", "=expand", "=collapse", "=more"})
CHOOSING_ROLES = frozenset({"tab", "option", "treeitem", "checkbox", "radio"})


def commits(
    action: EventType, control: Element | None, value: str = "", *, is_known_to: bool = False
) -> bool:
    """`is_known_to` says that it sent a form, or was confirmed, when it was recorded."""
    if action in (*MOVES, *GESTURES):
        return False
    if action in ENTRIES:
        return is_known_to
    if action == "key":
        return value not in HARMLESS_KEYS and not (value == "Enter" and searches(control))
    if action in ("drag", "submit") or control is None or says_it_writes(Target(dom=control)):
        return True
    return (is_known_to or control.attr("type").lower() == "submit") and not searches(control)


def may_write(control: Element, *, has_entries: bool) -> bool:
    """Whether a click on it is not known to be harmless. `has_entries` says that a form is filled in."""
    traits = Traits(control, None)
    said = traits.label.meant if traits.label else traits.icon
    if control.role in FIELD_ROLES or searches(control):
        return False
    if control.is_link or control.role in CHOOSING_ROLES or traits.opens_something:
        return control.role == "option" and not said.isdisjoint(CHANGING)
    if control.role == "switch" or not said:
        return True
    verbs = frozenset(traits.label.terms[:1]) if traits.label else said
    # "Change plan" may open a form, or send it.
    opens_a_form = "=edit" in verbs and not (
        has_entries or fold(control.label).startswith(("change", "modify"))
    )
    harmless = ONLY_LOOKS | IN_A_DIALOG if control.dialog is not None else ONLY_LOOKS
    return not (said <= harmless or verbs & LOOKS_AT or opens_a_form)
