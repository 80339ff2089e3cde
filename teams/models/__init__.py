from teams.models.activity import Activity
from teams.models.brand import Brand
from teams.models.groups import Group, GroupRole
from teams.models.people import (
    ROLE_NAMES,
    EditorsQuerySet,
    Membership,
    OwnersQuerySet,
    Role,
    Team,
    TeamQuerySet,
    Trashable,
    TrashableQuerySet,
    User,
)
from teams.models.sites import Site
from teams.models.tokens import OneTimeLink, ServerKey, Token

__all__ = [
    "ROLE_NAMES",
    "Activity",
    "Brand",
    "EditorsQuerySet",
    "Group",
    "GroupRole",
    "Membership",
    "OneTimeLink",
    "OwnersQuerySet",
    "Role",
    "ServerKey",
    "Site",
    "Team",
    "TeamQuerySet",
    "Token",
    "Trashable",
    "TrashableQuerySet",
    "User",
]
