"""Makes repairs: of what a run has verified, and of one that another procedure has accepted."""

from collections.abc import Iterator

from core.resolver import find_element, with_lookalikes
from core.resolver.sameness import differences, is_same_control, is_same_label, looks_of, target_of, twins_of
from core.screen.elements import Screen
from core.screen.targets import Target
from guidance.engine.commands import Propose
from guidance.repairs.models import Repair, RepairPolicy
from guidance.repairs.services.review_flags import may_lead_to_a_write
from guidance.runs.models import Execution
from infra.jobs.services import JobKind
from procedures.models import Procedure, Step

APPLY_IF_AGREED = JobKind("repairs.apply_if_agreed")


def propose(execution: Execution, command: Propose, *, is_tried: bool = True) -> None:
    """A check proposes a control that it has only found, and does not confirm that."""
    step, match = execution.steps[command.step], command.match
    procedure = Procedure.objects.select_for_update().get(pk=step.version.procedure_id)
    published = procedure.published_step(step.key)
    if not (published and published.target == step.target and (old := step.bundle)):
        return
    screens = [row.screen for row in (execution.baseline, execution.screen) if row]
    if (sighting := _sighting(command, screens)) is None:
        return
    seen, screen = sighting
    target = with_lookalikes(seen, screen)
    is_as_recorded = any(is_same_control(target, look, in_place=True) for look in looks_of(old))
    # A person had to choose the recorded control. That is news only if knowing its lookalikes would find it.
    careful = may_lead_to_a_write(published)
    if (
        match.way != "found"
        and is_as_recorded
        and find_element(target, screen, careful=careful).index is None
    ):
        return
    otherwise = (
        "Other controls now look like it." if is_as_recorded else "It is in another place on the page."
    )
    changes = match.changes or list(differences(old, target)) or [otherwise]
    proposed = Repair(
        target=target.as_json(),
        has_twins=_has_twins(seen, screen),
        changes="\n".join(" ".join(sentence.split()) for sentence in changes),
        screenshot=execution.screenshot if seen == command.target else None,
    )
    repair = _file(procedure, published, proposed)
    if repair and is_tried and not (execution.is_a_check and repair.confirmations.exists()):
        repair.confirmations.get_or_create(
            team_id=repair.team_id, execution=execution, defaults={"way": match.way}
        )
        if RepairPolicy.objects.filter(team=repair.team_id).exists():
            APPLY_IF_AGREED.enqueue(repair)


def offer(accepted: Repair) -> list[Repair]:
    """To every published step of the team that uses the control as it was."""
    offers = []
    for step in _steps_like(accepted):
        copy = Repair(
            source=accepted,
            target=accepted.target,
            has_twins=accepted.has_twins,
            changes=accepted.changes,
            screenshot=accepted.screenshot,
        )
        offers.append(_file(step.version.procedure, step, copy))
    return list(filter(None, offers))


def _sighting(command: Propose, screens: list[Screen]) -> tuple[Target, Screen] | None:
    """The control that was used, and its screen. The client's word counts if it is of that one."""
    given = command.target
    for screen in screens:
        if element := screen.element_with(command.match.ref):
            seen = target_of(element, screen)
            is_of_it = given and is_same_control(given, seen, in_place=_has_twins(seen, screen))
            return given if given and is_of_it else seen, screen
    return (given, Screen()) if given and given.element and given.element.ref == command.match.ref else None


def _has_twins(target: Target, screen: Screen) -> bool:
    return target.element is not None and len(twins_of(target.element, screen)) > 1


def _file(procedure: Procedure, step: Step, proposed: Repair) -> Repair | None:
    """The open repair that says the same, or this one. None if an editor has dismissed it."""
    earlier = procedure.repairs.filter(key=step.key, status__in=[Repair.Status.OPEN, Repair.Status.DISMISSED])
    same = next((each for each in earlier if each.agrees_with(proposed)), None)
    if same is None:
        proposed.team_id, proposed.procedure, proposed.step, proposed.key = (
            step.team_id,
            procedure,
            step,
            step.key,
        )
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
        if (own := step.bundle) and step.shares_page_with(repaired) and is_same_label(own, old):
            # Without the screens of the recordings, only its surroundings can say that it had no twin.
            in_place = repair.has_twins or _nearby(own) != _nearby(old)
            is_repaired = (step.version.procedure_id, step.key) == (repair.procedure_id, repair.key)
            if is_same_control(own, old, in_place=in_place) and not is_repaired:
                yield step


def _nearby(target: Target) -> str | None:
    return target.element.nearby if target.element else None
