from uuid import UUID

from django.core.files.storage import default_storage
from django.db import transaction

from core.errors import Invalid
from core.language.text import caseless
from core.messages import say
from infra.jobs.batching import delete_dependents, delete_in_batches, short_transaction
from infra.jobs.models import Job
from infra.jobs.services import JobKind, keep_lease
from operations.services.erasure import leftovers
from operations.services.erasure.people import delete_account_if_unused
from teams import activity
from teams.models import Activity, GroupRole, Membership, Team, User
from teams.services import logins

DELETE_TEAM = JobKind("operations.delete_team")
LEFT = say("left with the team.")


@transaction.atomic
def queue_team_deletion(owner: Membership, name: str) -> None:
    """End everyone's access to the team now, and queue the job that deletes its data."""
    owner.require_owner()
    if caseless(name) != caseless(owner.team.name):
        raise Invalid(say("This is not the team’s name."), field="name")
    Team.objects.filter(pk=owner.team_id).update(allows_public_links=False, automation_is_stopped=True)
    GroupRole.objects.filter(team=owner.team_id).delete()
    for member in Membership.with_deactivated.filter(team=owner.team_id).select_related("user"):
        # From these entries the job learns whose accounts it may delete.
        activity.log(member, activity.Kind.ACCESS, LEFT)
        member.delete()
        logins.end_logins(member.user)
    DELETE_TEAM.enqueue(owner.team)


def delete_team(team_id: UUID) -> None:
    """Delete all of a team's data. The team's row goes last, since this job's row cascades from it."""
    for team in Team.objects.filter(pk=team_id):
        known = list(User.objects.filter(pk__in=Activity.objects.filter(team=team).values("user")))
        delete_dependents(Team.objects.filter(pk=team_id), exclude=(Activity, Job))
        for name in leftovers.list_team_files(team_id):
            default_storage.delete(name)
            keep_lease()
        # The entries that say whose accounts may go stay until the end.
        delete_in_batches(Activity.objects.filter(team=team).exclude(words=LEFT))
        delete_in_batches(Job.objects.filter(team=team).exclude(kind=DELETE_TEAM.name))
        team.delete()
        for person in known:
            with short_transaction():
                delete_account_if_unused(person)
        leftovers.clear_database()
