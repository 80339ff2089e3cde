"""Every page that has a route, checked by axe-core. With SHOTS set, each is kept to be looked at."""

import json
import re

import pytest

from tests.support.person import launch, snap
from tests.support.processes import ROOT
from tests.support.server import deployed

AXE = (ROOT / "node_modules/axe-core/axe.min.js").read_text()
# The width decides the layout and the scheme the colours, so two looks meet all of both.
LOOKS = [(375, "dark"), (1280, "light")]


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with deployed(tmp_path_factory.mktemp("pages"), "embedded") as server:
        yield server, server.seeded("pages")


def faults_at(page, name, width, scheme):
    page.set_viewport_size({"width": width, "height": 800})
    page.emulate_media(color_scheme=scheme)
    page.evaluate("document.getAnimations().forEach((each) => each.cancel())")
    snap(page, f"{scheme}-{width}-{re.sub(r'[^a-z]', '-', name)}", full_page=name != "api-docs")
    violations = page.evaluate(
        "axe.run({preload: false, resultTypes: ['violations']}).then((all) => all.violations)"
    )
    # We did not write the admin's pages or Swagger's, and mend only what is serious in them.
    is_ours = not name.startswith(("admin:", "api-docs"))
    found = [each for each in violations if is_ours or each["impact"] in ("serious", "critical")]
    yield from ((width, each["id"], each["nodes"][0]["html"][:200]) for each in found)
    if page.evaluate("document.documentElement.scrollWidth") > width:
        yield width, "It is too wide."


def test_every_page_is_accessible_and_fits(site, playwright, tmp_path):
    server, seeded = site
    faults, errors = {}, []
    with launch(playwright, tmp_path) as context:
        page = context.pages[0]
        page.on("console", lambda message: message.type == "error" and errors.append(message.text))
        for path, (name, session) in seeded.items():
            page.goto("about:blank")  # The last page may still send a request, and needs its cookies for it.
            context.clear_cookies()
            context.add_cookies([{"name": "stepmark_session", "value": session, "url": server.url}])
            errors.clear()
            page.goto(server.url + path)
            if name == "api-docs":
                page.locator(".opblock-tag").first.click()
                page.locator(".opblock-summary").first.click()
            page.evaluate(AXE)
            if found := [*(each for look in LOOKS for each in faults_at(page, name, *look)), *errors]:
                faults[path] = found
    assert not faults, json.dumps(faults, indent=1)
    assert len(seeded) > 80
