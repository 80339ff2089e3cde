"""Each way in which a page can send something."""

import time
from contextlib import nullcontext, suppress

import pytest
from django.conf import settings
from playwright.sync_api import Error

from automation.runner.browser import headless_browser
from automation.runner.write_blocker import WriteBlocker
from tests.support.releases import Release
from tests.support.tabs import new_tab

# There is nothing to wait for where nothing is sent. The run with no blocker shows that this is enough.
MOMENT_MS = 500
POST = "fetch(location.origin + '/write', {method: 'POST', body: '{}'})"
WORKER = f"URL.createObjectURL(new Blob([`{POST}.finally(() => %s)`]))"
WAYS = {
    "fetch": POST,
    "delete": "fetch('/write', {method: 'DELETE'})",
    "xhr": "const xhr = new XMLHttpRequest(); xhr.open('POST', '/write', false); xhr.send('{}')",
    "mutation": """fetch('/write', {method: 'POST', body: '{"query": "query A {a} mutation B {b}"}'})""",
    "form": "document.querySelector('form').submit()",
    "form in a new tab": "Object.assign(document.querySelector('form'), {target: '_blank'}).submit()",
    "frame": f"document.body.appendChild(document.createElement('iframe')).contentWindow.{POST}",
    "worker": f"new Worker({WORKER % 0})",
    "shared worker": f"new SharedWorker({WORKER % 0})",
    "beacon": "navigator.sendBeacon('/write', '{}')",
    "later": "fetchLater('/write', {method: 'POST', body: '{}'})",
    "on leaving": f"onpagehide = () => {POST}",
    "kept alive": "onpagehide = () => fetch('/write', {method: 'POST', body: '{}', keepalive: true})",
}


def sent(context, shop):
    found = set()
    for way, script in WAYS.items():
        shop.reset()
        with new_tab(context) as page:
            page.goto(f"{shop.url}/customers")
            page.evaluate(f"async () => {{ try {{ {script} }} catch {{}} }}")
            for path in ("/customers?a", "/customers?b"):
                page.wait_for_timeout(MOMENT_MS)
                with suppress(Error):  # The form that is on its way may get ahead of it.
                    page.goto(shop.url + path)
        found |= {way} if shop.sent else set()
    return found


@pytest.mark.parametrize("is_restrained", [False, True])
def test_nothing_is_sent_that_otherwise_would_be(is_restrained):
    with (
        Release() as shop,
        headless_browser(settings.EXTENSION_DIR) as context,
        WriteBlocker("http://stepmark.invalid").installed_on(context) if is_restrained else nullcontext(),
    ):
        found = sent(context, shop)
    if is_restrained:
        assert found == set()
    else:
        # Leaving may or may not cut off an ordinary request.
        assert found | {"on leaving"} == set(WAYS)


def test_nothing_is_sent_as_the_browser_ends():
    with Release() as shop:
        with (
            headless_browser(settings.EXTENSION_DIR) as context,
            (blocker := WriteBlocker("http://stepmark.invalid")).installed_on(context),
        ):
            context.pages[0].goto(f"{shop.url}/customers")
            context.pages[0].evaluate(f"void setInterval(onpagehide = () => {POST}, 2)")
            context.pages[0].wait_for_timeout(MOMENT_MS)
            time.sleep(MOMENT_MS / 1000)  # Nothing judges them now, so requests pile up.
        assert (bool(blocker.kept_back), bool(shop.sent)) == (True, False)
