"""Creates repairs: from what a run verified, and from a repair accepted in another procedure."""

from collections.abc import Iterator
from typing import Any

from core.language.sentences import glued
from core.messages import say, with_values_changed
from core.resolver import find_element, with_lookalikes
from core.resolver.sameness import (
    build_target,
    describe_differences,
    is_same_control,
    is_same_label,
    target_variants,
    twins_of,
)
from core.screen.elements import Screen
from core.screen.targets import Target
from guidance.engine.commands import Flag, Propose
from guidance.repairs.models import Repair, RepairPolicy
from guidance.repairs.services import stale_conditions
from guidance.repairs.services.review_flags import may_lead_to_a_write
from guidance.repairs.services.stale_conditions import Replacement
from guidance.runs.models import Execution
from infra.jobs.services import JobKind
from procedures.models import Procedure, Step

APPLY_IF_AGREED = JobKind("repairs.apply_if_agreed")


def propose(execution: Execution, command: Propose, *, is_tried: bool = True) -> None:
    """File a repair for the control that a run used. One that a check only found gets no confirmation."""
    step, match = execution.steps[command.step], command.match
    procedure = Procedure.objects.select_for_update().get(pk=step.version.procedure_id)
    published = procedure.published_step(step.key)
    if not (published and published.target == step.target and (old := step.parsed_target)):
        return
    screens = [row.screen for row in (execution.baseline, execution.screen) if row]
    if (located := _used_control(command, screens)) is None:
        return
    used, screen = located
    target = with_lookalikes(used.replace(language=screen.language or used.language), screen)
    is_as_recorded = any(is_same_control(target, variant, in_place=True) for variant in target_variants(old))
    # If a person had to choose the recorded control, a repair helps only if the new lookalikes resolve it.
    careful = may_lead_to_a_write(published)
    was_picked = match.way != "found"
    if was_picked and is_as_recorded and find_element(target, screen, careful=careful).index is None:
        return
    fallback = (
        say("Other controls now look like it.")
        if is_as_recorded
        else say("It is in another place on the page.")
    )
    changes = match.changes or list(describe_differences(old, target)) or [fallback]
    proposed = Repair(
        target=target.as_json(),
        has_twins=_has_twins(used, screen),
        screenshot=execution.screenshot if used == command.target else None,
        **_with_replacements(changes, stale_conditions.followed_moves(execution, command.step)),
    )
    repair = _save_or_merge(procedure, published, proposed)
    if repair and is_tried and not (execution.is_a_check and repair.confirmations.exists()):
        repair.confirmations.get_or_create(
            team_id=repair.team_id, execution=execution, defaults={"way": match.way}
        )
        if RepairPolicy.objects.filter(team=repair.team_id).exists():
            APPLY_IF_AGREED.enqueue(repair)


def propose_conditions(execution: Execution, command: Flag) -> None:
    """File a repair for an address or a confirmation that kept a step from being verified."""
    step = execution.steps[command.step]
    if replacements := stale_conditions.find_replacements(execution, command.step, command.issue):
        procedure = Procedure.objects.select_for_update().get(pk=step.version.procedure_id)
        if (published := procedure.published_step(step.key)) and published.works_like(step):
            proposed = Repair(target=step.target, **_with_replacements([], replacements))
            _save_or_merge(procedure, published, proposed)


def _with_replacements(changes: list[str], replacements: list[Replacement]) -> dict[str, Any]:
    lines = [*changes, *map(stale_conditions.describe, replacements)]
    return {
        "changes": glued([with_values_changed(each, _on_one_line) for each in lines], "\n"),
        "conditions": [[old.as_json(), new.as_json()] for old, new in replacements],
    }


def _on_one_line(text: str) -> str:
    return " ".join(text.split())


def offer(accepted: Repair) -> list[Repair]:
    """Copy an accepted repair to every published step of the team that still has the old control."""
    offers = []
    for step in () if accepted.keeps_target else _steps_like(accepted):
        copy = Repair(
            source=accepted,
            target=accepted.target,
            conditions=accepted.conditions,
            has_twins=accepted.has_twins,
            changes=accepted.changes,
            screenshot=accepted.screenshot,
        )
        offers.append(_save_or_merge(step.version.procedure, step, copy))
    return list(filter(None, offers))


def _used_control(command: Propose, screens: list[Screen]) -> tuple[Target, Screen] | None:
    """Return the used control and its screen. The client's description is preferred if it matches."""
    given = command.target
    for screen in screens:
        if element := screen.element_with(command.match.ref):
            used = build_target(element, screen)
            is_same = given and is_same_control(given, used, in_place=_has_twins(used, screen))
            return given if given and is_same else used, screen
    return (given, Screen()) if given and given.element and given.element.ref == command.match.ref else None


def _has_twins(target: Target, screen: Screen) -> bool:
    return target.element is not None and len(twins_of(target.element, screen)) > 1


def _save_or_merge(procedure: Procedure, step: Step, proposed: Repair) -> Repair | None:
    """Save the repair, or return an equal open one. Return None if an equal one was dismissed."""
    earlier = procedure.repairs.filter(key=step.key, status__in=[Repair.Status.OPEN, Repair.Status.DISMISSED])
    same = next((each for each in earlier if each.agrees_with(proposed)), None)
    if same is None:
        proposed.team_id, proposed.procedure = step.team_id, procedure
        proposed.step, proposed.key = step, step.key
        proposed.save()
        return proposed
    if same.status == Repair.Status.DISMISSED:
        return None
    if proposed.screenshot and not same.screenshot:
        # A target's rectangle belongs to its own screenshot.
        same.target, same.screenshot = proposed.target, proposed.screenshot
        same.save(update_fields=["target", "screenshot"])
    return same


def _steps_like(repair: Repair) -> Iterator[Step]:
    repaired, old = repair.step, repair.before
    published = Procedure.objects.filter(team=repair.team_id).in_use().values("published")
    steps = Step.objects.filter(version__in=published, site=repaired.site_id, site__isnull=False)
    for step in steps.select_related("version__procedure").iterator():
        if (own := step.parsed_target) and step.shares_page_with(repaired) and is_same_label(own, old):
            # Without the recordings' screens, only the nearby text can show that the control had no twin.
            in_place = repair.has_twins or _nearby(own) != _nearby(old)
            is_repaired = (step.version.procedure_id, step.key) == (repair.procedure_id, repair.key)
            if is_same_control(own, old, in_place=in_place) and not is_repaired:
                yield step


def _nearby(target: Target) -> str | None:
    return target.element.nearby if target.element else None
