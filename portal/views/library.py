from django.db.models import Count, Exists, OuterRef, Prefetch, QuerySet
from django.http import HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext as _
from django.views.decorators.vary import vary_on_headers

from infra.web.forms import require_valid
from infra.web.views import paginate
from portal.filters import HEALTH, STATES, ProcedureFilter
from procedures.models import Procedure, Tag, Version
from procedures.services.library import folder_paths
from teams.access import MemberRequest, member_required
from teams.models import Membership, Site, User


def prefetch_rows(member: Membership, rows: QuerySet[Procedure]) -> QuerySet[Procedure]:
    """Prefetch all that a row in a list of procedures shows."""
    versions = Version.objects.annotate(step_count=Count("steps"))
    favourite = Prefetch("favoured_by", Membership.objects.filter(pk=member.pk), "is_favourite")
    rows = rows.prefetch_related(Prefetch("published", versions), Prefetch("draft", versions))
    return rows.prefetch_related(favourite, "site", "folder", "tags")


@vary_on_headers("HX-Request")
@member_required
def procedure_list(request: MemberRequest) -> HttpResponse:
    member, everything = request.member, Procedure.objects.visible_to(request.member)
    wanted = ProcedureFilter(request.GET, everything.order_by("-updated_at", "pk"), request=request)
    require_valid(wanted.form)
    is_narrowed = any(wanted.form.cleaned_data.values())
    context = {"page": paginate(request, prefetch_rows(member, wanted.qs)), "is_narrowed": is_narrowed}
    if request.htmx:
        return render(request, "portal/results.html", context)
    tags = Tag.objects.visible_to(member).filter(Exists(everything.filter(tags=OuterRef("pk"))))
    owners = User.objects.filter(pk__in=everything.values("owner"))
    choices = {
        ("folder", _("Folder"), _("Any folder")): folder_paths(member).items(),
        ("tag", _("Tag"), _("Any tag")): tags.values_list("name", "name"),
        ("site", _("Site"), _("Any site")): Site.objects.visible_to(member).values_list("pk", "name"),
        ("owner", _("Owner"), _("Any owner")): [(each.email, each) for each in owners],
        ("health", _("Health"), _("Any health")): HEALTH.items(),
        ("state", _("State"), _("Not archived")): STATES.items()
        if member.can_edit
        else [("archived", STATES["archived"])],
    }
    filters = [
        (name, label, unset, request.GET.get(name), options)
        for (name, label, unset), options in choices.items()
        if options
    ]
    return render(request, "portal/library.html", context | {"filters": filters})
