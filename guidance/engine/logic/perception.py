"""Turning a screen into an observation, for a step that Stepmark does itself."""

from collections.abc import Mapping, Sequence

from core.conditions.evaluation import Verdict, validate_precondition
from core.conditions.page_types import page_type
from core.conditions.types import UrlMatches, page_says
from core.language.text import fold, mentions, shorten
from core.logic import LIST_TESTS, VALUE_TESTS, Logic
from core.messages import say, sentences
from core.resolver import find_element, target_name
from core.resolver.sameness import is_same_label
from core.resolver.translation import is_like_recorded_page
from core.screen.bindings import Slot
from core.screen.elements import FIELD_ROLES, MASK, Screen
from core.screen.lists import ListTarget, PageList
from core.screen.targets import Target
from core.screen.typed_values import NO, compare, is_same_text
from core.screen.urls import origin_matches, origin_of
from guidance.engine import values
from guidance.engine.logic import lists
from guidance.engine.logic_state import Finding
from guidance.engine.screen_observation import ScreenObservation
from guidance.engine.state import State
from guidance.engine.step_plans import StepPlan


def observe(state: State, steps: Sequence[StepPlan], screen: Screen) -> ScreenObservation:
    step, reading = steps[state.index], screen.reading
    verdicts = _page_verdicts(step.rows_from or step, screen, is_later=_is_a_later_page(state, step, screen))
    observed = ScreenObservation(step=state.index, preconditions=verdicts)
    is_answer = reading is not None and reading.step == state.index + 1
    is_quiet = bool(is_answer and reading and reading.is_quiet and reading.turn == (state.turn or 0))
    finding = Finding(url=screen.url or "", document=screen.document or "", is_quiet=is_quiet)
    if not observed.is_on_page:
        return observed.replace(finding=finding.replace(doubt=say("This is not the page for this step.")))
    read = list(values.read_variables(state, step.binding, screen))
    # A value that the page no longer shows is not known.
    stale = {each.slot.key for each in step.binding.reads}
    known = {key: each for key, each in state.known_plain.items() if key not in stale}
    found = _find(state, step, known | {each.key: each.value for each in read}, screen, is_answer=is_answer)
    is_quiet = is_quiet or not state.spec.needs_page
    finding = found.replace(url=finding.url, document=finding.document, is_quiet=is_quiet)
    # A page that is still loading may lack what will come, and may still show what is about to go.
    return observed.replace(values=read, finding=finding if is_quiet else finding.replace(holds=None))


def _is_a_later_page(state: State, step: StepPlan, screen: Screen) -> bool:
    """Whether the run has come here by turning the list's pages, whose addresses may be of any form."""
    walk, loop = state.walk, state.loop
    if loop and loop.step == state.index and screen.url == loop.last_url:
        return True
    has_turned = walk is not None and (walk.pages > 1 or (walk.move is not None and walk.move.kind == "next"))
    # Without the list, an error page would pass for its end.
    return has_turned and lists.find_list(step, screen).listed is not None


def _page_verdicts(step: StepPlan, screen: Screen, *, is_later: bool) -> list[Verdict]:
    addresses = [] if is_later else [each for each in step.preconditions if isinstance(each, UrlMatches)]
    verdicts = [validate_precondition(each, screen) for each in addresses]
    if step.origins and not any(origin_matches(origin, screen.url) for origin in step.origins):
        verdicts.append(
            Verdict(
                holds=False,
                confidence=1,
                reason=say("{origin} is another site.", origin=origin_of(screen.url)),
            )
        )
    return verdicts


def _find(
    state: State, step: StepPlan, known: Mapping[str, str], screen: Screen, *, is_answer: bool
) -> Finding:
    logic, operands = step.logic or Logic(), step.binding.operands or []
    if logic.test == "given":
        return _test_given(state, operands[0], known)
    if lacking := next((each for each in operands if each.key not in known), None):
        return Finding(doubt=say("I don’t know “{label}”.", label=lacking.label))
    texts = [*(known[each.key] for each in operands), logic.text]
    if logic.test in VALUE_TESTS:
        return _compare_values(logic, operands[0], *texts[:2])
    if state.spec.items or not (state.spec.needs_page and is_answer):
        return Finding()
    if logic.test == "control":
        finding = _test_control(step.target or Target(), screen)
    elif logic.test == "text":
        finding = _test_text(step, texts[0], screen, is_a_value=bool(operands))
    else:
        finding = _read_list(state, step, texts[0], screen)
    is_missing = finding.holds is (logic.test == "empty") or (finding.listed and finding.holds is None)
    doubt = _page_doubt(step.rows_from or step, screen) if is_missing else None
    return finding.replace(holds=None, doubt=doubt) if doubt else finding


def _page_doubt(step: StepPlan, screen: Screen) -> str | None:
    """Return why this page may lack something that the app has."""
    if screen.reading and screen.reading.has_failed:
        return say("The app has not answered all of the page’s requests.")
    if screen.reading and screen.reading.is_private and not (step.logic and step.logic.test == "control"):
        return say("The site’s privacy rules keep me from reading the page.")
    if error := next((each.label for each in screen.messages if each.now.invalid), None):
        return page_says(shorten(error, 200))
    if page_type(screen) == "login" and not (step.logic and step.logic.test in ("control", "text")):
        return say("The app asks for a sign-in.")
    if not screen.elements or (step.target and not is_like_recorded_page(step.target, screen)):
        return say("This does not look like the page that the step was made on.")
    return None


def _test_given(state: State, slot: Slot, known: Mapping[str, str]) -> Finding:
    value = known.get(slot.key)
    if value is None and not (state.is_piloted or slot.key in (state.left_empty or ())):
        return Finding(doubt=say("I don’t know “{label}”.", label=slot.label))
    holds = value is not None and not (slot.type == "yes_no" and value == NO)
    return Finding(
        holds=holds,
        reason=_describe_value(slot, value) if value else say("“{label}” is empty.", label=slot.label),
    )


def _describe_value(slot: Slot, value: str) -> str:
    return say("“{label}” is “{value}”.", label=slot.label, value=shorten(value, 60))


def _compare_values(logic: Logic, slot: Slot, value: str, other: str) -> Finding:
    reason, orders = _describe_value(slot, value), compare(value, other)
    if logic.test == "exceeds":
        answers = {each > 0 for each in orders}
    elif is_same_text(value, other):
        answers = {True}
    elif slot.type in ("number", "date") and orders:
        answers = {each == 0 for each in orders}
    else:
        # 1.10 and 1.1 are one amount, and two versions.
        answers = {False, 0 in orders or fold(value) == fold(other)}
    if len(answers) != 1:
        doubt = say("I can’t tell how that compares with “{other}”.", other=shorten(other, 60))
        return Finding(doubt=sentences(reason, doubt))
    return Finding(holds=answers.pop(), reason=reason)


def _test_control(target: Target, screen: Screen) -> Finding:
    found = find_element(target, screen, careful=True)
    if found.index is not None and is_same_label(target, Target(dom=screen.elements[found.index])):
        return Finding(holds=True, reason=say("The page has {name}.", name=target_name(target)))
    has_its_label = target.label and any(fold(each.label) == fold(target.label) for each in screen.elements)
    is_likely = found.index is not None or any(each.confidence > 1 / 2 for each in found.candidates)
    if not (is_likely or has_its_label) and (found.status == "missing" or target.label):
        return Finding(holds=False, reason=say("The page lacks {name}.", name=target_name(target)))
    return Finding(
        doubt=say("Something here is like {name}, but I am not sure of it.", name=target_name(target))
    )


def _test_text(step: StepPlan, text: str, screen: Screen, *, is_a_value: bool) -> Finding:
    """Look for a text. A run's own value has to stand alone, since “No results for …” has it too."""
    shown = [
        words
        for each in screen.elements
        if each.role not in FIELD_ROLES
        for words in (each.text, each.name)
        if words and fold(text) in fold(words)
    ]
    sought = shorten(text, 60)
    if any(is_same_text(each, text) if is_a_value else mentions(each, text) for each in shown):
        return Finding(holds=True, reason=say("The page says “{sought}”.", sought=sought))
    if near := next((each for each in shown if mentions(each, text)), None):
        return Finding(
            doubt=say(
                "The page has “{sought}” only as a part of “{near}”.", sought=sought, near=shorten(near, 80)
            )
        )
    if step.is_translated(screen) and not is_a_value:
        return Finding(
            doubt=say(
                "The page is in another language, and may have other words for “{sought}”.", sought=sought
            )
        )
    return Finding(holds=False, reason=say("The page does not say “{sought}”.", sought=sought))


def _read_list(state: State, step: StepPlan, text: str, screen: Screen) -> Finding:
    found, test = lists.find_list(step, screen), step.logic.test if step.logic else None
    view = lists.view_of(found, step, screen, state.loop if step.kind == "repeat" else None)
    if found.doubt or test not in LIST_TESTS:
        is_masked = any(MASK in each.name for each in found.rows)
        return Finding(
            listed=view, doubt=found.doubt or (say("The rows’ names are masked.") if is_masked else None)
        )
    view = view.replace(rows=[], header=[])
    if test == "empty":
        reason = say("The list has rows.") if found.rows else say("The list is empty.")
        return Finding(holds=not found.rows, reason=reason, listed=view)
    finding = _test_row(found, step.target.in_list if step.target else None, text)
    # A waiting step keeps to its page.
    is_all = step.kind == "wait" and not finding.doubt and finding.holds is None
    return finding.replace(listed=view, holds=False if is_all else finding.holds)


def _test_row(found: lists.Found, pointed: ListTarget | None, text: str) -> Finding:
    """Look in the column that was pointed at. The text in another may or may not mean this record."""
    listed, sought = found.listed or PageList(selector=""), shorten(text, 60)
    column = _column_of(pointed, listed) if pointed else None
    cells = [(at, cell) for row in found.rows for at, cell in enumerate(row.cells)]
    own = [cell for at, cell in cells if column in (at, None)]
    if MASK in text:
        return Finding(doubt=say("The value to look for is masked."))
    if any(is_same_text(each, text) for each in own):
        return Finding(holds=True, reason=say("The list has “{sought}”.", sought=sought))
    for at, cell in cells:
        start, is_cut = cell.removesuffix("...").rstrip("… "), cell.endswith(("…", "..."))
        if is_same_text(cell, text):
            heading = "".join(listed.header[at:][:1])
            return Finding(
                doubt=say("The list has “{sought}”, but under “{heading}”.", sought=sought, heading=heading)
            )
        may_be = fold(cell) == fold(text) or (is_cut and start and fold(text).startswith(fold(start)))
        if may_be and column in (at, None):
            return Finding(
                doubt=say(
                    "The list has “{cell}”, which may be “{sought}”.", cell=shorten(cell, 60), sought=sought
                )
            )
    if column == -1 and cells:
        return Finding(doubt=say("The list no longer has the column that was pointed at."))
    if listed.sought != text and any(MASK in each for each in own):
        return Finding(doubt=say("The list’s cells are masked."))
    return Finding(reason=say("The list does not have “{sought}”.", sought=sought))


def _column_of(pointed: ListTarget, listed: PageList) -> int | None:
    """Find the column by its name or, as on a translated page, by its place. -1 if it is gone."""
    if pointed.column is None:
        return None
    if pointed.column_name in listed.header:
        return listed.header.index(pointed.column_name)
    return pointed.column if len(listed.header) == len(pointed.header) else -1
