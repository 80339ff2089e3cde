"""Gives steps another target, and brings their wording and checks along."""

from collections.abc import Sequence
from dataclasses import dataclass
from uuid import UUID

from core import limits
from core.conditions.types import AboutElement, Condition
from core.language.text import fold, mentions
from core.resolver.sameness import by_name, is_same_label, names, succeeding
from core.screen.targets import Target
from procedures.models import Procedure, Step, Version
from procedures.services import drafts
from procedures.services.publishing import release
from recorder.mining.wording import quoted
from recorder.models import Screenshot
from teams.models import User


@dataclass(frozen=True)
class Retarget:
    key: UUID
    target: Target
    screenshot: Screenshot | None


def publish_retargeted(procedure: Procedure, changes: Sequence[Retarget], by: User | None) -> Version:
    """The published version with only these changes. A draft gets them too, and stays a draft.

    The caller holds the procedure's row.
    """
    version = drafts.copy_of(procedure.current, number=procedure.next_number())
    retarget(version, changes)
    if procedure.draft:
        retarget(procedure.draft, changes)
        # Undoing an earlier edit would undo this as well.
        drafts.forget_edits(procedure.draft)
    return release(procedure, version, by)


def retarget(version: Version, changes: Sequence[Retarget], *, keeps_looks: bool = True) -> None:
    """Without `keeps_looks` the old control was the wrong one, rather than an older look of this."""
    steps = list(version.steps.all())
    for change in changes:
        _retarget(steps, change, keeps_looks)
    fields = ["target", "screenshot", "markup", "instruction", "preconditions", "success_conditions"]
    for step in steps:
        if not keeps_looks and step.key in [each.key for each in changes]:
            step.effects, step.access = None, ""  # They were the wrong control's.
    Step.objects.bulk_update(steps, [*fields, "effects", "access"])


def reworded(instruction: str, old: Target, new: Target) -> str:
    """The last quotation of the old label is the control's: an earlier one may be a value."""
    rows = [(each.element.row or "") if each.element else "" for each in (old, new)]
    for before, after in filter(all, [(old.label, new.label), (rows[0], rows[1])]):
        for marks in ("“{}”", '"{}"'):
            start, found, end = instruction.rpartition(marks.format(quoted(before)[1:-1]))
            if found and len(changed := start + quoted(after) + end) <= limits.INSTRUCTION_CHARS:
                instruction = changed
                break
    return instruction


def keeps_old_label(instruction: str, old: Target, new: Target) -> bool:
    """Whether it would still name the control as it was, since only a quotation is reworded."""
    if not old.label or is_same_label(old, new):
        return False
    text = fold(reworded(instruction, old, new))
    if mentions(new.label, old.label):
        text = text.replace(fold(quoted(new.label)[1:-1]), " ")
    return mentions(text, old.label)


def _retarget(steps: list[Step], change: Retarget, keeps_looks: bool) -> None:
    step = next((each for each in steps if each.key == change.key), None)
    if step is None or (old := step.bundle) is None:
        return
    # A success condition is checked on the next step's page. The same name elsewhere is another control.
    steps = [each for each in steps if each.kind == Step.Kind.ACTION]
    for each, following in zip(steps, [*steps[1:], steps[-1]], strict=True):
        if each.shares_page_with(step):
            each.preconditions = [
                _redirected(one, old, change.target, keeps_looks).as_json() for one in each.before
            ]
        if each is step or following.shares_page_with(step):
            each.success_conditions = [
                _redirected(one, old, change.target, keeps_looks).as_json() for one in each.after
            ]
    step.instruction = reworded(step.instruction, old, change.target)
    step.target = (succeeding(old, change.target) if keeps_looks else change.target).as_json()
    # The old screenshot would get its marker in the wrong place.
    step.screenshot, step.markup = change.screenshot, {}


def _redirected(condition: Condition, old: Target, new: Target, keeps_looks: bool) -> Condition:
    if not (isinstance(condition, AboutElement) and condition.target and names(condition.target, old)):
        return condition
    has_name = new.element and new.element.role and new.label
    reference = by_name(new.element) if new.element and has_name and not condition.target.dom else new
    return condition.replace(target=succeeding(condition.target, reference) if keeps_looks else reference)
