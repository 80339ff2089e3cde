"""Proposes a branch where another recording differs from the draft, and what tells the two apart."""

import uuid
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import takewhile
from typing import Any

from core import limits
from core.errors import Conflict, Invalid
from core.language.text import fold, is_volatile, mentions, stable_text
from core.logic import DECISION
from core.messages import say, say_count
from core.resolver import find_element
from core.screen.elements import FIELD_ROLES, MASK, MESSAGE_ROLES, Screen
from core.screen.typed_values import is_same_text
from core.screen.urls import url_pattern
from infra.languages import words
from procedures import loops
from procedures.models import Procedure, Step
from procedures.services import drafts, from_recordings, logic_steps
from recorder.models import RecordedEvent, Recording
from teams.models import Membership

YES, NO = DECISION
QUESTION = say("Which way applies this time?")
WAYS = [say("The first way"), say("The other way")]


@dataclass(frozen=True)
class Test:
    """Something on the page by which a run could tell the two ways apart."""

    own_answer: str
    """The answer after which the draft's steps are done."""
    settings: dict[str, Any]
    control_of: Step | None = None
    sentence: str = ""


@dataclass(frozen=True)
class Proposal:
    at: int
    """The index at which the two ways part."""
    own: list[Step]
    other: list[Step]
    tests: list[Test] = field(default_factory=list)


def propose(procedure: Procedure, recording: Recording) -> Proposal:
    steps, recorded = list(procedure.latest.steps.all()), from_recordings.recorded_steps(recording)
    actions = [each for each in steps if each.kind == Step.Kind.ACTION]
    start = _shared_length(actions, recorded)
    end = _shared_length(actions[start:][::-1], recorded[start:][::-1])
    ours, other = actions[start : len(actions) - end], recorded[start : len(recorded) - end]
    if not (ours or other):
        raise Conflict(say("This recording does the same steps as the draft."), field="recording")
    at = actions[start].position if actions[start:] else actions[-1].position + 1 if actions else 0
    own = steps[at : ours[-1].position + 1] if ours else []
    if len({each.only_if for each in own}) > 1 or any(each.options for each in own):
        raise Conflict(say("The draft has a branch there already. Record the steps for its answer instead."))
    proposal = Proposal(at, own, other)
    our_screen, their_screen = _screen_at(actions, start), _screen_at(recorded, start, recording)
    if our_screen and their_screen:
        tests = _tests(proposal, actions, recorded, our_screen, their_screen)
        worded = (replace(each, sentence=_decision(each, steps, at).words) for each in tests)
        proposal.tests.extend(list({each.sentence: each for each in worded}.values())[: limits.CANDIDATES])
    return proposal


def add_branch(
    member: Membership, procedure: Procedure, recording: Recording, test: int | None = None
) -> Step:
    """Add the proposed branch, decided by one of its tests, or with None by a question to the person."""
    with drafts.locked_update(member, procedure, say("adding a branch")) as draft:
        proposal, steps = propose(procedure, recording), list(draft.steps.all())
        if test is None:
            ways = list(map(words, WAYS))
            step = Step(
                version=draft, kind=Step.Kind.QUESTION, action="other", instruction=QUESTION, options=ways
            )
            own_answer = ways[0]
        elif test in range(len(proposal.tests)):
            step, own_answer = (
                _decision(proposal.tests[test], steps, proposal.at),
                proposal.tests[test].own_answer,
            )
        else:
            raise Invalid(
                say_count(
                    "There are {count} tests, counted from 0.",
                    "There are {count} tests, counted from 0.",
                    len(proposal.tests),
                ),
                field="test",
            )
        end = proposal.at + len(proposal.own)
        steps.insert(proposal.at, step)
        if proposal.own:
            step.depends_on, step.on_answer = proposal.own[0].depends_on, proposal.own[0].on_answer
        loops.place(step, steps)
        for each in steps[proposal.at + 1 : end + 1]:
            each.depends_on, each.on_answer = step.key, own_answer
            each.save(update_fields=["depends_on", "on_answer"])
        branch = {
            "depends_on": step.key,
            "on_answer": next(each for each in step.options if each != own_answer),
        }
        steps[end + 1 : end + 1] = [
            Step(**each.content | branch | {"key": uuid.uuid4()}) for each in proposal.other
        ]
        drafts.set_steps(draft, steps)
    return drafts.get_step(procedure.latest, step.key)


def _shared_length(ours: Sequence[Step], theirs: Sequence[Step]) -> int:
    return len(list(takewhile(lambda pair: _is_same(*pair), zip(ours, theirs, strict=False))))


def _is_same(one: Step, other: Step) -> bool:
    first, second = (each.parsed_target.control if each.parsed_target else None for each in (one, other))
    if one.action != other.action or not (first and second):
        return one.action == other.action and url_pattern(one.url) == url_pattern(other.url)
    is_a_records = one.bound.record and other.bound.record and one.bound.record.is_only_a_name
    is_named_alike = bool(is_a_records) or stable_text(first.label) == stable_text(second.label)
    return first.role == second.role and is_named_alike and other.shares_page_with(one)


def _screen_at(steps: Sequence[Step], at: int, recording: Recording | None = None) -> Screen | None:
    """Return the recorded screen before the step at `at`, or after the last step if there is none."""
    if not steps:
        return None
    step, events = steps[min(at, len(steps) - 1)], RecordedEvent.objects.filter(team=steps[0].team_id)
    own = (
        events.filter(pk=step.key)
        if recording
        else events.filter(screenshot=step.screenshot_id).exclude(screenshot=None)
    )
    event = next((each for each in own.order_by("created_at") if each.event.type == step.action), None)
    row = event and (event.screen_before if at < len(steps) else event.screen_after)
    return row.screen if row else None


def _tests(
    proposal: Proposal, actions: Sequence[Step], recorded: Sequence[Step], ours: Screen, theirs: Screen
) -> Iterator[Test]:
    """Yield the tests that one screen passes and the other fails, those that suit any record first."""
    examples = [
        {each.bound.enters.key: each.example for each in steps if each.bound.enters and each.example}
        for steps in (actions, recorded)
    ]
    for key, example in examples[0].items():
        if key in examples[1] and (is_ours := _shows(ours, example)) != _shows(theirs, examples[1][key]):
            yield Test(YES if is_ours else NO, {"test": "text", "value": key})
    ways = ((proposal.own, ours, theirs, YES), (proposal.other, theirs, ours, NO))
    for steps, _, elsewhere, answer in ways:
        target = steps[0].parsed_target if steps and not steps[0].bound.record else None
        if target and find_element(target, elsewhere, careful=True).status == "missing":
            yield Test(answer, {"test": "control"}, steps[0])
    values = [each for own in examples for each in own.values()]
    for _, here, elsewhere, answer in ways:
        said = [each.label for each in elsewhere.elements]
        for text in (each.label for each in here.with_role("heading", *MESSAGE_ROLES)):
            is_fixed = (
                text
                and MASK not in text
                and not is_volatile(text)
                and not any(mentions(text, each) for each in values)
            )
            if is_fixed and not any(fold(text) in fold(each) for each in said):
                yield Test(answer, {"test": "text", "text": text})


def _shows(screen: Screen, text: str) -> bool:
    return any(each.role not in FIELD_ROLES and is_same_text(each.label, text) for each in screen.elements)


def _decision(test: Test, steps: Sequence[Step], at: int) -> Step:
    step = Step(version=steps[0].version, kind=Step.Kind.DECIDE, action="other", options=DECISION)
    if source := test.control_of:
        step.target, step.screenshot_id, step.site, step.url = (
            source.target,
            source.screenshot_id,
            source.site,
            source.url,
        )
    logic_steps.configure(step, [*steps[:at], step, *steps[at:]], **test.settings)
    return step
