"""Classifying a screen as a sign-in page, a form, a list, a dialog or content."""

from core.documents import memoized
from core.messages import say
from core.screen.elements import DIALOG_ROLES, FIELD_ROLES, PageType, Screen

PAGE_SENTENCES: dict[PageType, str] = {
    "login": say("The page is a sign-in page"),
    "form": say("The page is a form"),
    "list": say("The page is a list"),
    "dialog": say("The page is a dialog"),
    "content": say("The page is a page to read"),
}


@memoized
def page_type(screen: Screen) -> PageType:
    """Return the type that the client reported, or else infer it from the screen's controls."""
    if screen.page_type:
        return screen.page_type
    if screen.with_role(*DIALOG_ROLES):
        return "dialog"
    main = [each for each in screen.elements if each.landmark not in ("navigation", "banner", "search")]
    fields = [each for each in main if each.role in FIELD_ROLES and each.role != "searchbox" and not each.row]
    if len(fields) <= 2 and sum(field.is_secret for field in fields) == 1:
        return "login"
    if len({each.row for each in main if each.row}) > len(fields):
        return "list"
    return "form" if len(fields) >= 2 else "content"
