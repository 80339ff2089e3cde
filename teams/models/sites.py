from django.db import models
from django.utils.translation import gettext_lazy as _

from core.screen.urls import origin_matches
from infra.models import TeamOwned
from teams.models.people import TeamQuerySet


class Site(TeamOwned):
    """A named app. A procedure recorded on one of its origins works on them all."""

    class Capture(models.TextChoices):
        STANDARD = "standard", _("Record it, masking what is private")
        LABELS_ONLY = "labels_only", _("Mask all content, leaving only the controls’ labels")
        NEVER = "never", _("Never record or read it")

    name = models.CharField(_("name"), max_length=100)
    origins = models.JSONField(_("origins"), default=list)
    capture = models.CharField(_("capture"), max_length=20, choices=Capture, default=Capture.STANDARD)
    mask_contacts = models.BooleanField(
        _("mask contacts"), default=True, help_text=_("Mask e-mail addresses and phone numbers.")
    )
    masked_selectors = models.JSONField(
        _("masked selectors"), default=list, blank=True, help_text=_("CSS selectors of what else to mask.")
    )

    objects = TeamQuerySet.as_manager()

    class Meta:
        ordering = ["name"]
        verbose_name = _("site")
        verbose_name_plural = _("sites")

    def __str__(self) -> str:
        return self.name

    @property
    def has_a_name(self) -> bool:
        """Whether it is named after its app, and so its name gives no host away."""
        return not any(each.partition("://")[2] in self.name for each in self.origins)

    def covers(self, url: str | None) -> bool:
        return any(origin_matches(origin, url) for origin in self.origins)

    @property
    def has_own_privacy(self) -> bool:
        return self.capture != self.Capture.STANDARD or not self.mask_contacts or bool(self.masked_selectors)

    @property
    def exact_origins(self) -> list[str]:
        return [origin for origin in self.origins if "*" not in origin]
