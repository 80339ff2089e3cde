"""Warnings about a repair that no number of runs can settle. A flagged repair is only accepted singly."""

from dataclasses import dataclass, replace

from core.effects.classifier import classify
from core.messages import say, sentences
from core.resolver import find_element, same_wording, target_name
from core.resolver.sameness import is_in_another_row, is_of_another_record
from core.screen.elements import Screen
from guidance.repairs.models import Repair
from procedures.models import Step
from procedures.services.retargeting import keeps_old_label


@dataclass(frozen=True)
class ReviewFlag:
    kind: str
    title: str
    advice: str


def review_flags_for(repair: Repair) -> list[ReviewFlag]:
    rules = (_conditions_flag, _redaction_flag) if repair.keeps_target else _RULES
    return [flag for rule in rules if (flag := rule(repair))]


def may_lead_to_a_write(step: Step) -> bool:
    """Whether it may write, or is the click that opens the confirmation of a step that may."""
    if step.may_write or step.action != "click":
        return step.may_write
    then = step.version.steps.filter(position__gt=step.position).order_by("position").first()
    return then is not None and then.action == "click" and then.may_write


def may_write(repair: Repair) -> bool:
    """Whether the step may write, with either its old control or the new one."""
    step = repair.current_step
    return may_lead_to_a_write(step) or classify(replace(step.facts, control=repair.after.control)).may_write


def _control_flag(repair: Repair) -> ReviewFlag | None:
    advice: str
    old, new = repair.before, repair.after
    otherwise = say("If the person only worked on another record, dismiss this.")
    if record := repair.current_step.bound.record:
        if not (new.element and record.of(new.element)):
            advice = say("The new control does not show whose it is, so no run could find it for its record.")
            return ReviewFlag("record", say("Not a record’s control"), advice)
        advice = say("Check that this control does the step for any record.")
        return ReviewFlag("record", say("One record of many"), advice)
    if is_in_another_row(old, new):
        return ReviewFlag(
            "record", say("Another row"), sentences(say("The new control is in another row."), otherwise)
        )
    if is_of_another_record(old, new, page=repair.step.url, has_twins=repair.has_twins):
        advice = sentences(say("The new control has another number, or leads to another record."), otherwise)
        return ReviewFlag("record", say("Another record"), advice)
    alone = Screen(elements=[new.element] if new.element else [], provenance=new.provenance)
    if find_element(old, alone).candidates:
        return _label_flag(repair)
    advice = say(
        "Stepmark would never take {new} for {old}: its words, icon, kind or dialog say that it "
        "does something else. Check that it does this step.",
        new=target_name(new),
        old=target_name(old),
    )
    return ReviewFlag("ruled_out", say("May do something else"), advice)


def _label_flag(repair: Repair) -> ReviewFlag | None:
    old, new = repair.before, repair.after
    if same_wording(old, new) or not may_write(repair):
        return None
    advice = say(
        "This step may change data, and its control no longer says or shows what {old} did. Check "
        "that {new} does the same: no more, and no less.",
        old=target_name(old),
        new=target_name(new),
    )
    return ReviewFlag("label", say("Another label on a write"), advice)


def _wording_flag(repair: Repair) -> ReviewFlag | None:
    if not keeps_old_label(repair.current_step.instruction, repair.before, repair.after):
        return None
    advice = say(
        "The instruction will still say {name}. Reword it in the procedure’s editor.",
        name=target_name(repair.before),
    )
    return ReviewFlag("wording", say("Old name in the instruction"), advice)


def _redaction_flag(repair: Repair) -> ReviewFlag | None:
    if not repair.procedure.is_redacted:
        return None
    advice = say("Something was redacted from this procedure. Check that the repair does not bring it back.")
    return ReviewFlag("redaction", say("Follows a redaction"), advice)


def _screenshot_flag(repair: Repair) -> ReviewFlag | None:
    if repair.screenshot_id or not repair.current_step.screenshot_id:
        return None
    advice = say("Accepting it now leaves the step with no screenshot. The next run may supply one.")
    return ReviewFlag("screenshot", say("No screenshot yet"), advice)


def _conditions_flag(repair: Repair) -> ReviewFlag | None:
    advice = say("No run has verified this. Make sure that the app shows it only when the step has worked.")
    return ReviewFlag("untried", say("Not verified"), advice)


def _untried_flag(repair: Repair) -> ReviewFlag | None:
    if repair.source_id or repair.confirmations.all():
        return None
    advice = say(
        "A check found this control but did not use it, as it changes data. Make sure that it is right."
    )
    return ReviewFlag("untried", say("Not tried"), advice)


_RULES = (_control_flag, _wording_flag, _redaction_flag, _screenshot_flag, _untried_flag)
