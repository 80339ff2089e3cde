from typing import Any
from uuid import UUID

from django.db.models import QuerySet
from django.utils.translation import gettext_lazy as _
from django_filters import BooleanFilter, CharFilter, ChoiceFilter, FilterSet, UUIDFilter

from guidance.repairs.services.health import filter_by_status
from procedures.models import Procedure, Review
from procedures.services import library, search
from teams.models import Membership

Rows = QuerySet[Procedure]
STATES = {
    "published": _("Published"),
    "draft": _("With a draft"),
    "review": _("Waiting for a review"),
    "archived": _("Archived"),
}
HEALTH = {
    "verified": _("Verified"),
    "unverified": _("Not verified"),
    "drifting": _("Drifting"),
    "broken": _("Broken"),
}


class ProcedureFilter(FilterSet):
    folder = UUIDFilter(method="in_folder", help_text="The folders inside it count too.")
    tag = CharFilter(method="tagged")
    site = UUIDFilter()
    owner = CharFilter("owner__email", "iexact", help_text="The owner’s e-mail address.")
    favourite = BooleanFilter(method="favoured")
    published = BooleanFilter(lookup_expr="isnull", exclude=True)
    state = ChoiceFilter(
        choices=list(STATES.items()), method="in_state", help_text="Archived procedures need `archived`."
    )
    health = ChoiceFilter(choices=list(HEALTH.items()), method="in_health")
    q = CharFilter(method="found_by", help_text="Words, or their beginnings, in the title, steps or tags.")

    @property
    def member(self) -> Membership:
        member: Membership = getattr(self.request, "auth", None) or self.request.member
        return member

    def filter_queryset(self, queryset: Rows) -> Any:
        is_archive = self.form.cleaned_data.get("state") == "archived"
        return super().filter_queryset(queryset.filter(archived_at__isnull=not is_archive))

    def in_folder(self, rows: Rows, name: str, wanted: UUID) -> Rows:
        lines = library.list_folders(self.member)
        return rows.filter(
            folder__in=[pk for pk, line in lines.items() if wanted in [each.pk for each in line]]
        )

    def tagged(self, rows: Rows, name: str, tag: str) -> Rows:
        return rows.filter(tags__name=library.tag_name(tag))

    def favoured(self, rows: Rows, name: str, is_favourite: bool) -> Rows:
        return (rows.filter if is_favourite else rows.exclude)(favoured_by=self.member)

    def in_state(self, rows: Rows, name: str, state: str) -> Rows:
        if state in ("draft", "review") and not self.member.can_edit:
            return rows.none()
        return {
            "published": rows.exclude(published=None),
            "draft": rows.exclude(draft=None),
            "review": rows.filter(draft__review__status=Review.Status.OPEN),
        }.get(state, rows)

    def in_health(self, rows: Rows, name: str, status: Any) -> Rows:
        return filter_by_status(rows, status)

    def found_by(self, rows: Rows, name: str, query: str) -> Rows:
        return search.filter_by_query(rows, query, with_drafts=self.member.can_edit)
