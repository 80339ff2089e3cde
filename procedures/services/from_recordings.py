"""Draft edits made from a recording: add steps, pick a control, or give written steps their targets."""

import re
import uuid
from collections.abc import Collection, Mapping, Sequence
from itertools import groupby, pairwise

from core.errors import Conflict, Invalid
from core.language.vocabulary import terms_of, words_of
from core.logic import EACH_ROW
from core.messages import say
from core.resolver import with_lookalikes
from core.screen.framing import Markup
from procedures.models import Procedure, Step
from procedures.services import drafts
from procedures.services.creation import build_recorded_step
from procedures.services.retargeting import Retarget, retarget
from procedures.services.step_order import locked_step_list
from recorder.models import Recording
from recorder.services.merging import merge_recording, step_sentence
from teams.models import Membership

# An instruction names a control if it has at least this share of the words in the control's label.
MIN_OVERLAP = 0.5


def recorded_steps(recording: Recording) -> list[Step]:
    """Build unsaved steps from a recording, each with its event's id as its key."""
    steps = []
    for merged in merge_recording(recording):
        steps.append(step := build_recorded_step(recording.team, merged))
        step.instruction = step_sentence(merged.example, merged.step.binding)
    if not steps:
        raise Conflict(say("Nothing was done in this recording."), field="recording")
    return steps


def insert(
    member: Membership,
    procedure: Procedure,
    recording: Recording,
    *,
    after: uuid.UUID | None = None,
    events: Collection[uuid.UUID] | None = None,
    answer: str = "",
) -> None:
    """Add the steps after `after`. With `answer`, they are done for that answer to it, after its others."""
    new = [each for each in recorded_steps(recording) if events is None or each.key in events]
    if not new:
        raise Invalid(say("Choose at least one step."), field="events")
    with locked_step_list(member, procedure, after, say("recording more steps")) as (steps, at):
        copies = [_copy_into_branch(step, steps[at]) if after else _with_new_key(step) for step in new]
        if after and (answer or steps[at].kind == Step.Kind.REPEAT):
            if (answer := answer or EACH_ROW) not in steps[at].options:
                raise Invalid(say("That step has no such answer."), field="answer")
            for each in copies:
                each.depends_on, each.on_answer = after, answer
            at = at if answer == EACH_ROW else _end_of_branches(steps, at)
        steps[at + 1 : at + 1] = copies
        _set_site(procedure, new)


def find_picked(recording: Recording, key: uuid.UUID) -> Retarget:
    """Return a retargeting to the last control that was used in the recording."""
    for row in recording.events.reverse():
        if (target := row.event.target) and target.element and row.event.type != "hover":
            return Retarget(key, with_lookalikes(target, row.screen_before.screen), row.screenshot)
    raise Conflict(say("No control was picked in this recording."), field="recording")


def last_url(recording: Recording) -> str:
    return next((row.event.url for row in recording.events.reverse() if row.event.url), "")


def pick(member: Membership, procedure: Procedure, key: uuid.UUID, recording: Recording) -> None:
    change = find_picked(recording, key)
    with drafts.locked_update(member, procedure, say("picking a control")) as draft:
        step = drafts.get_step(draft, key)
        if step.kind != Step.Kind.ACTION or step.parsed_target is None:
            raise Conflict(say("This step has no control."), field="step")
        if (record := step.bound.record) and not (change.target.element and record.of(change.target.element)):
            raise Conflict(
                say("This control does not show which record it belongs to, so no run could find it.")
            )
        retarget(draft, [change], is_same_control=False)


def list_unattached(procedure: Procedure) -> list[Step]:
    return [
        step for step in procedure.latest.steps.all() if step.kind == Step.Kind.MANUAL and not step.target
    ]


def match(written: Sequence[Step], recorded: Sequence[Step]) -> dict[uuid.UUID, uuid.UUID]:
    """Map each recorded step's key to the key of the written step that it performs, keeping their order.

    Steps are first paired where an instruction names the control. Between two such pairs, runs of equal
    length are paired one to one. Any other recorded step joins the next pair, as the way to it.
    """
    best: list[tuple[float, list[tuple[int, int]]]] = [(0, [])] * len(written)
    for index, step in enumerate(recorded):
        earlier: tuple[float, list[tuple[int, int]]] = (0, [])
        for at, (total, pairs) in enumerate(list(best)):
            # Of two steps that name the same control, each should get its own use of it.
            start = max(earlier, (total - 0.01, pairs), key=lambda each: each[0])
            earlier = max(earlier, (total, pairs), key=lambda each: each[0])
            if (share := _label_overlap(step, written[at])) >= MIN_OVERLAP and start[0] + share > total:
                best[at] = start[0] + share, [*start[1], (index, at)]
    named = dict(max(best, key=lambda each: each[0], default=(0, []))[1])
    ends = [(-1, -1), *named.items(), (len(recorded), len(written))]
    for (index, at), (next_index, next_at) in pairwise(ends):
        if named and next_index - index == next_at - at:
            named |= zip(range(index + 1, next_index), range(at + 1, next_at), strict=True)
    homes = {index: named[min(n for n in named if n >= index)] for index in range(max(named, default=-1) + 1)}
    return {recorded[index].key: written[at].key for index, at in homes.items()}


def attach(
    member: Membership,
    procedure: Procedure,
    recording: Recording,
    homes: Mapping[uuid.UUID, uuid.UUID] | None = None,
) -> None:
    """Replace written steps with recorded ones. `homes` is as from `match`; other actions are left out."""
    recorded = recorded_steps(recording)
    with locked_step_list(member, procedure, None, say("following it in the app")) as (steps, _):
        written = {step.key: step for step in list_unattached(procedure)}
        homes = match(list(written.values()), recorded) if homes is None else homes
        recorded = [each for each in recorded if each.key in homes]
        order = [homes[each.key] for each in recorded]
        if not order or not written.keys() >= set(order):
            raise Invalid(say("Say for at least one action which written step it does."), field="steps")
        if order != sorted(order, key=lambda key: written[key].position):
            raise Invalid(
                say("The actions have to keep their order. Reorder the steps first."), field="steps"
            )
        for key, group in groupby(recorded, lambda each: homes[each.key]):
            at = steps.index(written[key])
            steps[at : at + 1] = _attach_actions(written[key], list(group))
        _set_site(procedure, recorded)


def _attach_actions(written: Step, actions: list[Step]) -> list[Step]:
    """Give the instruction to the action that it names. If it names several, it precedes them as a note."""
    named = [each for each in actions if _label_overlap(each, written) >= MIN_OVERLAP] or actions[-1:]
    steps = [_copy_into_branch(each, written) for each in actions]
    if len(named) > 1:
        plain = {"kind": Step.Kind.NOTE, "is_optional": False, "preconditions": [], "success_conditions": []}
        return [Step(**written.content | plain), *steps]
    own = steps[actions.index(named[0])]
    own.key, own.instruction, own.is_optional = written.key, written.instruction, written.is_optional
    own.rich_instruction = written.rich_instruction
    extra = [each for each in written.success_conditions if each not in own.success_conditions]
    own.success_conditions += extra
    if written.screenshot and not own.screenshot_id:
        whole = Markup(crop=(0, 0, written.screenshot.width, written.screenshot.height), hides_marker=True)
        own.screenshot, own.markup, own.alt_text = written.screenshot, whole.as_json(), written.alt_text
    steps[0].heading = written.heading
    return steps


def _label_overlap(recorded: Step, written: Step) -> float:
    label = set(terms_of(words_of(recorded.parsed_target.label if recorded.parsed_target else "")))
    instruction = set(terms_of(words_of(re.sub(r"['’]s\b", "", written.instruction))))
    return len(label & instruction) / max(len(label), 1)


def _end_of_branches(steps: Sequence[Step], at: int) -> int:
    """Return the index of the last step that depends on the one at `at`, directly or not."""
    keys: set[uuid.UUID | None] = {steps[at].key}
    for index, step in enumerate(steps):
        if step.depends_on in keys:
            keys.add(step.key)
            at = index
    return at


def _with_new_key(step: Step) -> Step:
    return Step(**step.content | {"key": uuid.uuid4()})


def _copy_into_branch(step: Step, neighbour: Step) -> Step:
    """Copy a step, with a new key, into its neighbour's branch."""
    step = _with_new_key(step)
    step.depends_on, step.on_answer = neighbour.depends_on, neighbour.on_answer
    return step


def _set_site(procedure: Procedure, steps: Sequence[Step]) -> None:
    procedure.site = procedure.site or next((step.site for step in steps if step.site), None)
    procedure.save()
