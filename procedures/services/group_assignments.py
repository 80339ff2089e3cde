"""Assigns a guide or a collection to a group, and keeps that in step with who is in the group."""

from datetime import date
from uuid import UUID

from django.db import transaction
from django.db.models import Exists, OuterRef
from django.utils import timezone

from core.messages import say
from infra.jobs.batching import short_transaction
from procedures import folder_limits
from procedures.models import Assignment, Collection, Enrolment, GroupAssignment, Procedure
from procedures.services import collections, sharing
from teams import activity
from teams.models import Group, Membership


@transaction.atomic
def assign(
    editor: Membership, subject: Procedure | Collection, group: Group, due_on: date | None = None
) -> GroupAssignment:
    """Assign to the group's members who may read it. Doing so again starts anew, with the new date."""
    _require_editor(editor, subject)
    if isinstance(subject, Procedure):
        sharing.require_in_use(subject)
    else:
        collections.require_guides(editor, subject)
    if subject.group_assignments.filter(group=group).delete()[0]:
        own = (
            subject.assignments.filter(completed_at=None)
            if isinstance(subject, Procedure)
            else subject.enrolments
        )
        own.filter(is_by_group=True, member__groups=group).update(due_on=due_on)
    given = subject.group_assignments.create(
        team=editor.team, group=group, assigned_by=editor.user, due_on=due_on
    )
    for member in _newcomers(given):
        _give(given, member)
    line = say("assigned “{title}” to the group “{group}”.", title=subject, group=group)
    activity.log(editor, activity.Kind.SHARED, line, subject)
    return given


@transaction.atomic
def unassign(editor: Membership, given: GroupAssignment) -> None:
    """End the assignment for those who have not completed it."""
    _require_editor(editor, given.subject)
    given.delete()
    _withdraw_from_leavers(editor.team_id)


def sync(team_id: UUID) -> None:
    """Assign to whoever has joined a group or may now read, and withdraw from whoever has left."""
    with short_transaction():
        _withdraw_from_leavers(team_id)
    for given in GroupAssignment.objects.filter(team=team_id).select_related(
        "procedure", "collection", "assigned_by"
    ):
        for member in _newcomers(given):
            with short_transaction():
                row = GroupAssignment.objects.select_for_update().filter(pk=given.pk)
                if row.first() and not given.given_to.contains(member):
                    _give(given, member)


def _require_editor(editor: Membership, subject: Procedure | Collection) -> None:
    folder_limits.require_editor_in(editor, subject.folder_id if isinstance(subject, Procedure) else None)


def _newcomers(given: GroupAssignment) -> list[Membership]:
    members = Membership.objects.filter(groups=given.group_id).exclude(pk__in=given.given_to.all())
    if not (members := members.select_related("user", "team")):
        return []
    if isinstance(subject := given.subject, Collection):
        return collections.readers_of(subject, members)
    return folder_limits.readers_of(subject, members) if subject.is_in_use else []


def _give(given: GroupAssignment, member: Membership) -> None:
    """Assign to one person. Whoever joins later gets as many days as the first ones had."""
    due_on = given.due_on and given.due_on + (timezone.localdate() - timezone.localdate(given.created_at))
    if isinstance(subject := given.subject, Procedure):
        sharing.give(subject, member, given.assigned_by, due_on, is_by_group=True)
    else:
        collections.give(subject, member, given.assigned_by, due_on, is_by_group=True)
    given.given_to.add(member)


def _withdraw_from_leavers(team_id: UUID) -> None:
    in_group = Group.members.through.objects.filter(
        group=OuterRef("groupassignment__group"), membership=OuterRef("membership")
    )
    GroupAssignment.given_to.through.objects.filter(~Exists(in_group), groupassignment__team=team_id).delete()
    own = GroupAssignment.objects.filter(group__members=OuterRef("member"))
    by_group = {"team": team_id, "is_by_group": True}
    assignments = Assignment.objects.filter(**by_group, completed_at=None)
    assignments.exclude(Exists(own.filter(procedure=OuterRef("procedure")))).delete()
    # Their progress stays.
    enrolments = Enrolment.objects.filter(**by_group).exclude(
        Exists(own.filter(collection=OuterRef("collection")))
    )
    enrolments.update(assigned_by=None, due_on=None, is_by_group=False)
