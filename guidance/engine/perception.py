"""Turning a screen into an observation, with the resolver and the step's conditions."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from itertools import takewhile
from typing import TypeGuard

from core import limits
from core.conditions.evaluation import (
    Verdict,
    validate_on_element,
    validate_precondition,
    validate_success_condition,
)
from core.conditions.screen_diff import new_errors
from core.conditions.types import AboutElement, Condition, ElementAbsent, ElementIs, ElementValue, UrlMatches
from core.language.text import fold, shorten
from core.messages import say
from core.protocol.run_view import CandidateView
from core.resolver import Resolution, find_element, target_name
from core.resolver.named_controls import find_commands_named
from core.resolver.records import adapt_to_record, find_record_controls, search_records
from core.resolver.sameness import refers_to
from core.screen.elements import DIALOG_ROLES, READ_TEXT, Element, Screen
from core.screen.events import ENTRIES, MOVES
from core.screen.geometry import Provenance, Rect, bounding_box, centre, grown, to_document
from core.screen.targets import PADDING, OcrAnchor, Target
from core.screen.urls import origin_matches, origin_of, segments, url_matches
from guidance.engine import moved_pages, read_back, rejections, translation, values, write_verification
from guidance.engine.autopilot.dragging import find_destination
from guidance.engine.autopilot.planner import plan_action
from guidance.engine.blockers import find_blocker
from guidance.engine.logic import perception as logic
from guidance.engine.open_row import controls_of_row
from guidance.engine.optional_steps import states_ahead
from guidance.engine.picks import find_picked
from guidance.engine.screen_observation import Choice, Drop, Evidence, ScreenObservation
from guidance.engine.screenshot_search import box_of
from guidance.engine.state import ANOTHER_RECORD, Attempt, State
from guidance.engine.step_plans import StepPlan, context_of
from recorder.mining.screen_index import digest

# A candidate with less than this share of the best one's confidence is not worth a person's reading.
MIN_CANDIDATE_SHARE = 0.25
CANDIDATE_CHARS = 60


def observe(
    state: State, steps: Sequence[StepPlan], before: Screen, screen: Screen, *, is_observed: bool = False
) -> ScreenObservation:
    """Observe `screen` for the current step. `is_observed` says that the client reports effects.

    `before` is the screen on which the person last acted, or on which the step began.
    """
    if state.spec.is_logic:
        return logic.observe(state, steps, screen)
    steps = translation.for_screen(values.with_ticks(steps, state), state.index, state.known, screen)
    screen = write_verification.without_false_alerts(steps[state.index], screen)
    moved = moved_pages.detect_move(steps[state.index], state.attempt, before, screen)
    moves = [*state.moved, moved] if moved else state.moved
    then, now = (moved_pages.with_recorded_url(each, moves) for each in (before, screen))
    ahead = [_observe(each, steps, now, now) for each in states_ahead(state)]
    observed = _observe(state, steps, then, now).replace(ahead=ahead, moved=moved)
    observed = observed.replace(is_observed=(is_observed and not screen.app) or None)
    is_open = state.is_piloted and not state.attempt.autopilot.has_begun
    return observed.replace(order=plan_action(state, steps, observed, screen)) if is_open else observed


def _observe(state: State, steps: Sequence[StepPlan], before: Screen, screen: Screen) -> ScreenObservation:
    index, attempt = state.index, state.attempt
    step, at_its_address = steps[index], _with_first_url(steps[: index + 1], screen)
    if not step.applies_to_app(screen.app):
        reason = say("It is done in {app}.", app=step.app) if step.app else say("It is done in the browser.")
        elsewhere = Verdict(holds=False, confidence=1, reason=reason)
        return ScreenObservation(step=index, preconditions=[elsewhere])
    if screen.is_limited:
        return _observe_by_ocr(ScreenObservation(step=index), step, attempt, screen)
    undone = _first_undone(state, steps, screen) if attempt.is_away else None
    observed = ScreenObservation(step=index, undone=undone, errors=new_errors(before, screen))
    # After the action, the page may be another record's already.
    typed = list(values.read_retyped(state, steps, screen))
    state = state.with_values(typed)
    is_there = _is_at_address(step, at_its_address)
    is_elsewhere = not is_there and not rejections.is_form_drawn_again(step, attempt, screen)
    if not (is_there or is_elsewhere):
        at_its_address = screen.replace(url=step.url)
    is_readable = is_there and not attempt.acted
    known = state.with_values(values.read_variables(state, step.binding, screen) if is_readable else ()).known
    if step.findable and is_elsewhere and _has_left_its_control(attempt, before, screen):
        observed = observed.replace(
            target="missing", reason=say("I no longer see {name}.", name=target_name(step.target))
        )
    elif step.findable:
        others = [each.findable for each in steps if each.findable and each is not step]
        context = context_of(steps, index) if is_there and not attempt.acted else None
        find = partial(
            find_element, others=others[: limits.OTHER_TARGETS], careful=step.is_careful, context=context
        )
        observed = (
            _with_pick(observed, attempt, screen, careful=step.is_careful)
            or _with_record(observed, step, known, state, screen)
            or _with_target(observed, step.findable, screen, find)
        )
    own = screen.element_with(observed.ref)
    preconditions = list(_preconditions(step, observed, at_its_address))
    effects = write_verification.judge_effects(state, step, before, screen)
    conditions = write_verification.conditions_for(step, attempt, effects, screen)
    success = [
        _evaluate_on_control(each, step, observed, attempt, before, screen)
        or validate_success_condition(each, before, screen, step.target)
        for each in values.with_expected_value(conditions, step.binding.enters, known, own)
    ]
    success += write_verification.extra_verdicts(state, steps, effects, before, screen)
    if missing := values.missing_text_hint([step.binding.enters], known):
        success.append(Verdict(holds=False, confidence=1, reason=missing))
    read = list(values.read_variables(state, step.binding, screen, own)) if is_readable else []
    entered = values.read_entered(state.with_values(read), step.binding.enters, own)
    observed = observed.replace(values=[*typed, *read, *entered])
    failing = success if step.action in MOVES else preconditions
    if is_there and values.is_another_record(step.binding, known, screen):
        observed = observed.replace(is_another_record=True)
        failing.append(Verdict(holds=False, confidence=1, reason=ANOTHER_RECORD))
    if step.origins and not any(origin_matches(origin, screen.url) for origin in step.origins):
        failing.append(
            Verdict(
                holds=False,
                confidence=1,
                reason=say("{origin} is another site.", origin=origin_of(screen.url)),
            )
        )
    if is_readable:
        observed = observed.replace(listed=read_back.count_listed(step, screen))
    if step.destination and step.destination.element:
        observed = observed.replace(drop=_find_drop(step.destination, screen))
    page = digest(segments(screen.url), [each.label for each in screen.with_role(*DIALOG_ROLES)])
    observed = observed.replace(preconditions=preconditions, success=success, effects=effects, page=page)
    if step.kind != "action":
        return observed
    has_worked = all(each.holds for each in success) and not (effects and effects.failure)
    is_at_hand = observed.is_on_page and own is not None
    is_a_field = step.action in ENTRIES and bool(step.success) and not step.binding.record
    is_rejected = is_at_hand and not has_worked
    return observed.replace(
        blocker=find_blocker(step, observed, screen),
        is_filled=(is_a_field and is_at_hand and has_worked) or None,
        rejection=rejections.find_rejection(step, attempt, before, screen) if is_rejected else None,
        shows_nothing=(step.effects.is_observed and not (step.success or step.may_write)) or None,
    )


def _observe_by_ocr(
    observed: ScreenObservation, step: StepPlan, attempt: Attempt, screen: Screen
) -> ScreenObservation:
    """Observe a window that exposes no elements. No condition can be read, so the action ends the step."""
    if attempt.acted:
        return observed.replace(looks_done=True)
    if not (target := step.findable):
        return observed
    if target.ocr is None and target.label:
        target = target.replace(ocr=OcrAnchor(text=target.label))
    if not screen.text_read:
        return observed.replace(target="unread")
    return _with_target(observed, target, screen, partial(find_element, careful=step.is_careful))


def _is_at_address(step: StepPlan, screen: Screen) -> bool:
    """Whether the screen is at the step's address, or for a move, at its destination."""
    conditions = step.success if step.action in MOVES else step.preconditions
    return all(url_matches(each.pattern, screen.url) for each in conditions if isinstance(each, UrlMatches))


def _with_first_url(steps: Sequence[StepPlan], screen: Screen) -> Screen:
    """Restore the first address of an autosaving form that changed it, while it holds what was typed."""
    addresses = [each for each in steps[-1].preconditions if isinstance(each, UrlMatches)]
    if screen.first_url is None or all(url_matches(each.pattern, screen.url) for each in addresses):
        return screen
    on_this_form = takewhile(
        lambda step: all(each in step.preconditions for each in addresses),
        (step for step in reversed(steps) if step.kind == "action"),
    )
    entries = [step for step in on_this_form if step.action in ENTRIES and step.success]
    is_kept = any(
        all(validate_precondition(each, screen, step.target).holds for each in step.success)
        for step in entries
    )
    return screen.replace(url=screen.first_url) if is_kept else screen


def _preconditions(step: StepPlan, observed: ScreenObservation, screen: Screen) -> Iterator[Verdict]:
    """Yield verdicts on the preconditions. A missing target alone does not make this another page."""
    for each in step.preconditions:
        if not (step.findable and _is_about_own_control(each, step)) or isinstance(each, ElementAbsent):
            yield validate_precondition(each, screen, step.target)
        elif element := screen.element_with(observed.ref):
            yield validate_on_element(each, element, step.findable)


def _evaluate_on_control(
    condition: Condition,
    step: StepPlan,
    observed: ScreenObservation,
    attempt: Attempt,
    before: Screen,
    screen: Screen,
) -> Verdict | None:
    """Evaluate a condition on the highlighted control, which a second search might not find."""
    if not (step.findable and _is_about_own_control(condition, step)):
        return None
    element = screen.element_with(observed.ref)
    if attempt.pick and observed.way == attempt.pick.way:
        return validate_on_element(condition, element, attempt.pick.target)
    if isinstance(condition, ElementAbsent) and attempt.used:
        # In another language, “Reopen” is found by its markup where “Close” was.
        used = before.element_with(attempt.used.ref) if step.is_translated(screen) else None
        label = (used or Element()).label if element else step.findable.label
        if _has_gone(attempt.used.ref, label, screen):
            return validate_on_element(condition, None, step.findable)
    return (
        validate_on_element(condition, element, step.findable)
        if element and condition.target is None
        else None
    )


def _has_left_its_control(attempt: Attempt, before: Screen, screen: Screen) -> bool:
    """Whether the control was used and has gone, so that the next page need not be searched for it."""
    used = before.element_with(attempt.used.ref) if attempt.acted and attempt.used else None
    if not (used and used.name and used.role) or attempt.pick or screen.element_with(used.ref):
        return False
    return all(fold(each.name or "") != fold(used.name) for each in screen.with_role(used.role))


def _has_gone(ref: str | None, label: str, screen: Screen) -> bool:
    """Whether the used control is gone, and no element has its label. A faint likeness does not count."""
    if not (ref and label) or screen.element_with(ref):
        return False
    return all(fold(each.label) != fold(label) for each in screen.elements)


def _is_about_own_control(condition: object, step: StepPlan) -> TypeGuard[AboutElement]:
    return isinstance(condition, AboutElement) and (
        condition.target is None or refers_to(condition.target, step.target or Target())
    )


def _with_pick(
    observed: ScreenObservation, attempt: Attempt, screen: Screen, *, careful: bool
) -> ScreenObservation | None:
    """Locate the control that the person picked. None if there is no pick, or it vanished unused."""
    if (pick := attempt.pick) is None:
        return None
    is_used = attempt.used is not None and attempt.used.way == pick.way
    if element := find_picked(pick, screen, is_used=is_used, careful=careful):
        return observed.replace(target="found", way=pick.way, ref=element.ref)
    gone = observed.replace(
        target="missing", way=pick.way, reason=say("I no longer see {name}.", name=target_name(pick.target))
    )
    return gone if is_used else None


def _with_record(
    observed: ScreenObservation, step: StepPlan, known: Mapping[str, str], state: State, screen: Screen
) -> ScreenObservation | None:
    """Locate the control of the wanted record. Until that record is known, any record's control will do."""
    if not ((record := step.binding.record) and step.target):
        return None
    find = partial(find_element, careful=step.is_careful)
    members, changes = find_record_controls(step.target, record, screen, careful=step.is_careful)
    wanted = known.get(record.slot.key)
    if wanted and not (members or record.is_open_to_any_command):
        return _with_target(observed, *adapt_to_record(step.target, record, wanted, screen), find)
    meant = [each for each in (search_records(wanted, record, members) if wanted else members) if each.ref]
    meant = controls_of_row(state, record, meant, screen)
    if meant and record.command and (command := known.get(record.command.key)):
        meant, wanted = find_commands_named(command, meant, wanted or ""), command
    if not meant:
        reason = (
            say("I don’t see “{name}” on this page.", name=shorten(wanted, CANDIDATE_CHARS))
            if wanted
            else say("I don’t see any {input:lower} on this page.", input=record.slot.label)
        )
        return observed.replace(target="missing", reason=reason, lacks_record=bool(wanted))
    attempt = state.attempt
    used = [each for each in meant if attempt.acted and attempt.used and each.ref == attempt.used.ref]
    choices = [Choice(ref=each.ref or "", text=record.of(each)) for each in meant]
    way = "found" if changes else "exact"
    observed = observed.replace(target="found", way=way, changes=changes, choices=choices)
    if len(used or meant) == 1:
        return observed.replace(ref=(used or meant)[0].ref)
    return observed.replace(
        area=bounding_box([_in_document(box_of(each), screen.provenance) for each in meant])
    )


def _first_undone(state: State, steps: Sequence[StepPlan], screen: Screen) -> int | None:
    """Return the first entry step whose field lost its value, as when someone leaves a form and returns."""
    undone = None
    for index, step in reversed(list(enumerate(steps[: state.index]))):
        if step.logic:
            break
        is_beside = state.outcomes[index] == "omitted" or step.kind != "action"
        if is_beside or (step.binding.record and step.action in ENTRIES):
            continue
        if step.action not in ENTRIES:
            break
        held = [each for each in step.success if isinstance(each, ElementIs | ElementValue)]
        is_lost = not all(validate_precondition(each, screen, step.target).holds for each in held)
        if is_lost and step.target and find_element(step.target, screen).status == "found":
            undone = index
    return undone


def _with_target(
    observed: ScreenObservation, target: Target, screen: Screen, find: Callable[[Target, Screen], Resolution]
) -> ScreenObservation:
    if target.surface:
        # A button beside the canvas may have the same words as the one drawn on it.
        screen = screen.replace(elements=[each for each in screen.elements if each.tag == READ_TEXT])
    found = find(target, screen)
    observed = observed.replace(target=found.status, confidence=found.confidence, reason=found.reason)
    if found.index is None:
        if target.element is None and not screen.text_read:
            return observed.replace(target="unread")
        is_ambiguous = found.status == "ambiguous"
        return observed.replace(candidates=_candidates(found, screen)) if is_ambiguous else observed
    observed = observed.replace(way="found" if found.changes else "exact", changes=found.changes)
    if screen.app and found.method:
        observed = observed.replace(evidence=Evidence(method=found.method, confidence=found.confidence))
    element = screen.elements[found.index]
    is_itself = found.method != "ocr" or target.anchor_is_label
    if is_itself and element.ref:
        return observed.replace(ref=element.ref)
    area = _in_document(box_of(element), screen.provenance)
    return observed.replace(area=area if is_itself else _area_from_anchor(area, target))


def _candidates(found: Resolution, screen: Screen) -> list[CandidateView]:
    """Return the candidates to offer, likeliest first and numbered in the page's order."""
    least = MIN_CANDIDATE_SHARE * max((each.confidence for each in found.candidates), default=0)
    likely = [each.index for each in found.candidates if each.confidence >= least]
    shortlist = [index for index in likely if screen.elements[index].ref][: limits.CANDIDATES]
    return [
        CandidateView(
            number=sorted(shortlist).index(index) + 1,
            ref=(element := screen.elements[index]).ref or "",
            label=shorten(element.label, CANDIDATE_CHARS),
            nearby=shorten(_context_text(element), CANDIDATE_CHARS),
        )
        for index in shortlist
    ]


def _context_text(element: Element) -> str:
    nearby = (element.nearby or "").replace("\n", " ").removesuffix(f" {element.label}")
    texts = (element.row, nearby, element.dialog)
    return next((each for each in texts if each and each != element.label), "")


def _area_from_anchor(anchor: Rect, target: Target) -> Rect:
    """Return the control's area, assuming that its offset from the text anchor is as recorded."""
    if not (target.place and target.ocr and target.ocr.rect_px):
        return anchor
    place, then = (_in_document(rect, target.provenance) for rect in (target.place, target.ocr.rect_px))
    (now_x, now_y), (then_x, then_y) = centre(anchor), centre(then)
    area = (place[0] + now_x - then_x, place[1] + now_y - then_y, place[2], place[3])
    return area if target.element else grown(area, PADDING)


def _find_drop(destination: Target, screen: Screen) -> Drop | None:
    place = find_destination(destination, screen)
    if not (place and place.ref and place.rect_px):
        return None
    return Drop(ref=place.ref, area=_in_document(place.rect_px, screen.provenance))


def _in_document(rect: Rect, provenance: Provenance | None) -> Rect:
    return to_document(rect, provenance or Provenance())
