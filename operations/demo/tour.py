"""The demo with no display: records the practice task, publishes it, and runs it with another value."""

import json
import re
from collections.abc import Callable
from http.client import HTTPConnection
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

from django.conf import settings

from automation.runner import headless
from automation.runner.browser import what_is_missing
from automation.runner.driver import Driver
from core.errors import Conflict
from operations.demo.app import CUSTOMERS_PATH, Customer
from operations.demo.browser import quote_output
from procedures.models import Procedure
from procedures.services import exporting, publishing
from procedures.services.creation import create_procedure
from recorder.models import Recording
from recorder.services.corrections import separate
from recorder.services.finalizing import finalize_and_wait
from teams.models import Membership

if TYPE_CHECKING:
    from playwright.sync_api import BrowserContext, Locator, Page

RECORDED = {"company": "Maple Street Books", "plan": "Team"}
OTHER = {"company": "Riverside Dental"}
# The extension photographs a page once it has settled, and Chrome allows two captures a second.
SETTLE_MS = 1200
PRESS_MS, KEY_MS = 80, 15
# Long enough for a small machine that is busy.
TIMEOUT_SECONDS = 90


def run_tour(member: Membership, server: str, practice: str, report: Callable[[str], None]) -> None:
    """Run the headless demo, passing each stage to `report`. A stage that fails raises a refusal."""
    if missing := what_is_missing():
        raise Conflict(missing)
    report(
        f"\nRecording in headless Chromium: adding “{RECORDED['company']}” on the {RECORDED['plan']} plan."
    )
    procedure = _publish(member, _record(member, server, practice))
    report(f"Published “{procedure}”: {server}{procedure.get_absolute_url()}")
    pdf = _write_pdf(procedure)
    report(f"Running it for “{OTHER['company']}”, with its write approved:")
    setup = headless.Setup(
        server,
        approves=True,
        step_seconds=TIMEOUT_SECONDS,
        on_step=lambda view, step: report(f"  {step.number}/{view.total} {step.instruction}"),
    )
    outcome = headless.run_procedure(member, procedure, OTHER, setup)
    report(outcome.shortfall or "Every step was verified.")
    report("\nThe practice app now holds:")
    for each in _fetch_customers(practice):
        report(f"  {each.company:<22}{each.plan:<10}{'welcomed' if each.welcomed else 'not welcomed'}")
    report(f"\nThe guide’s PDF is at {pdf}")


def _record(member: Membership, server: str, practice: str) -> Recording:
    from playwright.sync_api import Error

    try:
        with headless.open_driver(Driver, member, headless.Setup(server, token_name="The demo")) as driver:
            driver.context.set_default_timeout(TIMEOUT_SECONDS * 1000)
            page = driver.context.pages[0]
            page.goto(practice)
            panel = _open_panel(driver.context)
            panel.get_by_role("button", name="Start recording").click()
            panel.get_by_role("heading", name="Recording").wait_for()
            page.bring_to_front()
            _add_customer(page)
            panel.get_by_role("button", name="Stop and finalize").click()
            link = panel.get_by_role("link", name="Open your last recording").get_attribute("href") or ""
    except Error as error:
        # Playwright puts the browser's own output into its message, each line after this mark.
        if said := list(dict.fromkeys(re.findall(r"\]\[err\] (.*)", error.message))):
            raise Conflict(f"Headless Chromium exited. {quote_output(said)}") from None
        raise Conflict(f"The task could not be recorded. {error.message.splitlines()[0]}") from None
    return Recording.objects.get(pk=link.rstrip("/").rpartition("/")[2])


def _open_panel(context: "BrowserContext") -> "Page":
    """Open the side panel's page in a window of its own, so that the app's tab stays in front."""
    with context.expect_page() as opened:
        context.service_workers[-1].evaluate("chrome.windows.create({url: 'panel.html', type: 'popup'})")
    return opened.value


def _add_customer(page: "Page") -> None:
    def hover_over(control: "Locator") -> "Locator":
        control.hover()
        page.wait_for_timeout(SETTLE_MS)
        return control

    for name in ("Customers", "Add customer"):
        hover_over(page.get_by_role("link", name=name)).click(delay=PRESS_MS)
    hover_over(page.get_by_label("Company")).click(delay=PRESS_MS)
    page.keyboard.type(RECORDED["company"], delay=KEY_MS)
    # A headless browser shows no list, and typing an option's name picks it.
    hover_over(page.get_by_label("Plan")).press_sequentially(RECORDED["plan"], delay=KEY_MS)
    hover_over(page.get_by_label("Send a welcome message")).click(delay=PRESS_MS)
    hover_over(page.get_by_role("button", name="Save customer")).click(delay=PRESS_MS)
    page.get_by_role("status").wait_for()
    page.wait_for_timeout(SETTLE_MS)


def _publish(member: Membership, recording: Recording) -> Procedure:
    """Publish a procedure from this recording alone, and archive the one of an earlier demo."""
    finalize_and_wait(member, recording)
    if len(recording.workflows) != 1:
        raise Conflict(f"The recording holds {len(recording.workflows)} tasks, where one was done.")
    workflow = recording.workflows[0]
    if workflow.sources.exclude(recording=recording).exists():
        workflow = separate(member, workflow, [each.pk for each in recording.raw_workflows.all()])
    procedure = create_procedure(member, workflow)
    title = publishing.publish(member, procedure).title
    namesakes = Procedure.objects.in_use().filter(site=procedure.site, published__title=title)
    for earlier in namesakes.filter(owner=member.user).exclude(pk=procedure.pk):
        publishing.archive(member, earlier)
    procedure.refresh_from_db()
    return procedure


def _write_pdf(procedure: Procedure) -> Path:
    pdf = exporting.export(procedure.current, "pdf", reader=None)
    path = Path(settings.DATA_DIR, "demo", pdf.name)
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(pdf.content)
    return path.resolve()


def _fetch_customers(practice: str) -> list[Customer]:
    """Fetch the practice app's customers directly, ignoring any proxy that the environment names."""
    connection = HTTPConnection(urlsplit(practice).netloc)
    connection.request("GET", CUSTOMERS_PATH)
    return [Customer(**each) for each in json.load(connection.getresponse())]
