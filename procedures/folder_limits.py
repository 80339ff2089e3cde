"""Decides who may read and edit what is in each folder. `models.folders` asks the database the same."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from uuid import UUID

from django.db.models import QuerySet

from core.errors import Forbidden
from core.messages import say
from procedures.models import Folder, Procedure, readable_by
from teams.models import Group, Membership

FolderId = UUID | None
# A person has to be in one group of each of these sets.
Demands = frozenset[frozenset[UUID]]
NOT_AN_EDITOR = say("Only people in certain groups may edit what is in this folder. Ask an owner.")


class FolderLimits:
    """A team's limits as they are now. A folder has its own, and those of every folder above it."""

    def __init__(self, team_id: UUID) -> None:
        rows = Folder.objects.filter(team=team_id).order_by()
        self._parents = dict(rows.values_list("pk", "parent"))
        self._reading = self._load(rows.filter(limits_reading=True), "readers")
        self._editing = self._load(rows.filter(limits_editing=True), "editors")

    @staticmethod
    def _load(folders: QuerySet[Folder], role: str) -> dict[UUID, frozenset[UUID]]:
        groups = defaultdict[UUID, set[UUID]](set)
        for folder, group in folders.values_list("pk", role):
            groups[folder].update(filter(None, [group]))
        return {folder: frozenset(own) for folder, own in groups.items()}

    def _upwards(self, folder: FolderId) -> Iterator[UUID]:
        while folder:
            yield folder
            folder = self._parents.get(folder)

    def to_read(self, folder: FolderId) -> Demands:
        limited = (each for each in self._upwards(folder) if each in self._reading)
        return frozenset(self._reading[each] | self._editing.get(each, frozenset()) for each in limited)

    def to_edit(self, folder: FolderId) -> Demands:
        own = (self._editing[each] for each in self._upwards(folder) if each in self._editing)
        return self.to_read(folder).union(own)

    def are_alike(self, folder: FolderId, other: FolderId) -> bool:
        return (self.to_read(folder), self.to_edit(folder)) == (self.to_read(other), self.to_edit(other))

    def is_as_open(self, folder: FolderId, other: FolderId) -> bool:
        """Whether everyone who may read `other` may read `folder`, whoever joins which group."""
        met = self.to_read(other)
        return all(any(each <= demand for each in met) for demand in self.to_read(folder))

    def has_limits_within(self, folder: UUID) -> bool:
        return any(folder in self._upwards(each) for each in (*self._reading, *self._editing))

    def limited_for_reading(self) -> set[UUID]:
        return {each for each in self._parents if self.to_read(each)}

    def readers(self, folder: FolderId, members: Iterable[Membership]) -> list[Membership]:
        return admitted(self.to_read(folder), members)

    def editors(self, folder: FolderId, members: Iterable[Membership]) -> list[Membership]:
        return admitted(self.to_edit(folder), (each for each in members if each.can_edit))


def groups_of(members: Iterable[Membership]) -> dict[UUID, set[UUID]]:
    groups = defaultdict[UUID, set[UUID]](set)
    for member, group in Group.members.through.objects.filter(membership__in=members).values_list(
        "membership", "group"
    ):
        groups[member].add(group)
    return groups


def meets(demands: Demands, member: Membership, groups: set[UUID]) -> bool:
    return member.is_owner or all(each & groups for each in demands)


def admitted(demands: Demands, members: Iterable[Membership]) -> list[Membership]:
    members = list(members)
    groups = groups_of(members if demands else [])
    return [each for each in members if meets(demands, each, groups[each.pk])]


def hidden_from(member: Membership) -> set[UUID]:
    """Return the ids of the folders that the member may not read."""
    hidden = Folder.objects.filter(~readable_by(member, "pk"))
    return set() if member.is_owner else set(hidden.order_by().values_list("pk", flat=True))


def readers_of(procedure: Procedure, members: Iterable[Membership]) -> list[Membership]:
    return FolderLimits(procedure.team_id).readers(procedure.folder_id, members)


def editors_of(procedure: Procedure, members: Iterable[Membership]) -> list[Membership]:
    return FolderLimits(procedure.team_id).editors(procedure.folder_id, members)


def may_edit(member: Membership, folder: FolderId) -> bool:
    if member.is_owner or not (member.can_edit and folder):
        return member.can_edit
    return bool(FolderLimits(member.team_id).editors(folder, [member]))


def require_editor_in(member: Membership, folder: FolderId) -> None:
    member.require_editor()
    if not may_edit(member, folder):
        raise Forbidden(NOT_AN_EDITOR)


def require_editor_of(member: Membership, procedure: Procedure) -> None:
    require_editor_in(member, procedure.folder_id)
