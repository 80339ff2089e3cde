"""Collections: their contents, who they are assigned to, and each person's progress."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from datetime import date
from typing import NamedTuple
from uuid import UUID

from django.db import transaction

from core import limits
from core.documents import fingerprint_of
from core.errors import Conflict, Forbidden, Invalid, Outdated
from core.messages import say, say_count
from procedures import folder_limits, rich_text
from procedures.folder_limits import Demands, FolderLimits, groups_of, meets
from procedures.models import Assignment, Collection, CollectionItem, Enrolment, Procedure, Video
from procedures.services import sharing, videos
from procedures.services.editing import require_text
from teams import activity
from teams.activity import Kind
from teams.models import Membership, User
from teams.notifications.services import mail
from teams.services import people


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
    if collection and seen and seen != fingerprint(saved, saved.items.visible_to(member)):
        raise Outdated(say("Someone has changed this collection meanwhile, so nothing was saved."))
    saved.title = require_text(" ".join((saved.title if title is None else title).split()), "title", 200)
    saved.save()
    if items is not None:
        rows = _build_items(saved, _with_hidden(member, saved, items))
        saved.items.all().delete()
        CollectionItem.objects.bulk_create(rows)
        if saved.group_assignments.exists():
            people.GROUPS_CHANGED.enqueue(member.team)
    return saved


def _with_hidden(member: Membership, collection: Collection, items: Sequence[Item]) -> list[Item]:
    """Put the guides that the member cannot see back in their places."""
    items = list(items)
    for each in collection.items.filter(procedure__in=Procedure.objects.hidden_from(member)):
        items.insert(each.position, Item(each.procedure))
    return items


def fingerprint(collection: Collection, items: Iterable[CollectionItem]) -> str:
    return fingerprint_of(
        [collection.title, [(each.procedure_id, each.text, each.rich_text) for each in items]]
    )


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
    if collection.items.filter(procedure__in=Procedure.objects.hidden_from(member)).exists():
        raise Forbidden(say("It has a guide in a limited folder, so an owner has to delete it."))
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
    require_guides(editor, collection)
    members = list(dict.fromkeys(members))
    sharing.require_readers(members, readers_of(collection, members))
    enrolments = [give(collection, each, editor.user, due_on) for each in members]
    sharing.log_assignment(editor, collection, members)
    return enrolments


def require_guides(editor: Membership, collection: Collection) -> None:
    if not collection.guides(folder_limits.hidden_from(editor)):
        raise Conflict(say("Add a published guide to the collection first."))


def readers_of(collection: Collection, members: Iterable[Membership]) -> list[Membership]:
    """Return those who may read at least one of its guides."""
    members, team = list(members), FolderLimits(collection.team_id)
    demands, groups = (
        {team.to_read(each.folder_id) for each in collection.guides(hidden=())},
        groups_of(members),
    )
    return [each for each in members if any(meets(demand, each, groups[each.pk]) for demand in demands)]


def give(
    collection: Collection, member: Membership, by: User, due_on: date | None, *, is_by_group: bool = False
) -> Enrolment:
    if is_by_group and (own := collection.enrolments.filter(member=member).exclude(assigned_by=None).first()):
        return own
    asked = {"assigned_by": by, "due_on": due_on, "is_by_group": is_by_group}
    enrolment, _ = collection.enrolments.update_or_create(
        team_id=member.team_id, member=member, defaults=asked
    )
    if member.user_id != by.pk:
        mail.send(member, "assignment", collection.get_absolute_url(), title=collection, by=by, due_on=due_on)
    return enrolment


def unassign(editor: Membership, enrolment: Enrolment) -> None:
    editor.require_editor()
    enrolment.delete()


@transaction.atomic
def mark_as_done(member: Membership, collection: Collection, procedure: Procedure) -> Enrolment:
    if procedure not in collection.guides(folder_limits.hidden_from(member)):
        raise Invalid(say("This guide is not in the collection."), field="procedure")
    enrolment, _ = collection.enrolments.get_or_create(team=member.team, member=member)
    sharing.complete(procedure.current, member.user_id, Assignment.Way.READ)
    return enrolment


def with_progress(viewer: Membership, enrolments: Iterable[Enrolment]) -> list[Enrolment]:
    """Give each its `total` and `done_ids`, of the guides that both the viewer and its person may read."""
    enrolments, team = list(enrolments), FolderLimits(viewer.team_id)
    items = CollectionItem.objects.filter(
        collection__in={each.collection_id for each in enrolments},
        procedure__in=Procedure.objects.visible_to(viewer).in_use(),
    )
    guides = defaultdict[UUID, list[tuple[UUID, Demands]]](list)
    for collection, procedure, folder in items.values_list("collection", "procedure", "procedure__folder"):
        guides[collection].append((procedure, team.to_read(folder)))
    completed = Enrolment.completed.through.objects.filter(enrolment__in=enrolments)
    done = set(completed.values_list("enrolment", "procedure"))
    groups = groups_of({each.member for each in enrolments})
    for each in enrolments:
        own = [
            pk
            for pk, demands in guides[each.collection_id]
            if meets(demands, each.member, groups[each.member_id])
        ]
        each.total, each.done_ids = len(own), [pk for pk in own if (each.pk, pk) in done]
    return enrolments


def list_open(member: Membership) -> list[Enrolment]:
    """Return the collections that were assigned to the member and that they have not finished."""
    own = Enrolment.objects.filter(member=member).exclude(assigned_by=None)
    own = own.select_related("collection", "assigned_by", "member")
    return [each for each in with_progress(member, own) if each.done < each.total]
