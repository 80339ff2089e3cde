from django.db import models
from django.utils.translation import gettext as _

from infra.languages import MessageField
from infra.models import TeamOwned
from procedures.models.collections import Collection
from procedures.models.procedures import Version
from teams.models import TeamQuerySet


class Video(TeamOwned):
    """A version's or a collection's video, which a job makes. It is kept for a while, to be downloaded."""

    version = models.ForeignKey(Version, models.CASCADE, null=True, related_name="+")
    collection = models.ForeignKey(Collection, models.CASCADE, null=True, related_name="+")
    format = models.CharField(max_length=3)
    language = models.CharField(max_length=20, default="en", help_text="Of the person who asked for it.")
    hidden_folders = models.JSONField(default=list, help_text="From the person who asked for it.")
    fingerprint = models.CharField(max_length=32, help_text="Of all that it shows.")
    progress = models.PositiveSmallIntegerField(default=0, help_text="In percent.")
    problem = MessageField(blank=True)
    file = models.FileField(max_length=200, blank=True)
    captions = models.TextField(blank=True, help_text="As WebVTT.")

    objects = TeamQuerySet.as_manager()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["team", "fingerprint"], name="one_video_a_fingerprint")
        ]

    def __str__(self) -> str:
        return _("Video of {source}").format(source=self.source)

    @property
    def source(self) -> Version | Collection:
        source = self.version or self.collection
        assert source is not None
        return source
