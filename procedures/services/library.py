"""Folders, tags, owners and favourites. They belong to no version, so changes need no publishing."""

import re
from collections.abc import Iterable

from django.db import IntegrityError, transaction

from core.errors import Conflict, Invalid
from procedures.models import Folder, Procedure, Tag
from procedures.services import drafts, search
from procedures.services.editing import require_text
from teams.models import Membership

TAGS_A_PROCEDURE = 20


def save_folder(member: Membership, folder: Folder | None, name: str) -> Folder:
    member.require_editor()
    folder = folder or Folder(team=member.team)
    folder.name = require_text(" ".join(name.split()), "name", 100)
    taken = Conflict("There is a folder with this name already.", field="name")
    if _find_folder(member, folder.name) not in (None, folder):
        raise taken
    try:
        with transaction.atomic():
            folder.save()
    except IntegrityError:
        raise taken from None
    return folder


def ensure_folder(member: Membership, name: str) -> Folder:
    return _find_folder(member, name) or save_folder(member, None, name)


def _find_folder(member: Membership, name: str) -> Folder | None:
    """Find a folder, ignoring case. This is done in Python, since SQLite folds only ASCII letters."""
    wanted = " ".join(name.split()).casefold()
    return next((each for each in Folder.objects.visible_to(member) if each.name.casefold() == wanted), None)


def delete_folder(member: Membership, folder: Folder) -> None:
    """Delete a folder, but not its procedures."""
    member.require_editor()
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
        raise Invalid("Choose an editor or an owner of the team.", field="owner")
    parts = (part for each in tags for part in re.split("[,;，]", each))
    names = {" ".join(part.split()).lstrip("#").lower() for part in parts} - {""}
    if len(names) > TAGS_A_PROCEDURE or any(len(name) > 40 for name in names):
        raise Invalid(f"Give up to {TAGS_A_PROCEDURE} tags of up to 40 characters.", field="tags")
    procedure.folder, procedure.owner = folder, owner.user if owner else procedure.owner
    procedure.save()
    procedure.tags.set(Tag.objects.get_or_create(team=member.team, name=name)[0] for name in names)
    search.reindex(procedure)


def set_favourite(member: Membership, procedure: Procedure, is_favourite: bool) -> None:
    (procedure.favoured_by.add if is_favourite else procedure.favoured_by.remove)(member)
