"""A stored procedure as the engine needs it, and a stored run as a client needs it."""

from collections.abc import Sequence
from typing import cast

from django.urls import reverse

from core.protocol.messages import RecordedPicture, RunView, StepKind, StepView
from core.screen.elements import Element
from core.screen.events import MOVES, EventType
from core.screen.framing import frame
from core.screen.looks import is_same_label, looks_of
from core.screen.targets import Target
from core.screen.text import fold, shorten
from core.screen.urls import openable, origin_of, with_origin, with_part
from guidance.engine import values
from guidance.engine.plans import StepPlan
from guidance.engine.state import Rule
from guidance.models import Execution
from guidance.services.composing import outputs_of
from procedures.models import Step
from recorder.perception import ocr

# How much of the recorded page fits the card and can still be read, in CSS pixels.
PICTURE_WIDTH = 420


def plan_of(step: Step) -> StepPlan:
    return StepPlan(
        action=cast(EventType, step.action),
        target=step.bundle if step.kind == Step.Kind.ACTION else None,
        preconditions=step.before,
        success=step.after,
        origins=step.site.origins if step.site else (),
        value=step.value,
        destination=step.drop_bundle,
        is_optional=step.is_optional,
        binding=step.bound,
        kind=kind_of(step),
    )


def kind_of(step: Step) -> StepKind:
    """A procedure is still a step of a run only if it has been deleted or archived."""
    if step.is_only_read:
        return "note"
    if step.composition:
        return "compose"
    return "manual" if step.kind == Step.Kind.PROCEDURE else cast(StepKind, str(step.kind))


def rules_of(steps: Sequence[Step]) -> list[Rule]:
    rules, questions = [], dict[tuple[object, ...], int]()
    for index, step in enumerate(steps):
        path, only_if = [*step.includers, step], []
        for depth, each in enumerate(path):
            if each.depends_on:
                question = questions[*(outer.pk for outer in path[:depth]), each.depends_on]
                only_if.append((question, steps[question].options.index(each.on_answer)))
        questions[*(outer.pk for outer in step.includers), step.key] = index
        reads = bool(step.composed and any(each.startswith("inputs") for _, each in step.composed.references))
        rules.append(plan_of(step).rule.but(options=len(step.options), only_if=only_if, reads_inputs=reads))
    return rules


def origins_of(execution: Execution) -> list[str]:
    return list(
        dict.fromkeys(origin for step in execution.steps if step.site for origin in step.site.origins)
    )


def view_of(execution: Execution, reply_to: str | None = None) -> RunView:
    state = execution.state
    first = next((each for each in execution.steps[state.joined_at :] if each.site), execution.steps[0])
    return RunView(
        type="run.view",
        reply_to=reply_to,
        execution=execution.pk,
        revision=execution.revision,
        status=state.status,
        title=execution.version.title,
        total=len(state.rules),
        skipped=state.outcomes.count("skipped"),
        paused=state.is_paused,
        start_url=_address(execution, first),
        starts_on_a_record=first.bound.page is not None,
        origins=origins_of(execution),
        seek=_unmarked_targets(execution),
        step=_step_view(execution) if state.status == "running" else None,
        outputs=outputs_of(execution),
    )


def _step_view(execution: Execution) -> StepView:
    state = execution.state
    step, attempt, rule = execution.steps[state.index], state.attempt, state.rules[state.index]
    target = plan_of(step).target or Target()
    way_back = execution.step_url or _address(execution, _start_of_part(execution))
    go_to = _address(execution, step) if step.action in MOVES else way_back
    binding, known = step.bound, state.known
    is_settled = bool(binding.uses) and binding.uses[-1].key in known
    slot = binding.enters if binding.enters and binding.enters.kind == "text" else None
    hint = values.unwritten([slot, *(binding.quotes or ())], known) or attempt.hint
    if state.reviewed and attempt.phase == "elsewhere":
        hint = "You did this step on another page."
    elif attempt.phase == "elsewhere" and binding.page and not (attempt.acted or execution.step_url):
        hint = f"Open the {binding.page.slot.label.lower().removesuffix(' id')} that you want to work on."
    view = StepView(
        number=state.index + 1,
        kind=rule.kind,
        options=step.options,
        instruction=step.lead + binding.filled(step.instruction, state.spoken),
        example=None if is_settled else shorten(step.default or step.example, 80) or None,
        value=(state.spoken if slot.form == "text" else known).get(slot.key) if slot else None,
        output=slot.path if slot and slot.is_composed and slot.key in known else None,
        optional=step.is_optional,
        action=rule.action,
        key=rule.key,
        phase="ready" if rule.kind != "action" and attempt.phase == "looking" else attempt.phase,
        highlight=attempt.ref,
        area=attempt.area,
        destination=attempt.drop.ref if attempt.drop else None,
        look_in=target.container if attempt.phase == "lost" else None,
        hint=hint,
        briefing=attempt.briefing if attempt.phase == "ready" else None,
        advice=attempt.advice.reason if attempt.advice else None,
        advised_step=attempt.advice.step + 1 if attempt.advice and attempt.advice.step is not None else None,
        is_reviewed=bool(state.reviewed),
        go_to=go_to and openable(go_to),
    )
    if execution.has_only_pixels:
        unseen = "I don’t see this step’s control. Scroll to it, or go to its page."
        return view.but(hint=unseen) if attempt.phase == "elsewhere" else view
    if target.element and not target.surface:
        view = _with_question(view.but(hint=view.hint or _advice(execution, target)), execution, step)
    if not (target.ocr and (target.element is None or attempt.phase == "lost" or attempt.area)):
        return view
    if execution.client_can("screenshot") and ocr.is_available():
        return view.but(wants_screenshot=True)
    if attempt.phase == "looking":
        return view.but(phase="lost", hint="Only its text can find this control, and OCR is not available.")
    return view


def _start_of_part(execution: Execution) -> Step:
    """The first step with an address since the run went into the open step's procedure, or came back."""
    start = execution.steps[execution.state.index]
    for step in reversed(execution.steps[: execution.state.index]):
        if step.version_id != start.version_id:
            break
        start = step if step.site else start
    return start


def _advice(execution: Execution, target: Target) -> str | None:
    attempt = execution.state.attempt
    if attempt.phase != "ready":
        return None
    if attempt.choices:
        wanted = execution.state.known.get(execution.state.rules[execution.state.index].record or "")
        is_exact = wanted is None or any(fold(each.text) == fold(wanted) for each in attempt.choices)
        return None if is_exact else "Nothing here has exactly that name. Check that you use the right one."
    if attempt.pick:
        # Choosing or pointing looks like using it, but the app has noticed nothing.
        prompt = None if attempt.acted else "Use it now."
        return " ".join(filter(None, [_other_name(target, attempt.pick.target.element), prompt])) or None
    if execution.screen and (attempt.has_drifted or target.alternatives):
        return _other_name(target, execution.screen.screen.element_with(attempt.ref))
    return None


def _other_name(target: Target, element: Element | None) -> str | None:
    """The instruction has the label of one release of the app, and this may be another."""
    if element is None or not element.label or is_same_label(target, Target(dom=element)):
        return None
    return f"Here it is called “{shorten(element.label, 80)}”."


def _with_question(view: StepView, execution: Execution, step: Step) -> StepView:
    """What the person is asked about a control that is in doubt, as far as their client can ask it."""
    attempt = execution.state.attempt
    view = view.but(
        picked=attempt.pick is not None,
        describe=next(iter(attempt.undescribed), None) if execution.client_can("describe") else None,
    )
    if not attempt.is_in_doubt:
        return view
    if execution.client_can("point"):
        view = view.but(can_point=True)
        if attempt.pointing:
            hint = "Click the control, or Tab to it and press Enter. The app will not notice."
            return view.but(pointing=True, hint=hint, highlight=None, describe=None, recorded=_picture(step))
    if attempt.candidates and execution.client_can("choose"):
        is_alone = len(attempt.candidates) == 1
        hint = (
            "I’m not sure about this one. Is it right?"
            if is_alone
            else "Several look alike. Which one is meant?"
        )
        return view.but(candidates=attempt.candidates, hint=hint, recorded=_picture(step))
    return view.but(recorded=_picture(step)) if view.can_point and attempt.phase == "lost" else view


def _picture(step: Step) -> RecordedPicture | None:
    if step.screenshot is None:
        return None
    framing = frame((step.screenshot.width, step.screenshot.height), step.bundle, PICTURE_WIDTH)
    path = reverse("api:procedure-screenshot", args=[step.version.procedure_id, step.pk])
    return RecordedPicture(path=path, view=framing.view, marker=framing.marker)


def _unmarked_targets(execution: Execution) -> list[Element]:
    targets = [target for step in execution.steps for target in (step.bundle, step.drop_bundle) if target]
    pick = execution.state.attempt.pick
    looks = [look for target in [*targets, *([pick.target] if pick else [])] for look in looks_of(target)]
    plain = [look.dom for look in looks if look.dom and look.dom.role is None]
    return [Element(tag=each.tag, name=each.name, selector=each.selector) for each in plain]


def _address(execution: Execution, step: Step) -> str | None:
    """The recorded address, on the origin that this run works on. It never leads to the recorded record."""
    if step.site is None or not origin_of(step.url):
        return None
    origins = [execution.origin] if step.site.covers(execution.origin) else step.site.exact_origins
    url = with_origin(step.url, origins[0]) if origins else step.url
    if (page := step.bound.page) and page.address_part is not None:
        url = with_part(url, page.address_part, execution.state.known.get(page.slot.key))
    return openable(url)
