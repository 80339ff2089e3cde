from uuid import UUID

from django.contrib import messages
from django.db.models import Count, Q
from django.db.models.functions import Lower
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from core.errors import Invalid
from core.messages import say
from infra.web.forms import refusals_shown_in, require_valid
from infra.web.views import form_view, paginate
from teams.access import MemberRequest, get_visible, member_required
from teams.forms import GroupForm, GroupMembersForm
from teams.models import Group, Membership, Role
from teams.services import groups, invitation_lists


@form_view
@member_required
def group_list(request: MemberRequest) -> HttpResponse:
    form = GroupForm(request.POST or None)
    if request.method == "POST":
        request.member.require_owner()
    if form.is_valid():
        with refusals_shown_in(form):
            return redirect(groups.save_by_hand(request.member, None, **form.cleaned_data))
    size = Count("members", filter=Q(members__is_active=True))
    rows = Group.objects.visible_to(request.member).annotate(size=size).order_by(Lower("name"))
    return render(request, "teams/groups.html", {"page": paginate(request, rows), "form": form})


@form_view
@member_required
def group_detail(request: MemberRequest, pk: UUID) -> HttpResponse:
    group = get_visible(Group, request.member, pk=pk)
    everyone = Membership.objects.visible_to(request.member).select_related("user")
    everyone = everyone.order_by("user__name", "user__email")
    form = GroupMembersForm(request.POST or None, others=everyone.exclude(groups=group))
    if request.method == "POST":
        request.member.require_owner()
    if form.is_valid():
        with refusals_shown_in(form):
            chosen, text = form.cleaned_data["member"], form.cleaned_data["text"]
            listed = _find_listed(list(everyone), text) if text else []
            groups.change_by_hand(request.member, group, add={*listed, *filter(None, [chosen])})
            return redirect(group)
    context = {
        "group": group,
        "page": paginate(request, everyone.filter(groups=group)),
        "form": form,
        "name_form": GroupForm(initial={"name": group.name}),
        "may_change": request.member.is_owner and group.source == Group.Source.HAND,
    }
    return render(request, "teams/group.html", context)


def _find_listed(members: list[Membership], text: str) -> list[Membership]:
    by_email = {each.user.email: each for each in members}
    emails = [each.email for each in invitation_lists.read_text(text, Role.MEMBER)]
    if unknown := [each for each in emails if each not in by_email]:
        raise Invalid(
            say("Invite them to the team first: {emails}", emails=", ".join(unknown[:20])), field="text"
        )
    return [by_email[each] for each in emails]


@require_POST
@member_required
def group_rename(request: MemberRequest, pk: UUID) -> HttpResponse:
    group = get_visible(Group, request.member, pk=pk)
    request.member.require_owner()
    return redirect(groups.save_by_hand(request.member, group, **require_valid(GroupForm(request.POST))))


@require_POST
@member_required
def member_remove(request: MemberRequest, pk: UUID, member: UUID) -> HttpResponse:
    group = get_visible(Group, request.member, pk=pk)
    groups.change_by_hand(request.member, group, remove=[get_visible(Membership, request.member, pk=member)])
    return redirect(group)


@require_POST
@member_required
def group_delete(request: MemberRequest, pk: UUID) -> HttpResponse:
    group = get_visible(Group, request.member, pk=pk)
    groups.delete_by_hand(request.member, group)
    messages.success(request, _("Deleted the group “{group}”.").format(group=group))
    return redirect("teams:groups")
