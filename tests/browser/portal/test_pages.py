"""Every page that has a route, checked by axe-core. With SHOTS set, each is kept to be looked at."""

import json
import re

import pytest

from tests.support.person import launch, snap, use_session
from tests.support.processes import ROOT
from tests.support.server import deployed

AXE = (ROOT / "node_modules/axe-core/axe.min.js").read_text()
# So that on a slow machine no test takes as long as one that hangs.
PARTS = 4
# The width decides the layout and the scheme the colours, so two looks meet all of both.
LOOKS = [(375, "dark"), (1280, "light")]


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with deployed(tmp_path_factory.mktemp("pages"), "embedded") as server:
        yield server, server.seeded("pages")


@pytest.fixture
def page(playwright, tmp_path):
    with launch(playwright, tmp_path) as context:
        context.add_init_script(AXE)
        yield context.pages[0]


def faults_at(page, name, width, scheme):
    page.set_viewport_size({"width": width, "height": 800})
    page.emulate_media(color_scheme=scheme)
    page.evaluate("document.getAnimations().forEach((each) => each.cancel())")
    snap(page, f"{scheme}-{width}-{re.sub(r'[^a-z]', '-', name)}", full_page=name != "api-docs")
    # Unlike `evaluate`, this has a timeout.
    violations = page.wait_for_function(
        "axe.run({preload: false, resultTypes: ['violations']}).then((all) => all.violations)", timeout=90_000
    ).json_value()
    # We did not write the admin's pages or Swagger's, and mend only what is serious in them.
    is_ours = not name.startswith(("admin:", "api-docs"))
    found = [each for each in violations if is_ours or each["impact"] in ("serious", "critical")]
    yield from ((width, each["id"], each["nodes"][0]["html"][:200]) for each in found)
    if page.evaluate("document.documentElement.scrollWidth") > width:
        yield width, "It is too wide."


@pytest.mark.parametrize("part", range(PARTS))
def test_every_page_is_accessible_and_fits(site, page, part):
    server, seeded = site
    faults, errors = {}, []
    page.on("console", lambda message: message.type == "error" and errors.append(message.text))
    for path, (name, session) in list(seeded.items())[part::PARTS]:
        use_session(page, server.url, session)
        errors.clear()
        page.goto(server.url + path)
        if name == "api-docs":
            page.locator(".opblock-tag").first.click()
            page.locator(".opblock-summary").first.click()
        if found := [*(each for look in LOOKS for each in faults_at(page, name, *look)), *errors]:
            faults[path] = found
    assert not faults, json.dumps(faults, indent=1)
    assert len(seeded) > 80
