from django.db import models

from infra.models import TeamOwned


class ModelCall(TeamOwned):
    """One request to the model, and what it cost. Neither the question nor the answer is kept."""

    class Outcome(models.TextChoices):
        ACCEPTED = "accepted"
        INVALID = "invalid"
        REFUSED = "refused"
        RATE_LIMITED = "rate_limited"
        TIMED_OUT = "timed_out"
        FAILED = "failed"

    purpose = models.CharField(max_length=50)
    model = models.CharField(max_length=200)
    outcome = models.CharField(max_length=20, choices=Outcome)
    detail = models.CharField(max_length=300, blank=True)
    prompt_tokens = models.PositiveIntegerField(default=0)
    completion_tokens = models.PositiveIntegerField(default=0)
    milliseconds = models.PositiveIntegerField(default=0)

    def __str__(self) -> str:
        return f"{self.purpose}: {self.get_outcome_display()}"
