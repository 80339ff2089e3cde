import re
import shlex

import pytest
from playwright.sync_api import expect

from tests.support.person import FLAGS, Person, chromium
from tests.support.practice import add_customer
from tests.support.processes import answers, free_port, wait_for
from tests.support.server import Stepmark

pytestmark = pytest.mark.long


def test_the_demo_opens_a_browser_in_which_a_newcomer_is_guided(playwright, tmp_path):
    port, wrapper = free_port(), tmp_path / "chromium"
    flags = [chromium(), *FLAGS, "--headless", "--no-sandbox", f"--remote-debugging-port={port}"]
    wrapper.write_text(f'#!/bin/sh\nexec {shlex.join(flags)} "$@"\n')
    wrapper.chmod(0o755)
    demo = Stepmark(tmp_path, CHROMIUM=str(wrapper))

    # The second start finds its procedure, and a practice app on another port.
    with demo.start("demo", "--no-browser"):
        assert "Load unpacked" in demo.process.output
    with demo.start("demo"):
        wait_for(lambda: answers(f"http://127.0.0.1:{port}/json/version"))
        newcomer = Person(playwright.chromium.connect_over_cdp(f"http://127.0.0.1:{port}").contexts[0])
        newcomer.page.get_by_role("link", name="Add customer").click()
        expect(newcomer.page.locator(".step image")).to_have_count(6)
        with newcomer.context.expect_page() as opened:
            newcomer.page.get_by_role("button", name="Guide me").click()
        add_customer(newcomer, opened.value, "Riverside Dental", newcomer.is_shown)
        newcomer.sees(opened.value, progress="Done")
        assert opened.value.url.startswith(re.findall(r"practice app at (\S+)", demo.process.output)[-1])
