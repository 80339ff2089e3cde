"""Comments on steps, which anyone in the team may write."""

from uuid import UUID

from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone

from core import limits
from core.errors import NotFound
from core.messages import say
from procedures.folder_limits import readers_of, require_editor_of
from procedures.models import Comment, Procedure, Step
from procedures.services.editing import require_text
from teams.models import Membership
from teams.notifications.services import mail


@transaction.atomic
def add_comment(member: Membership, procedure: Procedure, step: UUID, text: str) -> Comment:
    """Add a comment, and e-mail the procedure's owner and the authors of open comments on the step."""
    if not Step.objects.visible_to(member).filter(version__procedure=procedure, key=step).exists():
        raise NotFound(say("This step is no longer in the procedure."), field="step")
    text = require_text(text, "text", limits.COMMENT_CHARS)
    comment = procedure.comments.create(team=member.team, step=step, author=member.user, text=text)
    thread = procedure.comments.filter(step=step, resolved_at=None).values("author")
    recipients = Membership.objects.visible_to(member).filter(Q(user=procedure.owner_id) | Q(user__in=thread))
    for each in readers_of(procedure, recipients.exclude(pk=member.pk)):
        mail.send(each, "comment", comment.get_absolute_url(), title=procedure, by=member.user, text=text)
    return comment


def resolve(member: Membership, comment: Comment) -> None:
    _require_author_or_editor(member, comment)
    comment.resolved_at = comment.resolved_at or timezone.now()
    comment.save(update_fields=["resolved_at"])


def delete_comment(member: Membership, comment: Comment) -> None:
    _require_author_or_editor(member, comment)
    comment.delete()


def list_unanswered(member: Membership) -> QuerySet[Comment]:
    """Return the open comments on the member's procedures or threads that they have not answered."""
    thread = Comment.objects.filter(procedure=OuterRef("procedure"), step=OuterRef("step"))
    own = thread.filter(author=member.user_id)
    is_theirs = Q(procedure__owner=member.user_id) | Q(Exists(own.filter(resolved_at=None)))
    if member.is_owner:
        is_theirs |= ~Q(procedure__owner__in=Membership.objects.visible_to(member).values("user"))
    is_answered = Exists(own.filter(created_at__gte=OuterRef("created_at")))
    return Comment.objects.visible_to(member).filter(is_theirs, ~is_answered, resolved_at=None)


def _require_author_or_editor(member: Membership, comment: Comment) -> None:
    if comment.author_id != member.user_id:
        require_editor_of(member, comment.procedure)
