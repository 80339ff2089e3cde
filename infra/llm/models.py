from django.db import models
from django.utils.translation import gettext_lazy as _

from infra.models import TeamOwned


class ModelCall(TeamOwned):
    """One request to the model, and what it cost. Neither the question nor the answer is kept."""

    class Outcome(models.TextChoices):
        ACCEPTED = "accepted", _("Accepted")
        INVALID = "invalid", _("Invalid")
        REFUSED = "refused", _("Refused")
        RATE_LIMITED = "rate_limited", _("Rate Limited")
        TIMED_OUT = "timed_out", _("Timed Out")
        FAILED = "failed", _("Failed")

    purpose = models.CharField(_("purpose"), max_length=50)
    model = models.CharField(_("model"), max_length=200)
    outcome = models.CharField(_("outcome"), max_length=20, choices=Outcome)
    detail = models.CharField(_("detail"), max_length=300, blank=True)
    prompt_tokens = models.PositiveIntegerField(_("prompt tokens"), default=0)
    completion_tokens = models.PositiveIntegerField(_("completion tokens"), default=0)
    milliseconds = models.PositiveIntegerField(_("milliseconds"), default=0)

    class Meta:
        verbose_name = _("model call")
        verbose_name_plural = _("model calls")

    def __str__(self) -> str:
        return f"{self.purpose}: {self.get_outcome_display()}"
