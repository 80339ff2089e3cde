"""What would have to be done on a screen for the open step, or why only a person can do it."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import filterfalse

from core.conditions.types import TextShown, UrlMatches
from core.effects.classifier import classify
from core.language.text import shorten
from core.protocol.autopilot import Act, Approval, Handover
from core.resolver import called
from core.screen.effects import Effect
from core.screen.elements import Element, Screen
from core.screen.events import ENTRIES, MOVES
from guidance.engine.autopilot import dialogs, dragging, lookalikes, record_guard, value_guard
from guidance.engine.autopilot.hazards import hazard_in, signature_of
from guidance.engine.autopilot_state import Order
from guidance.engine.state import ScreenObservation, State
from guidance.engine.step_plans import StepPlan
from recorder.mining.screen_index import digest

# A page says what it is about in its first few headings.
HEADINGS = 4
# The engine's own hint says what is wrong.
UNSURE = Handover(kind="doubt", words="")


def order_for(state: State, steps: Sequence[StepPlan], seen: ScreenObservation, screen: Screen) -> Order:
    state = state.knowing(seen.values)
    step, known, own = steps[state.index], state.known, screen.element_with(seen.ref)
    if _is_needless(step, steps, seen, known, screen):
        return Order(is_needless=True)
    if handover := _for_a_person(step, seen, known, own):
        return Order(handover=handover)
    value = _value_for(step, state)
    is_a_write = _may_write(step, own, value)
    origins = [origin for each in steps for origin in each.origins]
    if hazard := hazard_in(screen, own if step.action != "hover" else None, origins, commits=is_a_write):
        return Order(handover=hazard)
    record = record_guard.confirm(state, steps, own, screen) if is_a_write else record_guard.Finding()
    precedes_a_write = any(each.may_write for each in steps[state.index + 1 :])
    # A wizard's “Next” or a form's tab takes fields out of sight, so the write could not compare them.
    may_hide_fields = precedes_a_write and step.action == "click" and own and own.role in ("button", "tab")
    is_checked = is_a_write or bool(may_hide_fields)
    form = value_guard.check_form(state, steps, screen) if is_checked else value_guard.FormCheck()
    doubts = [
        own and record_guard.doubt_about(step, own, known, screen),
        own and record_guard.doubt_about_result(state, steps, own),
        lookalikes.doubt_about_name(step, own, screen) if own and precedes_a_write else None,
        record.doubt,
        form.doubt,
        dialogs.doubt_about(step, steps, own, state.spoken, screen) if own and is_a_write else None,
    ]
    if doubt := next(filter(None, doubts), None):
        return Order(handover=Handover(kind="doubt", words=doubt))
    witnesses = [*headings_around(own, screen), *form.fields]
    is_confirmed = any(isinstance(each, TextShown) for each in step.success)
    dialog = dialogs.expected_dialog(step, steps, state.spoken)
    act = Act(
        action=step.action,
        page=None if step.action in MOVES else screen.url,
        control=own and signature_of(own),
        value=value,
        witnesses=[
            signature_of(each).replace(state=each.state)
            for each in (witnesses if is_a_write else form.fields)
        ],
        summary=value_guard.summarised_values(state, steps) or None,
        entries=list(form.masked) or None,
        mentions=record.name if record.is_unseen else None,
        neighbours=record.neighbours,
        is_silent=is_a_write and not (seen.is_observed or is_confirmed),
        leaves_field=_has_to_leave(step) or None,
        may_save_later=(step.action in ENTRIES and not step.effects.is_observed) or None,
        allowed=None if is_a_write or not seen.is_observed else _allowed_in(step, steps),
        dialog=dialog,
        refuses_dialogs=(step.effects.is_observed and not step.effects.asks_first) or None,
    )
    if step.action == "drag":
        act = dragging.with_drop(act, step, screen.element_with(seen.drop.ref if seen.drop else None))
    approval = _approval(state, steps, act, record.name, screen, witnesses)
    requests = [
        str(each)
        for each in step.effects.requests or ()
        if each.writes or (each.is_unsafe and each.trigger == "load")
    ]
    return Order(
        act=act,
        commits=is_a_write,
        changes_nothing=(step.action in ENTRIES and own is not None and own.now.value == value) or None,
        approval=approval.replace(details=[*approval.details, *form.remarks], requests=requests or None),
        subject=own and record_guard.opened_by(step, own, screen),
    )


def headings_around(own: Element | None, screen: Screen) -> list[Element]:
    """Those that say what its page or its dialog is about."""
    headings = [each for each in screen.with_role("heading") if each.dialog == (own and own.dialog)]
    return list(filterfalse(_is_ticking, headings[:HEADINGS]))


def _is_needless(
    step: StepPlan,
    steps: Sequence[StepPlan],
    seen: ScreenObservation,
    known: Mapping[str, str],
    screen: Screen,
) -> bool:
    """An optional step is done if it was given an input of its own, or if the run cannot go on without it."""
    if step.kind == "note" or not step.is_optional:
        return step.kind == "note" and not step.is_a_warning
    uses = {each.key for each in step.binding.uses}
    # Naming the record to work on does not ask for all that is ever done to one.
    needed_anyway = {slot.key for each in steps if not each.is_optional for slot in each.binding.uses}
    if step.binding.enters or uses - needed_anyway:
        return not uses <= known.keys()
    return not seen.ahead or _is_within_reach(seen.ahead[-1], screen)


def _is_within_reach(seen: ScreenObservation, screen: Screen) -> bool:
    own = screen.element_with(seen.ref)
    is_found = seen.is_on_page and seen.target in ("found", None)
    return is_found and not (seen.hindrance or (own and own.occluded))


def _for_a_person(
    step: StepPlan, seen: ScreenObservation, known: Mapping[str, str], own: Element | None
) -> Handover | None:
    slot = step.binding.enters
    if step.kind != "action" or step.action in ("gap", "other", "submit"):
        return Handover(kind="person", words="This step is yours.")
    if step.app:
        return Handover(kind="person", words=f"This step is yours, as it is done in {step.app}.")
    if step.action in MOVES:
        return None
    if step.effects.dialog and step.effects.dialog.kind == "prompt":
        return Handover(kind="person", words="The app asks for an answer in a prompt. Do this step yourself.")
    if seen.hindrance and seen.hindrance.kind == "login":
        return Handover(kind="login", words=seen.hindrance.words)
    if seen.hindrance or not seen.is_on_page:
        return UNSURE
    if step.action == "upload" and own:
        return Handover(kind="file", words="Choose the file yourself.", input=slot and slot.key)
    if own and step.action in ENTRIES and (own.is_secret or (slot and slot.kind == "secret")):
        return Handover(kind="secret", words="This is a secret. Type it yourself.", input=slot and slot.key)
    if seen.target in ("missing", "ambiguous"):
        return UNSURE
    if lacking := next((each for each in step.binding.uses if each.key not in known), None):
        words = f"I don’t know the {lacking.label.lower()}. Do this step yourself."
        return Handover(kind="input", words=words, input=lacking.key)
    if len(seen.choices) > 1:
        return Handover(kind="doubt", words=f"{len(seen.choices)} here are called that. Use the right one.")
    if own is None and (step.findable or step.action not in ("key", "scroll")):
        return Handover(kind="person", words="A script cannot reach this control. Do this step yourself.")
    if step.action == "drag" and not seen.drop:
        return Handover(kind="doubt", words="I can’t find where to drop it.")
    return None


def _may_write(step: StepPlan, own: Element | None, value: str) -> bool:
    """The control on the page may send a form that the recorded one did not, or be given another option."""
    as_it_is = classify(replace(step.facts, control=own or step.facts.control, value=value))
    # An imported selector does not say what kind of control it finds.
    is_undescribed = own and not (
        step.effects.is_observed or (step.facts.control and step.facts.control.role)
    )
    return as_it_is.may_write or (step.may_write and not is_undescribed)


def _has_to_leave(step: StepPlan) -> bool:
    """Nothing else would take the focus from the last field, which may save itself when it is left."""
    return step.effects.saves_on_leaving or (step.is_last and not step.effects.is_observed)


def _allowed_in(step: StepPlan, steps: Sequence[StepPlan]) -> list[Effect]:
    """The unsafe requests that were recorded of a step that reads, and those that the app sends when idle."""
    habits = (each for other in steps for each in other.effects.requests or () if each.trigger == "idle")
    requests = (each for each in (*(step.effects.requests or ()), *habits) if each.is_unsafe)
    plain = (Effect(method=each.method, pattern=each.pattern, trigger=each.trigger) for each in requests)
    return list({(str(each), each.trigger): each for each in plain}.values())


def _value_for(step: StepPlan, state: State) -> str:
    if slot := step.binding.enters:
        return slot.as_typed((state.spoken if slot.form == "text" else state.known)[slot.key])
    if step.action in MOVES:
        return next((each.pattern for each in step.success if isinstance(each, UrlMatches)), "")
    return step.value


def _approval(
    state: State,
    steps: Sequence[StepPlan],
    act: Act,
    record: str | None,
    screen: Screen,
    witnesses: list[Element],
) -> Approval:
    step, own = steps[state.index], act.control
    details = [f"On the page “{shorten(screen.title, 80)}”"] if screen.title else []
    if name := record or (own and own.row):
        details.append(f"For “{shorten(name, 80)}”")
    if own and own.label and step.target and own.label != step.target.label:
        details.append(f"Here it is called “{shorten(own.label, 80)}”")
    details += [
        _entered_in(each, state)
        for each in reversed(value_guard.unsent_steps(state, steps))
        if each.action in ENTRIES
    ]
    if act.dialog:
        answer = "OK" if act.dialog.accepted else "Cancel"
        details.append(f"If the app asks “{shorten(act.dialog.message, 200)}”, the answer is {answer}")
    said = [(each.label, each.now.value, each.now.checked) for each in witnesses]
    words = step.binding.filled(step.instruction, state.spoken)
    return Approval(
        id=digest(screen.url, own and own.replace(ref=None).as_json(), record, said),
        words=words,
        details=details,
    )


def _is_ticking(element: Element) -> bool:
    return re.search(r"\d:\d\d", element.label) is not None


def _entered_in(step: StepPlan, state: State) -> str:
    slot, record = step.binding.enters, step.binding.record
    if step.action == "check":
        name = f"“{state.known.get(record.slot.key, '')}”" if record else called(step.target)
        return f"{name} is {'not ticked' if step.value == 'false' else 'ticked'}"
    value = state.spoken.get(slot.key) if slot else step.value
    name = slot.label if slot else step.target.label if step.target else ""
    return f"{name or 'Value'}: " + ("what you entered" if value is None else f"“{shorten(value, 200)}”")
