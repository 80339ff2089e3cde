"""What is done in a scene: recording its cases in the old app, and answering them in the new."""

import json
import re
from dataclasses import dataclass

from playwright.sync_api import expect

from core.screen.targets import Target
from tests.bench.upgrades.scenes import SAME, visible
from tests.support.scanning import Scanner, new_page

IDENTIFIER = re.compile(r"id|name|data-(testid|test|test-id|cy|qa)")
SNAPSHOT_HEAD = re.compile(r"""- '?(\w+)(?: ("(?:[^"\\]|\\.)*"))?""")


@dataclass(frozen=True)
class Recorded:
    target: Target
    hidden: Target
    role_and_name: tuple[str, str] | None
    """The role and name by which Playwright finds the control."""


def visit_scenes(browser, app, version, folder, port, visit):
    """Start one version of an app, and return the result of `visit` for each scene by its name."""
    home, results = folder / f"{app.name}-{version}".replace(" ", "-"), {}
    home.mkdir()
    with app.start(home, version, port) as url:
        with new_page(browser) as page:
            app.sign_in(page, url)
            session = page.context.storage_state()
        for scene in app.scenes:
            with new_page(browser, base_url=url, storage_state=session if scene.signed_in else None) as page:
                try:
                    open_scene(page, scene, version)
                    results[scene.name] = visit(page, scene)
                except Exception as error:
                    error.add_note(f"In {app.name} {version}, scene “{scene.name}”")
                    raise
    return results


def open_scene(page, scene, version):
    page.goto(scene.path or "./")
    for step in scene.steps.get(version, []):
        step(page)


def find_only(page, selector):
    control = visible(page, selector)
    expect(control, f"{selector} must match one visible element").to_have_count(1)
    return control


def record(page, scene):
    controls = [find_only(page, selector) for _, selector, *_ in scene.cases]
    page.wait_for_load_state()
    scanner = Scanner(page)
    return scanner.screen_at_rest(), [record_one(scanner, control) for control in controls]


def record_one(scanner, control):
    target = scanner.target(control)
    return Recorded(target, without_identifiers(scanner, target), role_and_name(scanner, control, target))


def without_identifiers(scanner, target):
    dom, container = target.dom, target.container
    attrs = {name: value for name, value in (dom.attrs or {}).items() if not IDENTIFIER.fullmatch(name)}
    if container:
        container = container.replace(
            selector=as_css(scanner.xpath(scanner.page.locator(container.selector)))
        )
    dom = dom.replace(attrs=attrs or None, selector=as_css(dom.xpath), id_xpath=None)
    return target.replace(dom=dom, container=container)


def as_css(xpath):
    return " > ".join(f"{tag}:nth-of-type({place})" for tag, place in re.findall(r"/([^/]+)\[(\d+)]", xpath))


def role_and_name(scanner, control, target):
    """Return the recorded role and name if Playwright finds the control by them, or else its own."""
    page, handle = scanner.page, scanner.subject(control)
    pairs = [(target.dom.role, target.dom.name or "")] if target.dom.role else []
    if head := SNAPSHOT_HEAD.match(page.locator(as_css(target.dom.xpath)).aria_snapshot()):
        pairs.append((head[1], json.loads(head[2] or '""')))
    for pair in pairs:
        if by_role(page, *pair).evaluate_all("(all, handle) => all.includes(handle)", handle):
            return pair
    return None


def by_role(page, role, name):
    return page.get_by_role(role, name=name, exact=True)


def answer(page, scene, recording, column):
    old, recorded = recording
    rights = [[find_only(page, each) for each in answers_to(case, column)] for case in scene.cases]
    page.wait_for_load_state()
    scanner = Scanner(page)
    new = scanner.screen_at_rest([each.target for each in recorded])
    cases = [
        {"what": what} | answer_one(scanner, each, right)
        for (what, *_), each, right in zip(scene.cases, recorded, rights, strict=True)
    ]
    return {"old": old.as_json(), "new": new.as_json(), "cases": cases}


def answers_to(case, column):
    _, old, *answers = case
    selectors = answers[column] if isinstance(answers[column], list) else [answers[column]]
    return [old if selector == SAME else selector for selector in selectors]


def answer_one(scanner, recorded, right):
    def judge(matches):
        shown = matches.filter(visible=True)
        if shown.count() != 1:
            return "none"
        return "right" if any(scanner.stands_for(shown, control) for control in right) else "wrong"

    page = scanner.page
    return {
        "target": recorded.target.as_json(),
        "target_hidden": recorded.hidden.as_json(),
        "right": list(dict.fromkeys(index for control in right for index in scanner.indices(control))),
        "gone": not right,
        "css": judge(page.locator(recorded.target.dom.selector)),
        "css_hidden": judge(page.locator(recorded.hidden.dom.selector)),
        "role": judge(by_role(page, *recorded.role_and_name)) if recorded.role_and_name else "none",
    }
