"""Public links and assignments."""

import secrets
from collections.abc import Iterable, Sequence
from datetime import date, datetime
from uuid import UUID

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from core.errors import Conflict, Forbidden, Invalid, NotFound
from core.messages import say, say_count, series
from infra.encryption import encrypt
from infra.prepared import prepared
from procedures.folder_limits import FolderLimits, readers_of, require_editor_in, require_editor_of
from procedures.models import Assignment, Collection, Enrolment, Procedure, PublicLink, Version
from teams import activity
from teams.activity import Kind
from teams.models import Membership, User
from teams.notifications.services import mail
from teams.services.tokens import hash_secret

WITHDRAWN = say("This link has expired or has been withdrawn. Ask whoever sent it for a new one.")


@transaction.atomic
def create_link(
    member: Membership, subject: Procedure | Collection, expires_at: datetime | None = None
) -> PublicLink:
    member.require_editor()
    if not member.team.allows_public_links:
        raise Forbidden(say("An owner has to allow public links first, in the team’s settings."))
    if isinstance(subject, Procedure):
        require_editor_of(member, subject)
        require_in_use(subject)
        if subject.folder_id in hidden_from_the_public(subject.team_id):
            raise Conflict(say("Its folder is limited to groups, so it cannot be public."), field="procedure")
    if expires_at and expires_at <= timezone.now():
        raise Invalid(say("Choose a time in the future."), field="expires_at")
    activity.log(member, Kind.SHARED, say("made a public link to “{subject}”.", subject=subject), subject)
    secret = secrets.token_urlsafe(24)
    return subject.public_links.create(
        team=member.team,
        author=member.user,
        digest=hash_secret(secret),
        encrypted_secret=encrypt(secret),
        expires_at=expires_at,
    )


@transaction.atomic
def revoke_link(member: Membership, link: PublicLink) -> None:
    require_editor_in(member, link.procedure.folder_id if link.procedure else None)
    activity.log(
        member, Kind.SHARED, say("revoked a public link to “{subject}”.", subject=link.subject), link.subject
    )
    link.delete()


def get_link(secret: str) -> PublicLink:
    links = PublicLink.objects.filter(digest=hash_secret(secret), team__allows_public_links=True)
    link = links.select_related("procedure__published", "collection").first()
    if link is None or link.has_expired or (link.procedure and not link.procedure.is_in_use):
        raise NotFound(WITHDRAWN)
    if link.procedure and link.procedure.folder_id in hidden_from_the_public(link.team_id):
        raise NotFound(WITHDRAWN)
    return link


def hidden_from_the_public(team_id: UUID) -> set[UUID]:
    return FolderLimits(team_id).limited_for_reading()


def get_shared_version(link: PublicLink, procedure_id: UUID | None) -> Version:
    """Return the version that a link shows. That of a collection shows each of its guides."""
    guides = (
        link.collection.guides(hidden_from_the_public(link.team_id)) if link.collection else [link.procedure]
    )
    for guide in guides:
        if guide and guide.pk == (procedure_id or link.procedure_id):
            return guide.current
    raise NotFound(WITHDRAWN)


@transaction.atomic
def assign(
    editor: Membership, procedure: Procedure, members: Iterable[Membership], due_on: date | None = None
) -> list[Assignment]:
    require_editor_of(editor, procedure)
    require_in_use(procedure)
    members = list(dict.fromkeys(members))
    require_readers(members, readers_of(procedure, members))
    assignments = [give(procedure, each, editor.user, due_on) for each in members]
    log_assignment(editor, procedure, members)
    return assignments


def require_readers(members: Sequence[Membership], readers: Sequence[Membership]) -> None:
    if not members:
        raise Invalid(say("Choose at least one person who does not have it yet."), field="members")
    if others := set(members) - set(readers):
        names = series(sorted(str(each.user) for each in others)[:5])
        raise Invalid(
            say("Its folder is limited to groups that these are not in: {names}", names=names),
            field="members",
        )


def give(
    procedure: Procedure, member: Membership, by: User, due_on: date | None, *, is_by_group: bool = False
) -> Assignment:
    """Assign a procedure. Someone who completed it is assigned again only for a new version or date."""
    latest = procedure.assignments.filter(member=member).order_by("created_at").last()
    is_completed = latest and latest.completed_version == procedure.current.number
    if latest and is_completed and (is_by_group or due_on in (None, latest.due_on)):
        return latest
    if latest and is_by_group and not latest.completed_at:
        return latest
    asked = {"assigned_by": by, "due_on": due_on, "is_by_group": is_by_group}
    assignment, _ = procedure.assignments.update_or_create(
        team_id=procedure.team_id, member=member, completed_at=None, defaults=asked
    )
    if member.user_id != by.pk:
        mail.send(member, "assignment", procedure.get_absolute_url(), title=procedure, by=by, due_on=due_on)
    return assignment


def log_assignment(editor: Membership, subject: Procedure | Collection, members: list[Membership]) -> None:
    if len(members) == 1:
        line = say("assigned “{title}” to {email}.", title=subject, email=members[0].user.email)
    else:
        line = say_count(
            "assigned “{title}” to {count} person.",
            "assigned “{title}” to {count} people.",
            len(members),
            title=subject,
        )
    activity.log(editor, Kind.SHARED, line, subject)


def unassign(editor: Membership, assignment: Assignment) -> None:
    require_editor_of(editor, assignment.procedure)
    assignment.delete()


def mark_as_done(member: Membership, assignment: Assignment) -> None:
    if assignment.member_id != member.pk:
        raise Forbidden(say("Only the person to whom it is assigned can complete it."))
    complete(assignment.procedure.current, member.user_id, Assignment.Way.READ)


def complete(version: Version, user_id: int, way: Assignment.Way) -> None:
    if ids := [pk for pk, procedure in _open_assignments(user_id) if procedure == version.procedure_id]:
        waiting = Assignment.objects.filter(pk__in=ids, completed_at=None)
        waiting.update(completed_at=timezone.now(), completed_version=version.number, way=way)
    for enrolment in _enrolments_with(user_id, version.procedure_id):
        enrolment.completed.add(version.procedure)


@prepared
def _enrolments_with(user_id: int, procedure_id: UUID) -> QuerySet[Enrolment]:
    return Enrolment.objects.filter(member__user=user_id, collection__items__procedure=procedure_id)


@prepared
def _open_assignments(user_id: int) -> QuerySet[Assignment, tuple[UUID, UUID]]:
    return Assignment.objects.filter(member__user=user_id, completed_at=None).values_list("pk", "procedure")


def require_in_use(procedure: Procedure) -> None:
    if not procedure.is_in_use:
        raise Conflict(
            say("Only a procedure that is published, and not archived, can be shared."), field="procedure"
        )
