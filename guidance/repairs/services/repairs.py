"""Accepts, dismisses and reopens repairs."""

from collections import Counter
from dataclasses import dataclass
from uuid import UUID

from django.db import transaction
from django.utils import timezone

from core import limits
from core.errors import Conflict, Invalid
from core.messages import say
from guidance.repairs.models import Repair, RepairPolicy
from guidance.repairs.services.proposals import APPLY_IF_AGREED, offer
from guidance.repairs.services.review_flags import may_write, review_flags_for
from guidance.runs.models import Execution
from procedures.folder_limits import require_editor_of
from procedures.models import Procedure, Version
from procedures.services.retargeting import Retarget, publish_retargeted
from recorder.models import Screenshot
from recorder.services.screenshots import discard_unused
from teams.models import Membership, User

Status = Repair.Status
STALE = say("This repair is out of date: its step has been changed or deleted since.")


@dataclass(frozen=True)
class Acceptance:
    version: Version
    repairs: list[Repair]
    offers: list[Repair]


@transaction.atomic
def accept(member: Membership, repair: Repair) -> Acceptance:
    """Publish a version with this repair. Accepting it again publishes nothing more."""
    require_editor_of(member, repair.procedure)
    procedure = _lock(repair)
    if repair.status == Status.ACCEPTED and repair.version:
        return Acceptance(repair.version, [repair], [])
    if repair.status == Status.DISMISSED:
        raise Conflict(say("This repair has been dismissed. Reopen it first."), field="repair")
    if repair not in _open_repairs(procedure):
        raise Conflict(STALE, field="repair")
    return _apply(procedure, [repair], member.user)


@transaction.atomic
def accept_all(member: Membership, procedure: Procedure) -> Acceptance:
    """Publish the procedure's open repairs in one version, except those with conflicts or review flags."""
    require_editor_of(member, procedure)
    procedure.refresh_from_db(from_queryset=Procedure.objects.select_for_update())
    if not (repairs := safe_to_accept(_open_repairs(procedure))):
        raise Conflict(
            say("This procedure has no open repair without conflicts or warnings."), field="procedure"
        )
    return _apply(procedure, repairs, member.user)


@transaction.atomic
def dismiss(member: Membership, repair: Repair) -> None:
    require_editor_of(member, repair.procedure)
    _lock(repair)
    if repair.status == Status.ACCEPTED:
        raise Conflict(say("This repair has been accepted and published already."), field="repair")
    if repair.status == Status.OPEN:
        _close([repair], Status.DISMISSED, member.user)


@transaction.atomic
def reopen(member: Membership, repair: Repair) -> None:
    """Undo a dismissal, so that runs may propose it again. It becomes stale if its step has changed."""
    require_editor_of(member, repair.procedure)
    procedure = _lock(repair)
    if repair.status == Status.OPEN:
        return
    if repair.status != Status.DISMISSED:
        raise Conflict(say("Only a dismissed repair can be reopened."), field="repair")
    published = procedure.published_step(repair.key)
    repair.status = Status.OPEN if published and published.target == repair.step.target else Status.STALE
    repair.decided_by = repair.decided_at = None
    repair.save()


@transaction.atomic
def apply_if_agreed(repair_id: UUID) -> None:
    repair = Repair.objects.filter(pk=repair_id).first()
    policy = RepairPolicy.objects.filter(team=repair.team_id).first() if repair else None
    if repair is None or policy is None:
        return
    procedure = _lock(repair)
    by_people = repair.confirmations.exclude(execution__starter=Execution.Starter.CHECK)
    people = by_people.values("execution__user").distinct().count()
    # Many people can make the same wrong write, and see the same confirmation.
    is_agreed = people >= policy.quorum
    if is_agreed and not may_write(repair) and repair in safe_to_accept(_open_repairs(procedure)):
        _apply(procedure, [repair], None)


def without_conflicts(repairs: list[Repair]) -> list[Repair]:
    counts = Counter(repair.key for repair in repairs)
    return [repair for repair in repairs if counts[repair.key] == 1]


def safe_to_accept(repairs: list[Repair]) -> list[Repair]:
    """Return those of one procedure's open repairs that have no conflict and no review flag."""
    return [repair for repair in without_conflicts(repairs) if not review_flags_for(repair)]


def quorum_of(member: Membership) -> int | None:
    return RepairPolicy.objects.visible_to(member).values_list("quorum", flat=True).first()


@transaction.atomic
def set_quorum(member: Membership, quorum: int | None) -> None:
    """Set how many people must agree, for open repairs too. With None, every repair waits for an editor."""
    member.require_owner()
    if quorum is None:
        RepairPolicy.objects.visible_to(member).delete()
    elif quorum in (allowed := limits.REPAIR_QUORUM):
        RepairPolicy.objects.update_or_create(team=member.team, defaults={"quorum": quorum})
        for repair in Repair.objects.visible_to(member).open():
            APPLY_IF_AGREED.enqueue(repair)
    else:
        raise Invalid(
            say("Ask for between {least} and {most} people.", least=allowed[0], most=allowed[-1]),
            field="quorum",
        )


def _lock(repair: Repair) -> Procedure:
    """Lock the procedure's row, which guards its repairs, and reload the repair."""
    procedure = Procedure.objects.select_for_update().get(pk=repair.procedure_id)
    repair.refresh_from_db()
    return procedure


def _open_repairs(procedure: Procedure) -> list[Repair]:
    return list(procedure.repairs.open().select_related("step", "screenshot"))


def _apply(procedure: Procedure, repairs: list[Repair], by: User | None) -> Acceptance:
    changes = [Retarget(each.key, each.after, each.screenshot) for each in repairs if not each.keeps_target]
    replacements = [pair for each in repairs for pair in each.replacements]
    if not all(repair.confirmations.exists() for repair in repairs):
        # An offer has been tried only in the procedure that it came from.
        procedure.changed_in = procedure.next_number()
    version = publish_retargeted(procedure, changes, by, replacements)
    for repair in repairs:
        repair.status, repair.version = Status.ACCEPTED, version
        repair.decided_by, repair.decided_at = by, timezone.now()
        repair.save()
    alternatives = procedure.repairs.filter(status=Status.OPEN, key__in=[repair.key for repair in repairs])
    _close(list(alternatives), Status.STALE, None)
    return Acceptance(version, repairs, [each for repair in repairs for each in offer(repair)])


def _close(repairs: list[Repair], status: Repair.Status, by: User | None) -> None:
    """Close repairs and delete their screenshots. Targets stay, so that a dismissed one is recognised."""
    shown = list(Screenshot.objects.filter(pk__in=[repair.screenshot_id for repair in repairs]))
    for repair in repairs:
        repair.status, repair.screenshot = status, None
        repair.decided_by, repair.decided_at = by, timezone.now()
        repair.save()
    discard_unused(shown)
