"""Detection of what blocks a healthy step: a sign-in page, a dialog or a disabled control."""

from core.conditions.page_types import page_type
from core.language.text import shorten
from core.messages import say
from core.screen.elements import DIALOG_ROLES, Screen
from guidance.engine.screen_observation import Blocker, ScreenObservation
from guidance.engine.state import DISABLED
from guidance.engine.step_plans import StepPlan


def find_blocker(step: StepPlan, observed: ScreenObservation, screen: Screen) -> Blocker | None:
    recorded = step.target.element if step.target else None
    own, is_found = screen.element_with(observed.ref), observed.target == "found"
    if page_type(screen) == "login" and not (observed.is_on_page and is_found):
        return Blocker(kind="login", words=say("Sign in, and the run goes on."))
    if not (observed.is_on_page and recorded):
        return None
    dialogs = screen.with_role(*DIALOG_ROLES)
    is_covered = own.occluded and own.dialog is None if own else observed.target == "missing"
    if dialogs and recorded.dialog is None and is_covered:
        name = shorten(dialogs[-1].label, 60)
        words = (
            say("“{name}” is in the way. Answer or close it first.", name=name)
            if name
            else say("A dialog is in the way. Answer or close it first.")
        )
        return Blocker(kind="dialog", words=words)
    if own and own.now.disabled:
        return Blocker(kind="disabled", words=DISABLED)
    return None
