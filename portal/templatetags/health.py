from collections.abc import Iterable

from django import template

from automation.checks.services.health import CheckedHealth, checked_health_of
from guidance.repairs.models import Repair
from procedures.models import Procedure
from teams.models import Membership

register = template.Library()


@register.filter
def with_health(procedures: Iterable[Procedure]) -> list[tuple[Procedure, CheckedHealth]]:
    health = checked_health_of(procedures)
    return [(procedure, health[procedure.pk]) for procedure in procedures]


@register.simple_tag
def health(procedure: Procedure) -> CheckedHealth:
    return checked_health_of([procedure])[procedure.pk]


@register.simple_tag
def open_repairs(member: Membership, procedure: Procedure | None = None) -> object:
    repairs = Repair.objects.visible_to(member).open()
    return repairs.filter(procedure=procedure) if procedure else repairs


@register.simple_tag
def dismissed_repairs(member: Membership, procedure: Procedure) -> object:
    return Repair.objects.visible_to(member).dismissed().filter(procedure=procedure)
