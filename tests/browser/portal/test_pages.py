"""Every page that has a route, checked by axe-core. With SHOTS set, each is kept to be looked at."""

import json
import re

import pytest

from tests.support.person import launch, snap
from tests.support.processes import ROOT
from tests.support.server import deployed

AXE = (ROOT / "node_modules/axe-core/axe.min.js").read_text()


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with deployed(tmp_path_factory.mktemp("pages"), "embedded") as server:
        yield server, server.seeded("pages")


# The width decides the layout and the scheme the colours, so two passes meet all of both.
@pytest.mark.parametrize(("width", "scheme"), [(1280, "light"), (375, "dark")])
def test_every_page_is_accessible_and_fits(site, playwright, tmp_path, width, scheme):
    server, seeded = site
    faults, errors = {}, []
    with launch(playwright, tmp_path, color_scheme=scheme) as context:
        page = context.pages[0]
        page.on("console", lambda message: message.type == "error" and errors.append(message.text))
        page.set_viewport_size({"width": width, "height": 800})
        for path, (name, session) in seeded.items():
            page.goto("about:blank")  # The last page may still send a request, and needs its cookies for it.
            context.clear_cookies()
            context.add_cookies([{"name": "stepmark_session", "value": session, "url": server.url}])
            errors.clear()
            page.goto(server.url + path)
            if name == "api-docs":
                page.locator(".opblock-tag").first.click()
                page.locator(".opblock-summary").first.click()
            snap(page, f"{scheme}-{width}-{re.sub(r'[^a-z]', '-', name)}", full_page=name != "api-docs")
            page.evaluate(AXE)
            violations = page.evaluate("axe.run({preload: false, resultTypes: ['violations']})")["violations"]
            # We did not write the admin's pages or Swagger's, and mend only what is serious in them.
            is_ours = not name.startswith(("admin:", "api-docs"))
            found = [each for each in violations if is_ours or each["impact"] in ("serious", "critical")]
            found = [(each["id"], each["nodes"][0]["html"][:200]) for each in found] + errors
            if page.evaluate("document.documentElement.scrollWidth") > width:
                found.append("It is too wide.")
            if found:
                faults[path] = found
    assert not faults, json.dumps(faults, indent=1)
    assert len(seeded) > 80
