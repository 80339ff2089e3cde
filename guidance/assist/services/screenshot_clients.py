"""Guides a client that sends nothing but screenshots."""

import hashlib
import uuid
from collections.abc import Callable
from datetime import timedelta
from functools import cache
from uuid import UUID

from django.db import transaction
from django.utils import timezone

from core import limits
from core.errors import Conflict, Invalid
from core.messages import say
from core.protocol.inquiries import Findings
from core.screen.elements import Screen
from core.screen.geometry import Provenance, Rect, Size, to_global, to_image
from guidance.advisers.intent import Clues
from guidance.assist.models import Inquiry, Upload
from guidance.assist.services import inquiries
from guidance.engine.observations import Pressed, Tick
from guidance.engine.pixels import RecordedScreenshot, ScreenshotObserver
from guidance.engine.screenshot_search import View
from guidance.runs.models import Execution
from guidance.runs.services import executions, starting
from guidance.runs.services.plans import plan_of
from procedures.models import Step
from recorder.images import Picture, ink_share, open_rgb
from recorder.perception import ocr, vision
from recorder.services.anchors import read_text
from recorder.services.screenshots import discard_unused, screenshots_in, store_screenshot
from teams.models import Membership


@transaction.atomic
def upload(member: Membership, picture: Picture) -> Upload:
    expiry = timezone.now() - timedelta(seconds=limits.SESSION_SECONDS)
    shown = screenshots_in(expired := Upload.objects.filter(team=member.team, created_at__lt=expiry))
    expired.delete()
    discard_unused(shown)
    screenshot = store_screenshot(member.team_id, picture)
    return Upload.objects.create(team=member.team, user=member.user, screenshot=screenshot)


def interpret(team_id: UUID, picture: Picture, viewport: Size) -> Screen:
    """Build a screen from a picture, with a vision model, OCR or both."""
    if not 0.1 <= (scale := picture.width / viewport[0]) <= 16:
        raise Invalid(
            say("A picture {width} pixels wide cannot show this viewport.", width=picture.width),
            field="viewport",
        )
    provenance = Provenance(
        scale_factor=scale,
        viewport_size=(viewport[0], picture.height / scale),
        resolution=(picture.width, picture.height),
    )
    described = vision.detect_screen(team_id, picture.content)
    if described is None and (problem := ocr.unavailable_reason()):
        raise Conflict(
            say("There is no model that could see it, and {problem}", problem=problem), field="screenshot_url"
        )
    screen = (described or Screen()).replace(provenance=provenance)
    return ocr.with_text(screen, picture) if ocr.is_available() else screen


def guide(
    member: Membership,
    session: Inquiry,
    screen: Screen,
    picture: Picture,
    start: UUID | None,
    press: Pressed | None,
) -> Execution | None:
    """Continue the session's run and return it, or None. A resent last screenshot returns the ended run."""
    digest, last = hashlib.sha256(picture.content).hexdigest(), session.execution
    if last and digest == session.ended_by and start in (None, last.version.procedure_id):
        return last
    if start:
        _start_run(member, session, start)
    if not ((execution := session.execution) and execution.status == "running"):
        return None
    if press:
        executions.report(execution, press)
    _continue_run(execution, screen, picture)
    if execution.state.status == "completed":
        Inquiry.objects.filter(pk=session.pk).update(ended_by=digest)
    return execution


def _start_run(member: Membership, session: Inquiry, procedure_id: UUID) -> None:
    """Start the procedure at the step that was offered, unless the session is already running it."""
    old = session.execution if session.execution and session.execution.status == "running" else None
    if old and old.version.procedure_id == procedure_id:
        return
    findings = session.findings and Findings.read(session.findings)
    offered = [findings.selection, *findings.others] if findings else []
    join_at = next((each.join_at for each in offered if each and each.procedure == procedure_id), None)
    session.execution = starting.start(member, procedure_id, request_id=str(uuid.uuid4()), join_at=join_at)
    session.clues, session.findings, session.is_final, session.ended_by = {}, None, True, ""
    session.save()
    if old:
        executions.report(old, Pressed(button="stop"))


def suggest(member: Membership, session: Inquiry, screen: Screen) -> Findings | None:
    screens = [*Clues.read(session.clues).screens, screen][-limits.RECENT_ACTIONS :]
    inquiry = inquiries.submit(member, session.session_id, Clues(screens=screens))
    inquiries.await_answer(inquiry, wait_for_model=True)
    return Findings.read(inquiry.findings) if inquiry.findings else None


def _continue_run(execution: Execution, screen: Screen, picture: Picture) -> None:
    """Apply a screenshot to each step that it completes. OCR is slow, so it runs outside the lock."""
    with executions.updating(execution):
        if execution.status != "running" or execution.state.is_paused:
            return
        executions.store_screen(execution, screen)
        before, shown = execution.baseline.screen if execution.baseline else screen, execution.screen
    executions.delete_unused_screens(execution)
    ink = _ink_of(picture.content, screen.provenance or Provenance())
    recorded = cache(lambda index: _recorded(execution.steps[index]))
    observer = ScreenshotObserver(
        list(map(plan_of, execution.steps)), recorded, View.of(before), View.of(screen), ink
    )
    while (state := execution.state).status == "running":
        observed = observer.observe(state)
        with executions.updating(execution):
            if execution.screen != shown:
                break
            if (after := executions.apply(execution, observed)).index == state.index:
                if after.attempt.phase == "ready" and state.attempt.phase != "ready":
                    execution.baseline = shown  # The step's result is judged against this first view of it.
                break
    # Such a client has no timer, and the advice is ready for its next screenshot.
    executions.report(execution, Tick(step=execution.state.index, phase="ready", turn=execution.state.turn))


def _recorded(step: Step) -> RecordedScreenshot:
    if not (step.screenshot and step.parsed_target and ocr.is_available()):
        return RecordedScreenshot(View())
    provenance = step.parsed_target.provenance or Provenance()
    lines = ocr.as_elements(read_text(step.screenshot), provenance)
    view = View.of(Screen(elements=lines, provenance=provenance))
    return RecordedScreenshot(view, _ink_of(step.screenshot.content(), provenance))


def _ink_of(content: bytes, provenance: Provenance) -> Callable[[Rect], float]:
    return lambda area: ink_share(open_rgb(content), to_image(to_global(area, provenance), provenance))
