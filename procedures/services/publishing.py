"""Review, publishing, archiving, deletion and restoring of procedures."""

from typing import Any

from django.db import transaction
from django.db.models import Q
from django.urls import reverse
from django.utils import timezone

from core.errors import Conflict, Forbidden, Invalid
from core.messages import say
from procedures import folder_limits
from procedures.models import GroupAssignment, Procedure, Review, Version, Video
from procedures.services import drafts, includes, match_index, references, videos, withheld_titles
from recorder.services.screenshots import discard_unused, screenshots_in
from teams import activity
from teams.activity import Kind
from teams.models import Membership, Role, User
from teams.notifications.models import Event
from teams.notifications.services import mail, webhooks
from teams.services import people


@transaction.atomic
def ask_for_review(
    member: Membership, procedure: Procedure, *, reviewer: Membership | None = None, note: str = ""
) -> Review:
    draft = _lock_draft(member, procedure)
    if reviewer and reviewer not in other_editors(member, procedure):
        raise Invalid(say("Choose another editor or owner."), field="reviewer")
    if _is_last_of_all_editors(member, draft):
        draft.authors.set([member.user])
    if reviewer and is_author(reviewer, draft):
        raise Invalid(
            say("{user} wrote this draft. Choose someone else.", user=reviewer.user), field="reviewer"
        )
    Review.objects.filter(version=draft).delete()
    for each in [reviewer] if reviewer else other_editors(member, procedure):
        mail.send(each, "review", _review_page(procedure), title=draft.title, by=member.user, text=note)
    return Review.objects.create(
        team=member.team, version=draft, asked_by=member.user, reviewer=reviewer, note=note
    )


@transaction.atomic
def decide_review(member: Membership, procedure: Procedure, *, is_approved: bool, answer: str = "") -> Review:
    draft = _lock_draft(member, procedure)
    if (review := Review.objects.filter(version=draft).first()) is None:
        raise Conflict(say("Nobody has asked for a review of this draft."))
    if review.asked_by == member.user:
        raise Forbidden(say("You asked for this review, so someone else has to give it."))
    if is_approved and is_author(member, draft):
        raise Forbidden(
            say(
                "You have changed this draft, so someone else has to approve it. If every editor has "
                "changed it, the last one to do so asks for the review."
            )
        )
    if not (is_approved or answer):
        raise Invalid(say("Say what should change."), field="answer")
    review.status = Review.Status.APPROVED if is_approved else Review.Status.RETURNED
    review.decided_by, review.answer, review.fingerprint = member.user, answer, draft.fingerprint
    review.save()
    if is_approved:
        activity.log(
            member, Kind.PUBLISHED, say("approved a draft of “{title}”.", title=draft.title), procedure
        )
    askers = Membership.objects.filter(team=member.team, user=review.asked_by)
    for asker in folder_limits.readers_of(procedure, askers):
        facts: dict[str, Any] = {
            "title": draft.title,
            "by": member.user,
            "text": answer,
            "is_approved": is_approved,
        }
        mail.send(asker, "verdict", _review_page(procedure), **facts)
    return review


def _is_last_of_all_editors(member: Membership, draft: Version) -> bool:
    """Whether every editor has changed the draft and this member was last, so becomes its sole author."""
    last = draft.edits.last()
    is_last = is_author(member, draft) and (last is None or last.user_id == member.user_id)
    return is_last and all(is_author(each, draft) for each in other_editors(member, draft.procedure))


def is_author(member: Membership, draft: Version) -> bool:
    return draft.authors.filter(pk=member.user_id).exists()


def other_editors(member: Membership, procedure: Procedure) -> list[Membership]:
    editors = Membership.objects.visible_to(member).exclude(role=Role.MEMBER)
    return folder_limits.editors_of(procedure, editors.exclude(pk=member.pk).select_related("user", "team"))


def awaits_approval(draft: Version) -> bool:
    reviews = Review.objects.filter(version=draft)
    return draft.team.requires_review and not any(each.allows_publishing for each in reviews)


@transaction.atomic
def publish(member: Membership, procedure: Procedure) -> Version:
    version = _lock_draft(member, procedure)
    drafts.require_steps(version)
    if awaits_approval(version):
        raise Conflict(
            say("In this team, another editor has to approve a draft as it is before it is published.")
        )
    includes.expand_steps(version)
    includes.require_includes_in_use(version)
    references.require_valid(version)
    drafts.clear_history(version)
    version.authors.clear()
    version.number, procedure.draft, procedure.archived_at = procedure.next_number(), None, None
    if procedure.published and not version.works_like(procedure.published):
        procedure.changed_in = version.number
    return release(procedure, version, member.user)


def release(procedure: Procedure, version: Version, by: User | None) -> Version:
    version.published_at = procedure.updated_at = timezone.now()
    version.published_by, procedure.published = by, version
    version.save()
    procedure.save()
    withheld_titles.withhold(version.steps.all())
    match_index.reindex(procedure)
    _assign_to_newcomers(procedure)
    announce(procedure, by)
    return version


def announce(procedure: Procedure, by: User | None) -> None:
    version = procedure.current
    words = say("published version {number} of “{title}”.", number=version.number, title=version.title)
    activity.log_in_team(procedure.team_id, by, Kind.PUBLISHED, words, procedure)
    webhooks.queue_event(Event.PUBLISHED, procedure, webhook_payload(version) | {"user": by and by.email})


def webhook_payload(version: Version) -> dict[str, object]:
    """Return the fields that every webhook about a version has."""
    return {"procedure": str(version.procedure_id), "title": version.title, "version": version.number}


@transaction.atomic
def archive(member: Membership, procedure: Procedure) -> None:
    """Archive a procedure. Its link still works, but it is no longer listed, offered or run."""
    drafts.lock(member, procedure)
    if not procedure.archived_at:
        includes.require_not_included(member, procedure)
        procedure.archived_at = timezone.now()
        _save_and_log(member, procedure, Kind.PUBLISHED, say("archived “{procedure}”.", procedure=procedure))


@transaction.atomic
def unarchive(member: Membership, procedure: Procedure) -> None:
    drafts.lock(member, procedure)
    if procedure.archived_at:
        includes.expand_steps(procedure.current)
        procedure.archived_at = None
        _save_and_log(
            member,
            procedure,
            Kind.PUBLISHED,
            say("took “{procedure}” out of the archive.", procedure=procedure),
        )


@transaction.atomic
def delete(member: Membership, procedure: Procedure) -> None:
    drafts.lock(member, procedure)
    includes.require_not_included(member, procedure)
    procedure.put_in_trash(member.user)
    _save_and_log(
        member, procedure, Kind.DELETED, say("put “{procedure}” in the trash.", procedure=procedure)
    )


@transaction.atomic
def restore(member: Membership, procedure: Procedure) -> None:
    drafts.lock(member, procedure)
    procedure.take_from_trash()
    _save_and_log(
        member, procedure, Kind.DELETED, say("restored “{procedure}” from the trash.", procedure=procedure)
    )


@transaction.atomic
def purge(member: Membership, procedure: Procedure) -> None:
    """Permanently delete a procedure that is in the trash, with its runs."""
    drafts.lock(member, procedure)
    if not procedure.deleted_at:
        raise Conflict(say("Someone has restored this procedure."))
    screenshots = screenshots_in(Procedure.objects.filter(pk=procedure.pk))
    activity.log(member, Kind.DELETED, say("deleted “{procedure}” for good.", procedure=procedure), procedure)
    videos.delete_videos(
        Video.objects.filter(Q(version__procedure=procedure) | Q(collection__items__procedure=procedure))
    )
    procedure.delete()
    discard_unused(screenshots)


def _save_and_log(member: Membership, procedure: Procedure, kind: Kind, words: str) -> None:
    procedure.save()
    match_index.reindex(procedure)
    _assign_to_newcomers(procedure)
    activity.log(member, kind, words, procedure)


def _assign_to_newcomers(procedure: Procedure) -> None:
    """Reach those who joined a group while the procedure was not in use."""
    if GroupAssignment.objects.filter(
        Q(procedure=procedure) | Q(collection__items__procedure=procedure)
    ).exists():
        people.GROUPS_CHANGED.enqueue(procedure.team)


def _lock_draft(member: Membership, procedure: Procedure) -> Version:
    drafts.lock(member, procedure)
    if procedure.draft is None:
        raise Conflict(say("There are no changes to publish."))
    return procedure.draft


def _review_page(procedure: Procedure) -> str:
    return reverse("procedures:review", args=[procedure.pk])
