"""Detection of a click that only closes a banner, which may not be there on another day."""

from core.screen.elements import DIALOG_ROLES
from recorder.mining.actions import Action


def closes_a_banner(previous: Action | None, action: Action, following: Action | None) -> bool:
    """Whether the click only clears away something that came with the page and stood in the task's way."""
    own, after, wanted = action.event.element, action.after, following and following.event.element
    came_with_the_page = previous is None or previous.before.url != action.before.url
    if not (own and after and wanted and came_with_the_page and action.event.type == "click"):
        return False
    is_gone = after.url == action.before.url and after.element_with(own.ref) is None
    has_written = action.event.effects is None or any(each.writes for each in action.event.effects)
    waiting = action.before.element_with(wanted.ref)
    is_modal = own.dialog is not None and not after.with_role(*DIALOG_ROLES)
    was_in_the_way = is_modal or bool(waiting and waiting.occluded)
    return is_gone and was_in_the_way and not (has_written or own.row or action.is_confirmed)
