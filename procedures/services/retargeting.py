"""Replacement of steps' targets, with the matching changes to their instructions and conditions."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from uuid import UUID

from composer.text.documents import Inline, Text
from core import limits
from core.conditions.types import AboutElement, Condition
from core.language.text import fold, mentions
from core.messages import Message, with_values_changed
from core.resolver.sameness import is_same_label, refers_to, supersede_target, target_by_name
from core.resolver.translation import are_different_languages, language_key
from core.screen.elements import Screen
from core.screen.targets import Target
from procedures import rich_text
from procedures.models import Procedure, Step, Version
from procedures.services import drafts
from procedures.services.condition_changes import replace_conditions
from procedures.services.publishing import release
from recorder.mining.wording import clean_label, quoted
from recorder.models import Screenshot
from teams.models import User


@dataclass(frozen=True)
class Retarget:
    key: UUID
    target: Target
    screenshot: Screenshot | None


def publish_retargeted(
    procedure: Procedure,
    changes: Sequence[Retarget],
    by: User | None,
    replacements: Sequence[tuple[Condition, Condition]] = (),
) -> Version:
    """Publish a version that differs only in these targets and conditions. Hold the procedure's lock.

    A draft gets the same changes, and stays a draft.
    """
    version = drafts.copy_version(procedure.current, number=procedure.next_number())
    for each in filter(None, [version, procedure.draft]):
        retarget(each, changes)
        replace_conditions(each, replacements)
    if procedure.draft:
        # Undoing an earlier edit would undo this as well.
        drafts.clear_history(procedure.draft)
    return release(procedure, version, by)


def retarget(version: Version, changes: Sequence[Retarget], *, is_same_control: bool = True) -> None:
    """Replace targets. `is_same_control` keeps each old target as an alternative, with the step's effects."""
    steps = list(version.steps.all())
    for change in changes:
        _retarget(steps, change, is_same_control)
    fields = [
        "target",
        "screenshot",
        "markup",
        "instruction",
        "rich_instruction",
        "preconditions",
        "success_conditions",
        "labels",
    ]
    for step in steps:
        if not is_same_control and step.key in [each.key for each in changes]:
            step.effects, step.access = None, ""  # They were the wrong control's.
    Step.objects.bulk_update(steps, [*fields, "effects", "access"])


def reword(instruction: str, old: Target, new: Target) -> str:
    """Replace the last quotation of the old label and row. An earlier quotation may be a value."""
    if are_different_languages(old.language, new.language):
        return instruction
    if isinstance(instruction, Message):
        return with_values_changed(instruction, lambda text: reword(f"“{text}”", old, new)[1:-1])
    rows = [(each.element.row or "") if each.element else "" for each in (old, new)]
    labels = [(clean_label(old), clean_label(new)), (old.label, new.label)]
    for before, after in filter(all, [*labels, (rows[0], rows[1])]):
        for marks in ("“{}”", '"{}"'):
            start, found, end = instruction.rpartition(marks.format(quoted(before)[1:-1]))
            if found and len(changed := start + quoted(after) + end) <= limits.GUIDE_TEXT_CHARS:
                instruction = changed
                break
    return instruction


def keeps_old_label(instruction: str, old: Target, new: Target) -> bool:
    """Whether the instruction would still have the old label, since only a quotation is reworded."""
    if not old.label or is_same_label(old, new) or are_different_languages(old.language, new.language):
        return False
    text = fold(reword(instruction, old, new))
    if mentions(new.label, old.label):
        text = text.replace(fold(quoted(new.label)[1:-1]), " ")
    return mentions(text, old.label)


def _retarget(steps: list[Step], change: Retarget, is_same_control: bool) -> None:
    step = next((each for each in steps if each.key == change.key), None)
    if step is None or (old := step.parsed_target) is None:
        return
    if is_same_control and are_different_languages(old.language, change.target.language):
        # The guide keeps its own language.
        language = language_key(old, Screen(language=change.target.language))
        step.labels = step.labels | {language: change.target.label}
        step.target = _with_alternative(old, change.target).as_json()
        return
    step.labels = step.labels if is_same_control and is_same_label(old, change.target) else {}
    redirect = partial(_retarget_condition, old=old, new=change.target, is_same_control=is_same_control)
    # A success condition is tested on the next step's page. The same name elsewhere is another control.
    steps = [each for each in steps if each.kind == Step.Kind.ACTION]
    for each, following in zip(steps, [*steps[1:], steps[-1]], strict=True):
        if each.shares_page_with(step):
            each.preconditions = [redirect(one).as_json() for one in each.before]
        if each is step or following.shares_page_with(step):
            each.success_conditions = [redirect(one).as_json() for one in each.after]
    _rename_bold_label(step, old, change.target)
    step.reword(reword(step.instruction, old, change.target))
    step.target = (supersede_target(old, change.target) if is_same_control else change.target).as_json()
    # The old screenshot would get its marker in the wrong place.
    step.screenshot, step.markup = change.screenshot, {}


def _rename_bold_label(step: Step, old: Target, new: Target) -> None:
    """Replace the old label where it stands in bold, which is how written guides name a control."""

    def rename(node: Inline) -> Inline:
        is_label = isinstance(node, Text) and "bold" in node.marks and node.text == clean_label(old)
        return node.replace(text=clean_label(new)) if is_label else node

    if step.rich_instruction and new.label and not are_different_languages(old.language, new.language):
        document = step.document.map_inlines(lambda children: map(rename, children))
        step.instruction, step.rich_instruction = rich_text.to_stored(document)


def _with_alternative(target: Target, other: Target) -> Target:
    alternatives = [other.replace(alternatives=None), *(target.alternatives or ())]
    return target.replace(alternatives=alternatives[: limits.TARGET_ALTERNATIVES])


def _retarget_condition(condition: Condition, old: Target, new: Target, is_same_control: bool) -> Condition:
    if not (isinstance(condition, AboutElement) and condition.target and refers_to(condition.target, old)):
        return condition
    has_name = new.element and new.element.role and new.label
    reference = target_by_name(new.element) if new.element and has_name and not condition.target.dom else new
    return condition.replace(
        target=supersede_target(condition.target, reference) if is_same_control else reference
    )
