"""Builds the view of a run that a client shows."""

import re
from collections.abc import Mapping

from django.urls import reverse

from composer.text.documents import Text
from composer.text.elements import for_readers
from composer.text.plain import map_texts, with_lead
from core.conditions.types import page_says
from core.language.sentences import includes
from core.language.text import fold, mentions, shorten
from core.messages import has_value, say, sentences
from core.protocol.formatted import Formatted
from core.protocol.run_view import Location, RecordedPicture, RunView, StepView
from core.resolver.records import filter_by_record, name_parts
from core.resolver.sameness import is_same_label
from core.resolver.translation import is_translated
from core.screen.elements import Element, Screen
from core.screen.events import MOVES
from core.screen.framing import Markup, frame_target
from core.screen.geometry import Provenance, to_global
from core.screen.targets import Target
from core.screen.urls import origin_of, with_origin, with_part, without_masked_parts
from guidance.engine import read_back, values, writes
from guidance.engine.screen_observation import Evidence, Rejection
from guidance.runs.models import Execution
from guidance.runs.services import effects, logic_steps, new_pictures, results
from guidance.runs.services.autopilot_views import can_use_autopilot, pilot_view
from guidance.runs.services.blurs import blurred_parts
from guidance.runs.services.compose_steps import outputs_of
from guidance.runs.services.plans import apps_of, origins_of, plans_of
from guidance.runs.services.shown_steps import open_step, shown_title
from guidance.runs.services.sought_elements import elements_to_seek
from guidance.runs.services.step_summaries import filled_instruction, step_summaries
from infra.languages import words
from procedures.models import Step
from recorder.perception import ocr

# How much of the recorded page fits the card and can still be read, in CSS pixels.
PICTURE_WIDTH = 420


def build_run_view(execution: Execution, reply_to: str | None = None) -> RunView:
    state = execution.state
    first = next((each for each in execution.steps[state.joined_at :] if each.site), execution.steps[0])
    step = _step_view(execution) if state.status == "running" else None
    return RunView(
        type="run.view",
        reply_to=reply_to,
        execution=execution.pk,
        revision=execution.revision,
        status=state.status,
        title=shown_title(execution),
        total=len(state.specs),
        skipped=state.outcomes.count("skipped"),
        paused=state.is_paused,
        start_url=_address(execution, first),
        starts_on_a_record=first.bound.page is not None and not first.bound.page.slot.default,
        origins=origins_of(execution),
        apps=apps_of(execution),
        seek=elements_to_seek(execution),
        secret_fields=_secret_fields(execution) or None,
        query=step and logic_steps.page_query(execution),
        turn=state.turn,
        loop=step and logic_steps.loop_view(execution),
        result=None if step else results.summary_of(execution),
        step=step,
        steps=step_summaries(execution),
        outputs=outputs_of(execution),
        can_pilot=step is not None and can_use_autopilot(execution),
        pilot=step and pilot_view(execution, step.go_to),
        unverified=len(state.unverified) if state.pilot else None,
        awaits=step and effects.awaited_effects(execution),
        read_back=step and _read_back(execution),
        writes=effects.writes_of(state),
    )


def _secret_fields(execution: Execution) -> list[Element]:
    """Return the fields that an editor marked as secret, which a client might not otherwise mask."""
    state, fields = execution.state, []
    for at, step in enumerate(execution.steps):
        if step.parsed_target and step.bound.enters and step.bound.enters.kind == "secret":
            control, ref = step.parsed_target.control, state.attempt.ref if at == state.index else None
            attrs = {name: control.attr(name) for name in ("name", "id") if control.attr(name)}
            fields.append(Element(ref=ref, name=step.parsed_target.label, attrs=attrs or None))
    return fields


def _read_back(execution: Execution) -> dict[str, str] | None:
    state = execution.state
    is_due = execution.steps[state.index].recorded.reads_back and execution.client_can("effects")
    return read_back.values_to_read_back(state, plans_of(execution)) if is_due else None


def _step_view(execution: Execution) -> StepView:
    state = execution.state
    step, attempt, spec = execution.steps[state.index], state.attempt, state.specs[state.index]
    target = plans_of(execution)[state.index].target or Target()
    return_url = execution.step_url or _address(execution, _start_of_part(execution))
    go_to = _address(execution, step) if step.action in MOVES else return_url
    binding, known, shown = step.bound, state.known, open_step(execution)
    is_settled = bool(binding.uses) and binding.uses[-1].key in known
    slot = binding.enters if binding.enters and binding.enters.kind == "text" else None
    given = (state.known_plain if slot.form == "text" else known).get(slot.key) if slot else None
    hint = values.missing_text_hint([slot, *(binding.quotes or ())], known) or attempt.hint
    if state.reviewed and attempt.phase == "elsewhere":
        hint = say("You did this step on another page.")
    elif attempt.phase == "elsewhere" and binding.page and not (attempt.acted or execution.step_url):
        record = re.sub(r"(?i) id$", "", binding.page.slot.label)
        hint = say("Open the {record:lower} that you want to work on.", record=record)
    elif writes.is_waiting(state) and step.recorded.saves_on_leaving and not attempt.autopilot.is_done:
        hint = say("Leave the field, so that the app saves it.")
    view = StepView(
        number=state.index + 1,
        kind=spec.kind,
        options=shown.options,
        instruction=filled_instruction(shown, state.known_plain),
        formatted=_formatted(shown, state.known_plain),
        example=None if is_settled else shorten(step.default or step.example, 80) or None,
        value=slot.as_typed(given) if slot and given else given,
        output=slot.path if slot and slot.is_composed and slot.key in known else None,
        optional=step.is_optional,
        action=spec.action,
        key=spec.key,
        phase="ready" if spec.kind != "action" and attempt.phase == "looking" else attempt.phase,
        highlight=attempt.ref,
        area=attempt.area,
        destination=attempt.drop.ref if attempt.drop else None,
        look_in=target.container if attempt.phase == "lost" else None,
        seek_row=_missing_row(execution, target),
        can_keep=(attempt.is_filled and attempt.phase == "ready" and not state.reviewed) or None,
        hint=hint,
        briefing=attempt.briefing if attempt.phase == "ready" else None,
        advice=attempt.advice.reason if attempt.advice else None,
        advised_step=attempt.advice.step + 1 if attempt.advice and attempt.advice.step is not None else None,
        is_reviewed=bool(state.reviewed),
        go_to=go_to and without_masked_parts(go_to),
    )
    if spec.logic:
        return _with_logic(view, execution)
    if step.app:
        return _for_desktop(view.replace(app=step.app, go_to=None), execution, target)
    if execution.has_only_pixels:
        unseen = say("I don’t see this step’s control. Scroll to it, or go to its page.")
        return view.replace(hint=unseen) if attempt.phase == "elsewhere" else view
    if attempt.phase == "lost" and execution.screen and execution.screen.screen.is_busy:
        return view.replace(phase="looking", hint=None)
    if attempt.rejection:
        return _with_rejection(view, execution, attempt.rejection)
    if target.element and not target.surface:
        view = view.replace(hint=view.hint or _target_hint(execution, target))
        view = _with_disambiguation(view, execution, step)
    # OCR takes seconds. A control that is missing only while its page loads must not wait for it.
    is_overdue = attempt.phase == "lost" and bool(attempt.issue or attempt.is_stuck)
    if not (target.ocr and (target.element is None or is_overdue or (attempt.area and not attempt.choices))):
        return view
    if execution.client_can("screenshot") and ocr.is_available():
        return view.replace(wants_screenshot=True)
    if attempt.phase == "looking":
        hint = say("Only its text can find this control, and OCR is not available.")
        return view.replace(phase="lost", hint=hint)
    return view


def _with_logic(view: StepView, execution: Execution) -> StepView:
    state, step = execution.state, execution.steps[execution.state.index]
    attempt, move = state.attempt, state.walk.move if state.walk else None
    is_waiting = view.kind == "wait" and state.spec.logic and not attempt.is_expired
    url = without_masked_parts(move.url) if move and move.kind == "open" else None
    return view.replace(
        phase=attempt.phase,
        options=[logic_steps.OPTIONS[each] for each in attempt.options or ()],
        seconds=state.spec.logic.seconds if is_waiting and state.spec.logic else None,
        action="navigate" if url else view.action,
        go_to=url or (_address(execution, step) if attempt.phase == "elsewhere" else None),
        example=None,
        look_in=None,
    )


def _formatted(step: Step, values: Mapping[str, str]) -> list[Formatted] | None:
    if not (step.rich_instruction or "://" in step.instruction):
        return None
    filled = map_texts(step.document, lambda text: words(step.bound.filled(text, values)))
    return for_readers(with_lead(filled, [Text(text=step.lead)] if step.lead else []))


def _missing_row(execution: Execution, target: Target) -> str | None:
    state = execution.state
    if state.attempt.phase != "lost" or state.attempt.acted:
        return None
    record = execution.steps[state.index].bound.record
    return state.known.get(record.slot.key) if record else target.control.row


def _with_rejection(view: StepView, execution: Execution, rejection: Rejection) -> StepView:
    """Say what the page complains of, and highlight the first field that has yet to be corrected."""
    attempt, write = execution.state.attempt, execution.state.writes.get(execution.state.index)
    field = execution.screen and execution.screen.screen.element_with(attempt.field_to_correct)
    hint = rejection.words and page_says(rejection.words + "." * rejection.words[-1].isalnum())
    if write and write.outcome == "unknown" and includes(attempt.hint, writes.LOOK_FIRST):
        return view
    if not field:
        return view.replace(hint=hint or None, advice=None, advised_step=None)
    label = shorten(field.label, 60)
    correct = (
        say("Correct “{label}”, then do this step again.", label=label)
        if label
        else say("Correct the highlighted field, then do this step again.")
    )
    hint = sentences(hint or say("The form was not accepted."), correct)
    return view.replace(highlight=field.ref, hint=hint, advice=None, advised_step=None)


def _for_desktop(view: StepView, execution: Execution, target: Target) -> StepView:
    attempt, screen = execution.state.attempt, execution.screen.screen if execution.screen else Screen()
    if screen.app != view.app:
        return view.replace(phase="looking" if view.kind == "action" else view.phase, hint=None)
    element = screen.element_with(attempt.ref)
    area = attempt.area and to_global(attempt.area, screen.provenance or Provenance())
    if rect := element.rect_px if element else area:
        evidence = attempt.evidence or Evidence(method="a11y", confidence=1)
        view = view.replace(location=Location(rect_px=rect, **evidence.as_json()))
    elif attempt.phase in ("ready", "lost"):
        view = view.replace(recorded=_picture(execution.steps[execution.state.index]))
    view = view.replace(candidates=attempt.candidates, picked=attempt.pick is not None)
    is_for_ocr = screen.is_limited or target.element is None or attempt.phase == "lost" or attempt.area
    if not (is_for_ocr and (target.ocr or target.label)):
        return view.replace(hint=view.hint or _target_hint(execution, target))
    if problem := ocr.unavailable_reason():
        hint = sentences(say("Only its text can find this control."), problem)
        return view.replace(phase="lost", hint=hint) if attempt.phase == "looking" else view
    return view.replace(wants_screenshot=True)


def _start_of_part(execution: Execution) -> Step:
    """Return the first step with a site since the run entered, or returned to, the open step's procedure."""
    start = execution.steps[execution.state.index]
    for step in reversed(execution.steps[: execution.state.index]):
        if step.version_id != start.version_id:
            break
        start = step if step.site else start
    return start


def _target_hint(execution: Execution, target: Target) -> str | None:
    attempt = execution.state.attempt
    live = execution.screen.screen if execution.screen else Screen()
    if attempt.phase != "ready":
        return None
    if attempt.choices and (record := execution.steps[execution.state.index].bound.record):
        refs, wanted = {each.ref for each in attempt.choices}, execution.state.known.get(record.slot.key)
        offered = [each for each in live.elements if each.ref in refs]
        is_a_whole_part = any(fold(wanted or "") in name_parts(each.text) for each in attempt.choices)
        if wanted and not (is_a_whole_part or filter_by_record(wanted, record, offered)):
            return say("Nothing here has exactly that name. Check that you use the right one.")
        is_a_command = len({each.label for each in offered}) == 1 and record.by != "label"
        is_named = is_a_command and not mentions(offered[0].label, record.name_of(offered[0]))
        return _label_hint(target, offered[0]) if is_named and is_translated(target, live) else None
    if attempt.pick:
        # Choosing or pointing feels like using the control, but the app received no action.
        prompt = None if attempt.acted else say("Use it now.")
        return sentences(_label_hint(target, attempt.pick.target.element), prompt) or None
    if attempt.has_drifted or target.alternatives or is_translated(target, live):
        names_it = is_translated(target, live) and has_value(open_step(execution).instruction, "label")
        return None if names_it else _label_hint(target, live.element_with(attempt.ref))
    return None


def _label_hint(target: Target, element: Element | None) -> str | None:
    """Return a hint if the control's label differs from the one in the instruction, as after an upgrade."""
    if element is None or not element.label or is_same_label(target, Target(dom=element)):
        return None
    return say("Here it is called “{label}”.", label=shorten(element.label, 80))


def _with_disambiguation(view: StepView, execution: Execution, step: Step) -> StepView:
    """Add the request to choose, point at or describe the control, as far as the client supports it."""
    attempt = execution.state.attempt
    wanted = next(iter(attempt.undescribed), None) or new_pictures.control_to_photograph(execution)
    view = view.replace(
        picked=attempt.pick is not None, describe=wanted if execution.client_can("describe") else None
    )
    if view.describe:
        view = view.replace(blurred=blurred_parts(execution.team_id, origins_of(execution)) or None)
    if not attempt.is_in_doubt:
        return view
    if execution.client_can("point"):
        view = view.replace(can_point=True)
        if attempt.pointing:
            hint = say("Click the control, or Tab to it and press Enter. The app will not notice.")
            view = view.replace(pointing=True, hint=hint, highlight=None, describe=None)
            return view.replace(recorded=_picture(step))
    if attempt.candidates and execution.client_can("choose"):
        hint = say("Several look alike. Which one is meant?")
        if len(attempt.candidates) == 1:
            hint = say("I’m not sure about this one. Is it right?")
        return view.replace(candidates=attempt.candidates, hint=hint, recorded=_picture(step))
    return view.replace(recorded=_picture(step)) if view.can_point and attempt.phase == "lost" else view


def _picture(step: Step) -> RecordedPicture | None:
    if step.screenshot is None:
        return None
    size = step.screenshot.width, step.screenshot.height
    framing = frame_target(size, step.parsed_target, PICTURE_WIDTH).marked_up(
        Markup(target_top=step.target_top), size
    )
    path = reverse("api:procedure-screenshot", args=[step.version.procedure_id, step.pk])
    return RecordedPicture(path=path, view=framing.view, marker=framing.marker)


def _address(execution: Execution, step: Step) -> str | None:
    """Return the step's recorded URL on this run's origin, without the recorded record's id."""
    if step.site is None or not origin_of(step.url):
        return None
    is_its_own = step.site.covers(execution.origin) or execution.origin in execution.origins_for(step)
    origins = [execution.origin] if is_its_own else step.site.exact_origins
    url = with_origin(step.url, origins[0]) if origins else step.url
    if (page := step.bound.page) and page.address_part is not None:
        url = with_part(url, page.address_part, execution.state.known.get(page.slot.key) or page.slot.default)
    return without_masked_parts(url)
