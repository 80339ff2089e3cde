"""Collections: their contents, who they are assigned to, and each person's progress."""

from collections.abc import Iterable, Sequence
from datetime import date
from typing import NamedTuple

from django.db import transaction
from django.db.models import Count, F, OuterRef, Q, QuerySet, Subquery
from django.db.models.functions import Coalesce

from core import limits
from core.documents import fingerprint_of
from core.errors import Conflict, Invalid, Outdated
from core.messages import say, say_count
from procedures import rich_text
from procedures.models import Assignment, Collection, CollectionItem, Enrolment, Procedure, Video
from procedures.services import sharing, videos
from procedures.services.editing import require_text
from teams import activity
from teams.activity import Kind
from teams.models import Membership
from teams.notifications.services import mail


class Item(NamedTuple):
    """A guide, or else a text."""

    procedure: Procedure | None = None
    text: str | None = None
    rich_text: object = None


@transaction.atomic
def save_collection(
    member: Membership,
    collection: Collection | None,
    *,
    title: str | None = None,
    items: Sequence[Item] | None = None,
    seen: str = "",
) -> Collection:
    """Create or change a collection. `seen` is the fingerprint that it has to have."""
    member.require_editor()
    saved = (
        Collection.objects.select_for_update().get(pk=collection.pk)
        if collection
        else Collection(team=member.team)
    )
    if collection and seen and seen != fingerprint(saved):
        raise Outdated(say("Someone has changed this collection meanwhile, so nothing was saved."))
    saved.title = require_text(" ".join((saved.title if title is None else title).split()), "title", 200)
    saved.save()
    if items is not None:
        rows = _build_items(saved, items)
        saved.items.all().delete()
        CollectionItem.objects.bulk_create(rows)
    return saved


def fingerprint(collection: Collection) -> str:
    items = [(each.procedure_id, each.text, each.rich_text) for each in collection.items.all()]
    return fingerprint_of([collection.title, items])


def _build_items(collection: Collection, items: Sequence[Item]) -> list[CollectionItem]:
    if len(items) > limits.COLLECTION_ITEMS:
        raise Invalid(
            say_count(
                "A collection may have {count} guide or text.",
                "A collection may have {count} guides and texts.",
                limits.COLLECTION_ITEMS,
            ),
            field="items",
        )
    rows, before = list[CollectionItem](), {each.procedure_id for each in collection.items.all()}
    for at, item in enumerate(items):
        row = CollectionItem(
            team_id=collection.team_id, collection=collection, position=at, procedure=item.procedure
        )
        if item.procedure is None:
            row.text, row.rich_text = rich_text.edited(
                ("", None), item.text, item.rich_text, f"items[{at}].rich_text"
            )
        elif not (item.procedure.is_in_use or item.procedure.pk in before):
            raise Invalid(say("“{procedure}” is not published.", procedure=item.procedure), field="items")
        elif item.procedure in [each.procedure for each in rows]:
            raise Invalid(say("“{procedure}” is in it twice.", procedure=item.procedure), field="items")
        if row.procedure or row.text:
            rows.append(row)
    return rows


@transaction.atomic
def delete(member: Membership, collection: Collection) -> None:
    """Delete a collection with its links and people's progress. Its guides stay."""
    member.require_editor()
    activity.log(
        member, Kind.DELETED, say("deleted the collection “{collection}”.", collection=collection), collection
    )
    videos.delete_videos(Video.objects.filter(collection=collection))
    collection.delete()


@transaction.atomic
def assign(
    editor: Membership, collection: Collection, members: Iterable[Membership], due_on: date | None = None
) -> list[Enrolment]:
    editor.require_editor()
    if not collection.guides():
        raise Conflict(say("Add a published guide to the collection first."))
    enrolments, asked = [], {"assigned_by": editor.user, "due_on": due_on}
    for member in dict.fromkeys(members):
        enrolments.append(
            collection.enrolments.update_or_create(team=editor.team, member=member, defaults=asked)[0]
        )
        if member != editor:
            mail.send(
                member,
                "assignment",
                collection.get_absolute_url(),
                title=collection,
                by=editor.user,
                due_on=due_on,
            )
    if not enrolments:
        raise Invalid(say("Choose at least one person who does not have it yet."), field="members")
    sharing.log_assignment(editor, collection, [each.member for each in enrolments])
    return enrolments


def unassign(editor: Membership, enrolment: Enrolment) -> None:
    editor.require_editor()
    enrolment.delete()


@transaction.atomic
def mark_as_done(member: Membership, collection: Collection, procedure: Procedure) -> Enrolment:
    if procedure not in collection.guides():
        raise Invalid(say("This guide is not in the collection."), field="procedure")
    enrolment, _ = collection.enrolments.get_or_create(team=member.team, member=member)
    sharing.complete(procedure.current, member.user_id, Assignment.Way.READ)
    return enrolment


def with_progress(enrolments: QuerySet[Enrolment]) -> QuerySet[Enrolment]:
    """Annotate each with `total`, the guides that its collection has now, and how many are `done`."""
    items = CollectionItem.objects.filter(
        collection=OuterRef("collection"), procedure__in=Procedure.objects.in_use()
    )
    completed = Enrolment.completed.through.objects.filter(enrolment=OuterRef(OuterRef("pk")))
    counted = {"total": items, "done": items.filter(procedure__in=completed.values("procedure"))}
    counts = {
        name: rows.order_by().values("collection").annotate(count=Count("pk")).values("count")
        for name, rows in counted.items()
    }
    return enrolments.annotate(**{name: Coalesce(Subquery(each), 0) for name, each in counts.items()})


def list_open(member: Membership) -> QuerySet[Enrolment]:
    """Return the collections that were assigned to the member and that they have not finished."""
    own = Enrolment.objects.filter(member=member).exclude(assigned_by=None)
    return with_progress(own).filter(Q(done__lt=F("total"))).select_related("collection", "assigned_by")
