"""Deleting what a team has of one person, or the whole team."""

from collections.abc import Iterator
from contextlib import suppress
from uuid import UUID

from django.db import models, transaction
from django.db.models import ProtectedError, QuerySet

from core.errors import Conflict, Invalid, NotFound
from core.jobs.services import JobKind
from core.screen.erasing import Eraser
from core.teams import activity, devices, people
from core.teams.models import Activity, GroupRole, Membership, Team, User
from guidance.agent.models import Task
from guidance.models import Batch, Execution, Inquiry, ProcedureRequest, Upload
from procedures.models import Comment, Edit, Procedure
from procedures.services import search
from recorder.models import Import, Recording, Screenshot
from recorder.services import redaction, trash
from recorder.services.screenshots import delete_files

DISSOLVE = JobKind("guidance.dissolve_team")
FORMER = "former-member@stepmark.invalid"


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
def delete_person(owner: Membership, person: User) -> None:
    """What they wrote for the team stays, under no name. Their procedures go to the owner."""
    owner.require_owner()
    if person == owner.user:
        raise Conflict("Another owner has to do this for you.", field="email")
    for member in Membership.objects.filter(team=owner.team_id, user=person):
        people.end_membership(member, owner.user)
    for recording in Recording.objects.filter(team=owner.team_id, author=person):
        trash.erase(recording)
    delete_files(*Import.objects.filter(team=owner.team_id, author=person).values_list("file", flat=True))
    for rows in personal_rows(owner.team, person):
        rows.delete()
    Procedure.objects.filter(team=owner.team_id, owner=person).update(owner=owner.user)
    former, _ = User.objects.get_or_create(
        email=FORMER, defaults={"name": "A former member", "is_active": False}
    )
    for rows, link in _naming(owner.team, person):
        rows.update(**{link.field.name: former}) if link.on_delete is models.PROTECT else rows.delete()
    redaction.erase_from(
        Activity.objects.filter(team=owner.team_id), Eraser([person.email, person.name]), "words"
    )
    activity.note(owner, activity.Kind.DELETED, "deleted a person’s data.")
    _delete_if_in_no_team(person)
    transaction.on_commit(redaction.forget_old_pages)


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
        activity.note(member, activity.Kind.ACCESS, "left with the team.")
        member.delete()
        devices.end_logins(member.user)
    DISSOLVE.enqueue(owner.team)


def dissolve(team_id: UUID) -> None:
    for team in Team.objects.filter(pk=team_id):
        for recording in Recording.objects.filter(team=team):
            trash.erase(recording)
            DISSOLVE.keep_lease(team)
        with transaction.atomic():
            known = list(User.objects.filter(pk__in=Activity.objects.filter(team=team).values("user")))
            for model, field in ((Screenshot, "file"), (Screenshot, "thumbnail"), (Import, "file")):
                delete_files(*model.objects.filter(team=team).values_list(field, flat=True))
            team.delete()
            for person in known:
                _delete_if_in_no_team(person)
            search.forget_old_words()
        redaction.forget_old_pages()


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
