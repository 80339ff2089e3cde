"""Who may use automation, and which run controls a browser."""

from typing import get_args

from django.conf import settings
from django.db import models

from core.protocol.autopilot import Feature
from infra.models import TeamOwned
from procedures.models import Procedure
from teams.models import OwnersQuerySet, Role, Site


class AutomationPermission(TeamOwned):
    """An owner's permission to use one automation feature on one site."""

    site = models.ForeignKey(Site, models.CASCADE, related_name="automation_permissions")
    feature = models.CharField(
        max_length=20, choices=[(each, each.capitalize()) for each in get_args(Feature)]
    )
    role = models.CharField(max_length=10, choices=Role, help_text="The lowest that has it.")

    objects = OwnersQuerySet.as_manager()

    class Meta:
        db_table = "guidance_allowance"
        constraints = [models.UniqueConstraint(fields=["site", "feature"], name="one_allowance_a_feature")]

    def __str__(self) -> str:
        return f"{self.get_feature_display()} on {self.site}"


class Tool(TeamOwned):
    """An owner's permission for agents to run a procedure over MCP."""

    procedure = models.OneToOneField(Procedure, models.CASCADE, related_name="tool")
    role = models.CharField(max_length=10, choices=Role, help_text="The lowest whose tokens have it.")
    approves = models.BooleanField(default=False, help_text="It changes data without asking a person.")

    objects = OwnersQuerySet.as_manager()

    def __str__(self) -> str:
        return f"{self.procedure} as a tool"


class BrowserLock(TeamOwned):
    """A run's exclusive use of a browser. Only the holder's acts are sent there."""

    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    browser = models.CharField(max_length=200)
    holder = models.UUIDField(db_index=True, help_text="The id of a run.")
    busy_until = models.DateTimeField(help_text="After that, another run may take it.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["user", "browser"], name="one_run_a_browser")]

    def __str__(self) -> str:
        return f"The browser of {self.user}"
