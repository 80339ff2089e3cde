"""Public links and assignments."""

import secrets
from collections.abc import Iterable
from datetime import date, datetime
from uuid import UUID

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from core.errors import Conflict, Forbidden, Invalid, NotFound
from core.messages import say, say_count
from infra.encryption import encrypt
from infra.prepared import prepared
from procedures.models import Assignment, Collection, Enrolment, Procedure, PublicLink, Version
from teams import activity
from teams.activity import Kind
from teams.models import Membership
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
        _require_in_use(subject)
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
    member.require_editor()
    activity.log(
        member, Kind.SHARED, say("revoked a public link to “{subject}”.", subject=link.subject), link.subject
    )
    link.delete()


def get_link(secret: str) -> PublicLink:
    links = PublicLink.objects.filter(digest=hash_secret(secret), team__allows_public_links=True)
    link = links.select_related("procedure__published", "collection").first()
    if link is None or link.has_expired or (link.procedure and not link.procedure.is_in_use):
        raise NotFound(WITHDRAWN)
    return link


def get_shared_version(link: PublicLink, procedure_id: UUID | None) -> Version:
    """Return the version that a link shows. That of a collection shows each of its guides."""
    guides = link.collection.guides() if link.collection else [link.procedure]
    for guide in guides:
        if guide and guide.pk == (procedure_id or link.procedure_id):
            return guide.current
    raise NotFound(WITHDRAWN)


@transaction.atomic
def assign(
    editor: Membership, procedure: Procedure, members: Iterable[Membership], due_on: date | None = None
) -> list[Assignment]:
    """Assign a procedure. Someone who completed it is assigned again only for a new version or date."""
    editor.require_editor()
    _require_in_use(procedure)
    assignments = []
    for member in dict.fromkeys(members):
        own = procedure.assignments.filter(member=member)
        latest = own.order_by("created_at").last()
        is_completed = latest and latest.completed_version == procedure.current.number
        if latest and is_completed and due_on in (None, latest.due_on):
            assignments.append(latest)
            continue
        asked = {"assigned_by": editor.user, "due_on": due_on}
        assignment, _ = procedure.assignments.update_or_create(
            team=editor.team, member=member, completed_at=None, defaults=asked
        )
        assignments.append(assignment)
        if member != editor:
            url = procedure.get_absolute_url()
            mail.send(member, "assignment", url, title=procedure, by=editor.user, due_on=due_on)
    if not assignments:
        raise Invalid(say("Choose at least one person who does not have it yet."), field="members")
    log_assignment(editor, procedure, [each.member for each in assignments])
    return assignments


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
    editor.require_editor()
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


def _require_in_use(procedure: Procedure) -> None:
    if not procedure.is_in_use:
        raise Conflict(
            say("Only a procedure that is published, and not archived, can be shared."), field="procedure"
        )
