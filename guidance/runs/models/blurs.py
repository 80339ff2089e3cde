from django.db import models

from infra.models import TeamOwned


class Blur(TeamOwned):
    """A part of a page that someone blurred while recording. Runs also blur it in their screenshots."""

    origin = models.CharField(max_length=300)
    page = models.TextField(help_text="The pattern of its address.")
    selector = models.TextField()

    def __str__(self) -> str:
        return self.selector
