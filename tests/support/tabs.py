"""Closes tabs. Chromium forgets a request to close that meets a navigation, and `Page.close` then hangs."""

from contextlib import contextmanager, suppress

from playwright.sync_api import Error

from tests.support.processes import wait_for


def close_tab(page):
    def has_closed():
        with suppress(Error):
            session = page.context.new_cdp_session(page)
            target = session.send("Target.getTargetInfo")["targetInfo"]["targetId"]
            with page.expect_event("close", timeout=2000):
                session.send("Target.closeTarget", {"targetId": target})
        return page.is_closed()

    wait_for(has_closed)


@contextmanager
def new_tab(context):
    page = context.new_page()
    try:
        yield page
    finally:
        close_tab(page)
