"""Planning the act for the current step on a screen, or the handover if only a person can do it."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

from core.conditions.types import TextShown, UrlMatches, describe_state
from core.effects.classifier import classify
from core.language.sentences import in_quotes
from core.language.text import remove_phrase, shorten, stable_text
from core.messages import say, say_count
from core.protocol.autopilot import Act, Approval, Handover
from core.resolver import target_name
from core.screen.effects import Effect, NativeDialog
from core.screen.elements import Element, Screen
from core.screen.events import ENTRIES, MOVES
from guidance.engine.autopilot import dialogs, dragging, lookalikes, record_guard, row_approvals, value_guard
from guidance.engine.autopilot.hazards import find_hazard, signature_of
from guidance.engine.autopilot_state import ActionPlan
from guidance.engine.screen_observation import ScreenObservation
from guidance.engine.state import State
from guidance.engine.step_plans import StepPlan
from recorder.mining.screen_index import digest

# A page says what it is about in its first few headings.
HEADINGS = 4
# It has no words, so that the attempt's hint is shown instead.
UNSURE = Handover(kind="doubt", words="")


def plan_action(
    state: State, steps: Sequence[StepPlan], observed: ScreenObservation, screen: Screen
) -> ActionPlan:
    state = state.with_values(observed.values)
    step, known, own = steps[state.index], state.known, screen.element_with(observed.ref)
    if _is_needless(state, steps, observed, screen):
        return ActionPlan(is_needless=True)
    if handover := _find_handover(step, observed, known, own):
        return ActionPlan(handover=handover)
    value = _value_for(step, state)
    is_a_write = _may_write(step, own, value)
    origins = [origin for each in steps for origin in each.origins]
    if hazard := find_hazard(screen, own if step.action != "hover" else None, origins, commits=is_a_write):
        return ActionPlan(handover=hazard)
    record = record_guard.confirm_record(state, steps, own, screen) if is_a_write else record_guard.Finding()
    precedes_a_write = any(each.may_write for each in steps[state.index + 1 :])
    # A wizard's “Next” or a form's tab takes fields out of sight, so the write could not compare them.
    may_hide_fields = precedes_a_write and step.action == "click" and own and own.role in ("button", "tab")
    compares_form = is_a_write or bool(may_hide_fields)
    form = value_guard.compare_form(state, steps, screen) if compares_form else value_guard.FormComparison()
    doubts = [
        own and record_guard.find_doubt(step, own, known, screen),
        own and record_guard.find_result_doubt(state, steps, own),
        lookalikes.find_name_doubt(step, own, screen) if own and precedes_a_write else None,
        value_guard.find_toggle_doubt(step, own) if own and (is_a_write or precedes_a_write) else None,
        value_guard.find_date_doubt(step, value, screen),
        record.doubt,
        form.doubt,
        dialogs.find_doubt(step, steps, own, state.known_plain, screen) if own and is_a_write else None,
    ]
    if doubt := next(filter(None, doubts), None):
        return ActionPlan(handover=Handover(kind="doubt", words=doubt))
    witnesses = [*headings_around(own, screen), *form.fields]
    watched = witnesses if is_a_write else form.fields
    is_confirmed = any(isinstance(each, TextShown) for each in step.success)
    act = Act(
        action=step.action,
        page=None if step.action in MOVES else screen.url,
        control=own and signature_of(own),
        value=value,
        option=step.chooses or None,
        witnesses=[signature_of(each).replace(state=each.state) for each in watched],
        summary=value_guard.summarised_values(state, steps) or None,
        entries=list(form.masked) or None,
        mentions=record.name if record.is_unseen else None,
        neighbours=record.neighbours,
        is_silent=is_a_write and not (observed.is_observed or is_confirmed),
        leaves_field=_must_blur(step) or None,
        may_save_later=(step.action in ENTRIES and not step.effects.is_observed) or None,
        allowed=None if is_a_write or not observed.is_observed else _allowed_requests(step, steps),
        dialog=dialogs.expected_dialog(step, steps, state.known_plain),
        dialog_mentions=dialogs.untranslated_parts(step, steps, state.known_plain, screen),
        refuses_dialogs=(step.effects.is_observed and not step.effects.asks_first) or None,
    )
    if step.action == "drag":
        act = dragging.with_drop(act, step, screen.element_with(observed.drop.ref if observed.drop else None))
    approval = _build_approval(state, steps, act, record.name, screen, witnesses)
    recorded = step.effects.requests or ()
    requests = [str(each) for each in recorded if each.writes or (each.is_unsafe and each.trigger == "load")]
    approval = approval.replace(details=[*approval.details, *form.remarks], requests=requests or None)
    renamed = _new_label(step, own) if state.row_end else None
    if state.row_end and not row_approvals.is_covered(state, ActionPlan(renamed=renamed)):
        approval = _for_all_rows(approval, state, steps) if is_a_write else approval
    return ActionPlan(
        act=act,
        renamed=renamed,
        commits=is_a_write,
        changes_nothing=(step.action in ENTRIES and own is not None and own.now.value == value) or None,
        approval=approval,
        record=own and record_guard.opened_record(step, own, screen),
    )


def headings_around(own: Element | None, screen: Screen) -> list[Element]:
    """Return the headings that say what the control's page or dialog is about, except any with a clock."""
    headings = [each for each in screen.with_role("heading") if each.dialog == (own and own.dialog)]
    return [each for each in headings[:HEADINGS] if not re.search(r"\d:\d\d", each.label)]


def _is_needless(
    state: State, steps: Sequence[StepPlan], observed: ScreenObservation, screen: Screen
) -> bool:
    """Whether to omit the step. An optional one is kept if given its own input, or if the run needs it."""
    step = steps[state.index]
    if step.kind == "note" or not step.is_optional:
        return step.kind == "note" and not step.is_a_warning
    uses = {each.key for each in step.binding.uses}
    # Naming the record to work on does not ask for all that is ever done to one.
    needed_anyway = {slot.key for each in steps if not each.is_optional for slot in each.binding.uses}
    if step.binding.enters or uses - needed_anyway:
        return not uses <= state.known.keys()
    return not observed.ahead or _is_within_reach(observed.ahead[-1], screen)


def _is_within_reach(observed: ScreenObservation, screen: Screen) -> bool:
    own = screen.element_with(observed.ref)
    is_found = observed.is_on_page and observed.target in ("found", None)
    return is_found and not (observed.blocker or (own and own.occluded))


def _find_handover(
    step: StepPlan, observed: ScreenObservation, known: Mapping[str, str], own: Element | None
) -> Handover | None:
    slot = step.binding.enters
    if step.kind != "action" or step.action in ("gap", "other", "submit"):
        return Handover(kind="person", words=say("This step is yours."))
    if step.app:
        return Handover(kind="person", words=say("This step is yours, as it is done in {app}.", app=step.app))
    if step.action in MOVES:
        return None
    has_an_answer = slot or (step.value and step.action != "key")
    if (dialog := step.effects.dialog) and dialog.kind == "prompt" and dialog.accepted and not has_an_answer:
        return Handover(
            kind="person", words=say("The app asks for an answer in a prompt. Do this step yourself.")
        )
    if observed.blocker and observed.blocker.kind == "login":
        return Handover(kind="login", words=observed.blocker.words)
    if observed.blocker or not observed.is_on_page:
        return UNSURE
    if step.action == "upload" and own:
        return Handover(kind="file", words=say("Choose the file yourself."), input=slot and slot.key)
    if own and step.action in ENTRIES and (own.is_secret or (slot and slot.kind == "secret")):
        return Handover(
            kind="secret", words=say("This is a secret. Type it yourself."), input=slot and slot.key
        )
    if observed.target in ("missing", "ambiguous"):
        return UNSURE
    if lacking := next((each for each in step.binding.uses if each.key not in known), None):
        words = say("I don’t know the {input:lower}. Do this step yourself.", input=lacking.label)
        return Handover(kind="input", words=words, input=lacking.key)
    if (count := len(observed.choices)) > 1:
        words = say_count(
            "{count} here is called that. Use the right one.",
            "{count} here are called that. Use the right one.",
            count,
        )
        return Handover(kind="doubt", words=words)
    if own is None and (step.findable or step.action not in ("key", "scroll")):
        return Handover(
            kind="person", words=say("A script cannot reach this control. Do this step yourself.")
        )
    if step.action == "drag" and not observed.drop:
        return Handover(kind="doubt", words=say("I can’t find where to drop it."))
    return None


def _may_write(step: StepPlan, own: Element | None, value: str) -> bool:
    """Whether the act may write. The live control or value may write where the recorded one did not."""
    as_it_is = classify(replace(step.facts, control=own or step.facts.control, value=value))
    # An imported selector does not say what kind of control it finds.
    is_described = step.effects.is_observed or bool(step.facts.control and step.facts.control.role)
    return as_it_is.may_write or (step.may_write and (own is None or is_described))


def _must_blur(step: StepPlan) -> bool:
    """Whether to blur the field. It may save on blur, and nothing else takes the focus from the last one."""
    return step.effects.saves_on_leaving or (step.is_last and not step.effects.is_observed)


def _allowed_requests(step: StepPlan, steps: Sequence[StepPlan]) -> list[Effect]:
    """Return the unsafe requests that a read step may send: its recorded ones, and the app's idle ones."""
    idle = (each for other in steps for each in other.effects.requests or () if each.trigger == "idle")
    requests = (each for each in (*(step.effects.requests or ()), *idle) if each.is_unsafe)
    plain = (Effect(method=each.method, pattern=each.pattern, trigger=each.trigger) for each in requests)
    return list({(str(each), each.trigger): each for each in plain}.values())


def _value_for(step: StepPlan, state: State) -> str:
    if slot := step.binding.enters:
        return slot.as_typed((state.known_plain if slot.form == "text" else state.known)[slot.key])
    if step.action in MOVES:
        return next((each.pattern for each in step.success if isinstance(each, UrlMatches)), "")
    return step.value


def _build_approval(
    state: State,
    steps: Sequence[StepPlan],
    act: Act,
    record: str | None,
    screen: Screen,
    witnesses: list[Element],
) -> Approval:
    step, own = steps[state.index], act.control
    details: list[str] = (
        [say("On the page “{title}”", title=shorten(screen.title, 80))] if screen.title else []
    )
    if name := record or (own and own.row):
        details.append(say("For “{name}”", name=shorten(name, 80)))
    if own and own.label and step.target and own.label != step.target.label:
        details.append(say("Here it is called “{label}”", label=shorten(own.label, 80)))
    unsent = reversed(value_guard.unsent_steps(state, steps))
    details += [_describe_entry(each, state) for each in unsent if each.action in ENTRIES]
    if act.dialog:
        details.append(_describe_answer(act.dialog))
    said = [(each.label, each.now.value, each.now.checked) for each in witnesses]
    words = step.binding.filled(step.instruction, state.known_plain)
    approval_id = digest(screen.url, own and own.replace(ref=None).as_json(), record, said)
    return Approval(id=approval_id, words=words, details=details)


def _describe_answer(dialog: NativeDialog) -> str:
    question = shorten(dialog.message, 200)
    if answer := shorten(dialog.answer or "", 200):
        return say("If the app asks “{question}”, the answer is “{answer}”", question=question, answer=answer)
    if dialog.accepted:
        return say("If the app asks “{question}”, the answer is OK", question=question)
    return say("If the app asks “{question}”, the answer is Cancel", question=question)


def _new_label(step: StepPlan, own: Element | None) -> str | None:
    if not (own and step.target):
        return None
    record = step.binding.record
    then, now = (
        remove_phrase(each.label, record.of(each) if record and record.by != "command" else None)
        for each in (step.target.control, own)
    )
    return None if stable_text(then) == stable_text(now) else now


def _for_all_rows(approval: Approval, state: State, steps: Sequence[StepPlan]) -> Approval:
    assert state.loop
    rows = [state.loop.rows[at].summary or state.loop.rows[at].name for at in state.loop.waiting]
    others = [
        say(
            "Also step {step}: {instruction}",
            step=at + 1,
            instruction=steps[at].binding.filled(steps[at].instruction, {}),
        )
        for at in range(state.loop.step + 1, state.row_end or 0)
        if at != state.index and steps[at].may_write
    ]
    for_all = say_count(
        "This may change data. Shall I do it for {count:,} row?",
        "This may change data. Shall I do it for all {count:,} rows?",
        len(rows),
    )
    question = for_all if rows[1:] else None
    details = [*approval.details, *others]
    return approval.replace(id=digest(approval.id, rows), details=details, rows=rows, question=question)


def _describe_entry(step: StepPlan, state: State) -> str:
    slot, record = step.binding.enters, step.binding.record
    if step.action == "check":
        name = in_quotes(state.known.get(record.slot.key, "")) if record else target_name(step.target)
        return describe_state(name, "checked", step.value != "false")
    value = state.known_plain.get(slot.key) if slot else step.value
    name = slot.label if slot else step.target.label if step.target else ""
    name = name or say("Value")
    if value is None:
        return say("{name}: what you entered", name=name)
    return say("{name}: “{value}”", name=name, value=shorten(value, 200))
