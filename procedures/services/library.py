"""Folders, tags, owners and favourites. They belong to no version, so changes need no publishing."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from uuid import UUID

from django.db import transaction

from core import limits
from core.errors import Conflict, Forbidden, Invalid
from core.language.text import caseless, fold, shorten
from core.messages import say, say_count, series
from procedures import folder_limits
from procedures.folder_limits import FolderLimits
from procedures.models import Folder, Procedure, Step, Tag
from procedures.services import drafts, search, withheld_titles
from procedures.services.editing import require_text
from teams import activity
from teams.activity import Kind
from teams.models import Group, Membership, Team
from teams.services import logins, people

TAGS_A_PROCEDURE = 20
SEPARATOR = " / "


@transaction.atomic
def save_folder(member: Membership, folder: Folder | None, name: str, parent: Folder | None = None) -> Folder:
    """Create, rename or move a folder."""
    member.require_editor()
    # Two moves at once could otherwise put each folder into the other.
    Team.objects.select_for_update(no_key=True).get(pk=member.team_id)
    parent_id = parent.pk if parent else None
    before = folder and Folder.objects.filter(pk=folder.pk).first()
    folder_limits.require_editor_in(member, before.pk if before else parent_id)
    is_moved = bool(before and before.parent_id != parent_id)
    if before and is_moved and not FolderLimits(member.team_id).are_alike(before.parent_id, parent_id):
        if not member.is_owner:
            raise Forbidden(say("That would change who may read or edit it, so an owner has to do it."))
        activity.log(
            member, Kind.ACCESS, say("moved the folder “{folder}” to other limits.", folder=before), before
        )
    folder, lines = folder or Folder(team=member.team), _lines_of(Folder.objects.filter(team=member.team_id))
    folder.name, folder.parent = require_text(" ".join(name.split()), "name", 100), parent
    above = lines.get(parent.pk, []) if parent else []
    if folder in above:
        raise Invalid(say("A folder cannot be put into itself."), field="parent")
    below = max((len(each) - each.index(folder) for each in lines.values() if folder in each), default=1)
    if len(above) + below > limits.FOLDER_DEPTH:
        raise Invalid(say("Folders may be {limit} deep.", limit=limits.FOLDER_DEPTH), field="parent")
    if _find_folder(member, folder.name, parent) not in (None, folder):
        raise Conflict(say("There is a folder called “{folder}” there already.", folder=folder), field="name")
    folder.save(update_fields=["name", "parent"] if before else None)
    if is_moved:
        _limits_changed(member.team)
    return folder


@transaction.atomic
def set_limits(
    owner: Membership, folder: Folder, *, readers: Collection[Group] | None, editors: Collection[Group] | None
) -> None:
    """Limit a folder to groups. None lifts a limit, and an empty list leaves only the owners."""
    owner.require_owner()
    folder.limits_reading, folder.limits_editing = readers is not None, editors is not None
    folder.save(update_fields=["limits_reading", "limits_editing"])
    folder.readers.set(readers or [])
    folder.editors.set(editors or [])
    line = say(
        "set who may read the folder “{folder}” ({readers}) and who may edit it ({editors}).",
        folder=folder,
        readers=_named(readers),
        editors=_named(editors),
    )
    activity.log(owner, Kind.ACCESS, line, folder)
    _limits_changed(owner.team)


def _named(groups: Collection[Group] | None) -> str:
    return say("no limit") if groups is None else series(map(str, groups)) or say("only owners")


def _limits_changed(team: Team) -> None:
    withheld_titles.withhold(Step.objects.filter(team=team))
    logins.recheck_team_sockets(team.pk)
    people.GROUPS_CHANGED.enqueue(team)


def list_folders(member: Membership) -> dict[UUID, list[Folder]]:
    """Return each folder with those above it, outermost first. They are in the order of their paths."""
    return _lines_of(Folder.objects.visible_to(member))


def _lines_of(folders: Iterable[Folder]) -> dict[UUID, list[Folder]]:
    children = defaultdict[UUID | None, list[Folder]](list)
    for folder in sorted(folders, key=lambda each: fold(each.name)):
        children[folder.parent_id].append(folder)

    def below(line: list[Folder]) -> Iterator[list[Folder]]:
        for child in children[line[-1].pk if line else None]:
            yield [*line, child]
            yield from below([*line, child])

    return {line[-1].pk: line for line in below([])}


def folders_above(member: Membership, folder_id: UUID | None) -> list[Folder]:
    return list_folders(member).get(folder_id, []) if folder_id else []


def folder_paths(member: Membership) -> dict[UUID, str]:
    return {pk: SEPARATOR.join(map(str, line)) for pk, line in list_folders(member).items()}


def ensure_folder(member: Membership, path: str) -> Folder | None:
    """Return the folder with a path such as “People / Leave”, and create what is missing of it."""
    if (folder := _find_folder(member, path, None)) is None:
        for name in filter(str.strip, path.split(SEPARATOR, limits.FOLDER_DEPTH - 1)):
            name = shorten(name, 100)
            folder = _find_folder(member, name, folder) or save_folder(member, None, name, folder)
    return folder


def _find_folder(member: Membership, name: str, parent: Folder | None) -> Folder | None:
    """Find a folder, even a hidden one, ignoring case. Databases differ in how they fold it."""
    folders = Folder.objects.filter(team=member.team_id, parent=parent)
    return next((each for each in folders if caseless(each.name) == caseless(name)), None)


@transaction.atomic
def delete_folder(member: Membership, folder: Folder) -> None:
    """Delete a folder. Its procedures and folders move up to the one above."""
    folder_limits.require_editor_in(member, folder.pk)
    if FolderLimits(member.team_id).has_limits_within(folder.pk):
        member.require_owner()
    if (folder.limits_reading or folder.limits_editing) and (
        folder.procedures.exists() or folder.children.exists()
    ):
        raise Conflict(say("What is in this folder would lose its limits. Empty it, or lift them first."))
    folder.procedures.update(folder=folder.parent)
    # One of its folders may have its name.
    Folder.objects.filter(pk=folder.pk).update(name=str(folder.pk))
    for child in folder.children.all():
        save_folder(member, child, child.name, folder.parent)
    folder.delete()


@transaction.atomic
def organise(
    member: Membership,
    procedure: Procedure,
    *,
    folder: Folder | None,
    tags: Iterable[str],
    owner: Membership | None,
) -> None:
    drafts.lock(member, procedure)
    if owner and not owner.can_edit:
        raise Invalid(say("Choose an editor or an owner of the team."), field="owner")
    parts = (part for each in tags for part in re.split("[,;，]", each))
    names = {tag_name(part) for part in parts} - {""}
    if len(names) > TAGS_A_PROCEDURE or any(len(name) > 40 for name in names):
        raise Invalid(
            say_count(
                "Give up to {count} tag of up to 40 characters.",
                "Give up to {count} tags of up to 40 characters.",
                TAGS_A_PROCEDURE,
            ),
            field="tags",
        )
    before, target = procedure.folder_id, folder.pk if folder else None
    folder_limits.require_editor_in(member, target)
    procedure.folder, procedure.owner = folder, owner.user if owner else procedure.owner
    if owner and not folder_limits.editors_of(procedure, [owner]):
        raise Invalid(say("{person} may not edit what is in this folder.", person=owner.user), field="owner")
    procedure.save()
    if before != target and not FolderLimits(member.team_id).are_alike(before, target):
        line = say("moved “{title}” to a folder with other limits.", title=procedure)
        if not procedure.staged_in_id:
            activity.log(member, Kind.ACCESS, line, procedure)
        _limits_changed(member.team)
    procedure.tags.set(Tag.objects.get_or_create(team=member.team, name=name)[0] for name in names)
    search.reindex(procedure)


def tag_name(text: str) -> str:
    """Return a tag's name as it is stored, so that no database has to fold its case."""
    return unicodedata.normalize("NFC", " ".join(text.split()).lstrip("#").lower())


def set_favourite(member: Membership, procedure: Procedure, is_favourite: bool) -> None:
    (procedure.favoured_by.add if is_favourite else procedure.favoured_by.remove)(member)
