"""For the pages of procedures, whose views are in an app that knows nothing of runs."""

from collections.abc import Iterable

from django import template

from core.teams.models import Membership
from guidance.models import Repair
from guidance.services.health import Health, health_of
from procedures.models import Procedure

register = template.Library()


@register.filter
def with_health(procedures: Iterable[Procedure]) -> list[tuple[Procedure, Health]]:
    health = health_of(procedures)
    return [(procedure, health[procedure.pk]) for procedure in procedures]


@register.simple_tag
def health(procedure: Procedure) -> Health:
    return health_of([procedure])[procedure.pk]


@register.simple_tag
def open_repairs(member: Membership, procedure: Procedure | None = None) -> object:
    repairs = Repair.objects.visible_to(member).open()
    return repairs.filter(procedure=procedure) if procedure else repairs


@register.simple_tag
def dismissed_repairs(member: Membership, procedure: Procedure) -> object:
    return Repair.objects.visible_to(member).dismissed().filter(procedure=procedure)
