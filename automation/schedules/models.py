from datetime import time

from django.db import models
from django.urls import reverse
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from guidance.runs.models import FORMAT
from infra.models import TeamOwned
from teams.models import EditorsQuerySet, Site


class Timing(TeamOwned):
    """When something is done again and again."""

    class Every(models.TextChoices):
        HOUR = "hour", _("Every hour")
        DAY = "day", _("Every day")
        WEEK = "week", _("Every Monday")
        NEVER = "never", _("Only when asked")

    every = models.CharField(_("every"), max_length=10, choices=Every, default=Every.DAY)
    at = models.TimeField(
        pgettext_lazy("time of day", "at"),
        default=time(6),
        help_text=_("In the server's time zone. For an hour, its minutes."),
    )
    next_at = models.DateTimeField(_("next at"), null=True, editable=False)

    class Meta:
        abstract = True


class Schedule(Timing):
    """The settings for repeated checks of a site's published procedures. Other runs share its login."""

    site = models.ForeignKey(Site, models.CASCADE, verbose_name=_("site"), related_name="schedules")
    origin = models.CharField(_("origin"), max_length=300, help_text=_("Stands in for the site's own."))
    goes_through = models.BooleanField(
        _("goes through"), default=False, help_text=_("It does the steps that change data too.")
    )
    step_seconds = models.PositiveSmallIntegerField(
        _("step seconds"), default=15, help_text=_("How long a step may take.")
    )
    format = models.PositiveSmallIntegerField(default=FORMAT, editable=False)
    inputs = models.JSONField(_("inputs"), default=dict, blank=True)
    allowed = models.JSONField(
        _("allowed"), default=list, blank=True, help_text=_("Where the app reads with a POST.")
    )
    encrypted_login = models.TextField(blank=True, editable=False)
    encrypted_secrets = models.JSONField(
        default=dict, editable=False, help_text="By the keys of their inputs."
    )

    objects = EditorsQuerySet.as_manager()

    class Meta:
        db_table = "guidance_schedule"
        ordering = ["created_at"]
        constraints = [models.UniqueConstraint(fields=["site", "origin"], name="one_schedule_an_origin")]
        verbose_name = pgettext_lazy("noun", "schedule")
        verbose_name_plural = _("schedules")

    def __str__(self) -> str:
        return _("{site} at {origin}").format(site=self.site, origin=self.origin)

    def get_absolute_url(self) -> str:
        return reverse("schedules:check-schedule", args=[self.pk])

    @property
    def has_login(self) -> bool:
        return bool(self.encrypted_login)

    @property
    def secret_names(self) -> list[str]:
        return sorted(self.encrypted_secrets)
