"""Folders, tags, owners and favourites. They belong to no version, so changes need no publishing."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from uuid import UUID

from django.db import transaction

from core import limits
from core.errors import Conflict, Invalid
from core.language.text import shorten
from core.messages import say, say_count
from procedures.models import Folder, Procedure, Tag
from procedures.services import drafts, search
from procedures.services.editing import require_text
from teams.models import Membership, Team

TAGS_A_PROCEDURE = 20
SEPARATOR = " / "


@transaction.atomic
def save_folder(member: Membership, folder: Folder | None, name: str, parent: Folder | None = None) -> Folder:
    """Create, rename or move a folder."""
    member.require_editor()
    # Two moves at once could otherwise put each folder into the other.
    Team.objects.select_for_update(no_key=True).get(pk=member.team_id)
    folder, lines = folder or Folder(team=member.team), list_folders(member)
    folder.name, folder.parent = require_text(" ".join(name.split()), "name", 100), parent
    above = lines.get(parent.pk, []) if parent else []
    if folder in above:
        raise Invalid(say("A folder cannot be put into itself."), field="parent")
    below = max((len(each) - each.index(folder) for each in lines.values() if folder in each), default=1)
    if len(above) + below > limits.FOLDER_DEPTH:
        raise Invalid(say("Folders may be {limit} deep.", limit=limits.FOLDER_DEPTH), field="parent")
    if _find_folder(member, folder.name, parent) not in (None, folder):
        raise Conflict(say("There is a folder called “{folder}” there already.", folder=folder), field="name")
    folder.save()
    return folder


def list_folders(member: Membership) -> dict[UUID, list[Folder]]:
    """Return each folder with those above it, outermost first. They are in the order of their paths."""
    children = defaultdict[UUID | None, list[Folder]](list)
    for folder in Folder.objects.visible_to(member):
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
    if folder := _find_folder(member, path, None):
        return folder
    for name in filter(str.strip, path.split(SEPARATOR, limits.FOLDER_DEPTH - 1)):
        folder = _find_folder(member, shorten(name, 100), folder) or save_folder(
            member, None, shorten(name, 100), folder
        )
    return folder


def _find_folder(member: Membership, name: str, parent: Folder | None) -> Folder | None:
    """Find a folder, ignoring case. This is done in Python, since SQLite folds only ASCII letters."""
    wanted, folders = (
        " ".join(name.split()).casefold(),
        Folder.objects.visible_to(member).filter(parent=parent),
    )
    return next((each for each in folders if each.name.casefold() == wanted), None)


@transaction.atomic
def delete_folder(member: Membership, folder: Folder) -> None:
    """Delete a folder. Its procedures and folders move up to the one above."""
    member.require_editor()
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
    names = {" ".join(part.split()).lstrip("#").lower() for part in parts} - {""}
    if len(names) > TAGS_A_PROCEDURE or any(len(name) > 40 for name in names):
        raise Invalid(
            say_count(
                "Give up to {count} tag of up to 40 characters.",
                "Give up to {count} tags of up to 40 characters.",
                TAGS_A_PROCEDURE,
            ),
            field="tags",
        )
    procedure.folder, procedure.owner = folder, owner.user if owner else procedure.owner
    procedure.save()
    procedure.tags.set(Tag.objects.get_or_create(team=member.team, name=name)[0] for name in names)
    search.reindex(procedure)


def set_favourite(member: Membership, procedure: Procedure, is_favourite: bool) -> None:
    (procedure.favoured_by.add if is_favourite else procedure.favoured_by.remove)(member)
