from typing import Self

from django.db import connection, models
from django.db.models import Q
from django.db.models.expressions import RawSQL
from django.db.models.functions import Lower

from infra.models import TeamOwned
from teams.models import Group, Membership, TeamQuerySet

# The folders that are limited to groups that the member is not in, and all folders inside them.
_HIDDEN = """
    WITH RECURSIVE hidden (id) AS (
        SELECT id FROM procedures_folder WHERE team_id = %s AND limits_reading AND id NOT IN (
            SELECT folder_id FROM procedures_folder_readers JOIN teams_group_members USING (group_id)
            WHERE membership_id = %s
            UNION ALL
            SELECT folder_id FROM procedures_folder_editors JOIN teams_group_members USING (group_id)
            WHERE membership_id = %s
        )
        UNION SELECT inside.id FROM procedures_folder inside JOIN hidden ON inside.parent_id = hidden.id
    ) SELECT id FROM hidden
"""


# Likewise for editing.
_LOCKED = """
    WITH RECURSIVE locked (id) AS (
        SELECT id FROM procedures_folder WHERE team_id = %s AND limits_editing AND id NOT IN (
            SELECT folder_id FROM procedures_folder_editors JOIN teams_group_members USING (group_id)
            WHERE membership_id = %s
        )
        UNION SELECT inside.id FROM procedures_folder inside JOIN locked ON inside.parent_id = locked.id
    ) SELECT id FROM locked
"""


def locked_folders(member: Membership) -> RawSQL:
    """Return a subquery of the folders whose editing is limited to groups that the member is not in."""
    return RawSQL(_LOCKED, hidden_folders(member).params[:2])


def hidden_folders(member: Membership) -> RawSQL:
    """Return a subquery of the folders that a member other than an owner may not read.

    `FolderLimits` decides the same in Python, for many members at once.
    """
    team, own = (Folder._meta.pk.get_db_prep_value(each, connection) for each in (member.team_id, member.pk))
    return RawSQL(_HIDDEN, [team, own, own])


def readable_by(member: Membership, folder: str = "procedure__folder") -> Q:
    """Return the condition that the member may read the folder at this path. Owners may read every one."""
    return Q() if member.is_owner else ~Q(**{f"{folder}__in": hidden_folders(member)})


class FolderQuerySet(TeamQuerySet["Folder"]):
    def visible_to(self, member: Membership) -> Self:
        return super().visible_to(member).filter(readable_by(member, "pk"))


class Folder(TeamOwned):
    name = models.CharField(max_length=100)
    parent = models.ForeignKey("self", models.CASCADE, null=True, blank=True, related_name="children")
    # A flag stands beside each list, so that deleting a folder's last group does not open it to everyone.
    limits_reading = models.BooleanField(default=False, help_text="To owners, `readers` and `editors`.")
    readers = models.ManyToManyField(Group, blank=True, related_name="+")
    limits_editing = models.BooleanField(
        default=False, help_text="To owners, and to the editors in `editors`."
    )
    editors = models.ManyToManyField(Group, blank=True, related_name="+")

    objects = FolderQuerySet.as_manager()

    class Meta:
        ordering = [Lower("name")]
        constraints = [
            models.UniqueConstraint(
                "team", Lower("name"), condition=models.Q(parent=None), name="one_top_folder_a_name"
            ),
            models.UniqueConstraint("parent", Lower("name"), name="one_inner_folder_a_name"),
        ]

    def __str__(self) -> str:
        return self.name


class Tag(TeamOwned):
    name = models.CharField(max_length=40, help_text="In lower case.")

    objects = TeamQuerySet.as_manager()

    class Meta:
        ordering = ["name"]
        constraints = [models.UniqueConstraint(fields=["team", "name"], name="one_tag_a_name")]

    def __str__(self) -> str:
        return self.name
