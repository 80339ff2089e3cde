"""Deleting what a team has of one person, or the whole team."""

import re
from collections.abc import Iterator
from contextlib import suppress
from uuid import UUID

from django.core.files.storage import default_storage
from django.db import models, transaction
from django.db.models import ProtectedError, QuerySet

from automation.agent.models import Task
from automation.batches.models import Batch
from core.errors import Conflict, Invalid, NotFound
from guidance.assist.models import Inquiry, ProcedureRequest, Upload
from guidance.runs.models import Execution
from infra.jobs.batching import batches_of, delete_in_batches, delete_parts, short_transaction
from infra.jobs.models import Job
from infra.jobs.services import JobKind, keep_lease
from operations.models import Erasure
from operations.services.erasure import leftovers
from procedures.models import Comment, Edit, Procedure
from recorder.models import Import, Recording
from recorder.services import trash
from recorder.services.screenshots import delete_files, discard_unused, screenshots_in
from teams import activity
from teams.models import Activity, GroupRole, Membership, Team, User
from teams.notifications.models import Delivery, Event
from teams.services import logins, people

DISSOLVE = JobKind("operations.delete_team")
DELETE_PERSON = JobKind("operations.delete_person")
FORMER, FORMER_NAME = "former-member@stepmark.invalid", "A former member"
LEFT = "left with the team."


def personal_rows(team: Team, person: User) -> list[QuerySet]:
    """What is theirs, as against what they did for the team. Earlier ones may refer to later ones."""
    of_the_user = (Batch, Task, Execution, Inquiry, Upload, ProcedureRequest, Membership)
    return [
        *(each.objects.filter(team=team, author=person) for each in (Import, Recording, Comment)),
        *(each.objects.filter(team=team, user=person) for each in of_the_user),
    ]


def find_person(owner: Membership, email: str) -> User:
    """They may have left the team."""
    owner.require_owner()
    person = User.objects.filter(email=email.strip().lower()).exclude(email=FORMER).first()
    if not (person and any(rows.exists() for rows, _ in _naming(owner.team, person))):
        raise NotFound("The team has nothing of anyone with this address.", field="email")
    return person


@transaction.atomic
def order_deletion(owner: Membership, person: User) -> Erasure:
    """Their access ends now, and a job does the rest."""
    owner.require_owner()
    if person == owner.user:
        raise Conflict("Another owner has to do this for you.", field="email")
    for member in Membership.objects.filter(team=owner.team_id, user=person):
        people.end_membership(member, owner.user)
    activity.note(owner, activity.Kind.DELETED, "deleted a person’s data.")
    DELETE_PERSON.enqueue(erasure := Erasure.ordered(owner, Erasure.Kind.PERSON, person=person.pk))
    return erasure


def delete_person(erasure_id: UUID) -> None:
    """What they wrote for the team stays, under no name. Their procedures go to the owner who asked."""
    for erasure in Erasure.objects.filter(pk=erasure_id).exclude(encrypted_order=""):
        team = erasure.team
        for person in User.objects.filter(pk=erasure.order["person"]):
            _unname(team, person)
            for recording in erasure.each_of(
                list(Recording.objects.filter(team=team, author=person)), until=60
            ):
                trash.erase(recording.pk)
            delete_files(*Import.objects.filter(team=team, author=person).values_list("file", flat=True))
            for rows in erasure.each_of(personal_rows(team, person), until=90):
                shown = screenshots_in(rows)
                delete_in_batches(rows)
                discard_unused(shown)
            for batch in batches_of(Procedure.objects.filter(team=team, owner=person)):
                batch.update(owner=erasure.author_id)
            former, _ = User.objects.get_or_create(
                email=FORMER, defaults={"name": FORMER_NAME, "is_active": False}
            )
            for rows, link in _naming(team, person):
                for batch in batches_of(rows):
                    batch.update(
                        **{link.field.name: former}
                    ) if link.on_delete is models.PROTECT else batch.delete()
            _delete_if_in_no_team(person)
        leftovers.clear_leftovers(team.pk)
        erasure.note(encrypted_order="", progress=100)


def _unname(team: Team, person: User) -> None:
    """Replace their address, and their name where it can only be theirs: it may be a common word too."""
    ways = [rf"(?<![\w.+-]){re.escape(person.email)}(?![\w-]|\.\w)"]
    namesakes = Membership.objects.filter(team=team, user__name=person.name)
    if person.name and not namesakes.exists():
        # As 0.1.0 wrote its entries.
        name = re.escape(person.name)
        ways += [rf"(?<=^revoked ){name}(?=’s token)", rf"(?<= a recording by ){name}(?=(?: for good)?\.$)"]
    pattern = re.compile("|".join(ways), re.IGNORECASE)
    for pk, words in list(Activity.objects.filter(team=team).values_list("pk", "words")):
        if pattern.search(words):
            with short_transaction():
                Activity.objects.filter(pk=pk).update(words=pattern.sub(FORMER_NAME.lower(), words))
    for delivery in list(Delivery.objects.filter(team=team, data__user=person.email)):
        row = Delivery.objects.filter(pk=delivery.pk)
        with short_transaction():
            # One about a run has what they entered.
            row.delete() if delivery.event == Event.FINISHED else row.update(
                data=delivery.data | {"user": None}
            )


@transaction.atomic
def delete_team(owner: Membership, name: str) -> None:
    """Nobody can get in from now on, and a job does the rest."""
    owner.require_owner()
    if " ".join(name.split()).casefold() != owner.team.name.casefold():
        raise Invalid("This is not the team’s name.", field="name")
    Team.objects.filter(pk=owner.team_id).update(allows_public_links=False, automation_is_stopped=True)
    GroupRole.objects.filter(team=owner.team_id).delete()
    for member in Membership.objects.filter(team=owner.team_id).select_related("user"):
        # By this the job knows whose accounts may go.
        activity.note(member, activity.Kind.ACCESS, LEFT)
        member.delete()
        logins.end_logins(member.user)
    DISSOLVE.enqueue(owner.team)


def dissolve(team_id: UUID) -> None:
    """The team's row goes last, and takes this job's row with it."""
    for team in Team.objects.filter(pk=team_id):
        known = list(User.objects.filter(pk__in=Activity.objects.filter(team=team).values("user")))
        delete_parts(Team.objects.filter(pk=team_id), but=(Activity, Job))
        for name in leftovers.files_of(team_id):
            default_storage.delete(name)
            keep_lease()
        # The entries that say whose accounts may go stay until the end.
        delete_in_batches(Activity.objects.filter(team=team).exclude(words=LEFT))
        delete_in_batches(Job.objects.filter(team=team).exclude(kind=DISSOLVE.name))
        team.delete()
        for person in known:
            with short_transaction():
                _delete_if_in_no_team(person)
        leftovers.clear_database()


def _naming(team: Team, person: User) -> Iterator[tuple[QuerySet, models.ManyToOneRel]]:
    for link in User._meta.get_fields(include_hidden=True):
        if isinstance(link, models.ManyToOneRel) and (
            hasattr(link.related_model, "team") or link.related_model is Edit
        ):
            wanted = {"draft__team" if link.related_model is Edit else "team": team, link.field.name: person}
            yield link.related_model._base_manager.filter(**wanted), link


def _delete_if_in_no_team(person: User) -> None:
    """A team that they have left may still have something of theirs."""
    if not person.memberships.exists():
        with suppress(ProtectedError):
            person.delete()
