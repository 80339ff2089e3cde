"""What a procedure has for each language: its wording, and its screenshots."""

import copy
from typing import Self

from django.conf import settings
from django.db import models

from composer.text.documents import TextDocument
from core.screen.targets import Target
from infra.models import TeamOwned
from procedures import rich_text
from procedures.models.folders import readable_by
from procedures.models.procedures import Procedure
from procedures.models.steps import Step
from recorder.models import Screenshot
from teams.models import Membership, TeamQuerySet


class Translation(TeamOwned):
    """One passage of a procedure in one language. It carries over from version to version."""

    procedure = models.ForeignKey(Procedure, models.CASCADE, related_name="translations")
    language = models.CharField(max_length=10)
    passage = models.CharField(max_length=300, help_text="The passage's key.")
    source = models.CharField(max_length=32, help_text="A digest of the wording that was translated.")
    text = models.TextField()
    rich_text = models.JSONField(null=True, blank=True)
    is_live = models.BooleanField(help_text="Readers get it. Otherwise it waits for an editor.")
    author = models.ForeignKey(
        settings.AUTH_USER_MODEL,
        models.PROTECT,
        null=True,
        related_name="+",
        help_text="Without one, a model.",
    )

    objects = TeamQuerySet.as_manager()

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["procedure", "language", "passage", "is_live"], name="one_translation_a_passage"
            )
        ]

    def __str__(self) -> str:
        return self.text

    @property
    def document(self) -> TextDocument:
        return rich_text.from_stored(self.text, self.rich_text)


class TranslationJob(TeamOwned):
    """A request that the model draft a translation. It is deleted when that is done."""

    procedure = models.ForeignKey(Procedure, models.CASCADE, related_name="translation_jobs")
    language = models.CharField(max_length=10)
    has_failed = models.BooleanField(default=False)

    objects = TeamQuerySet.as_manager()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["procedure", "language"], name="one_job_a_language")]

    def __str__(self) -> str:
        return f"{self.procedure} ({self.language})"


class StepPictureQuerySet(TeamQuerySet["StepPicture"]):
    def visible_to(self, member: Membership) -> Self:
        rows = super().visible_to(member).filter(readable_by(member), procedure__deleted_at=None)
        return rows if member.can_edit else rows.filter(is_accepted=True).exclude(procedure__published=None)


class StepPicture(TeamOwned):
    """A step's screenshot from a run. Once accepted, it is shown to the readers of its language."""

    procedure = models.ForeignKey(Procedure, models.CASCADE, related_name="step_pictures")
    step = models.UUIDField(help_text="The step's key.")
    language = models.CharField(max_length=10, blank=True, help_text="Of the app, unless it is as recorded.")
    source = models.CharField(max_length=32, help_text="A digest of the step's control at the time.")
    screenshot = models.ForeignKey(Screenshot, models.RESTRICT, related_name="+")
    target = models.JSONField(help_text="The control in this screenshot.")
    is_accepted = models.BooleanField(default=False)

    objects = StepPictureQuerySet.as_manager()

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["procedure", "step", "language", "is_accepted"], name="one_picture_a_language"
            )
        ]

    def __str__(self) -> str:
        return f"{self.procedure} ({self.language})"

    def shown_in(self, step: Step) -> Step:
        """Return a copy of the step with this screenshot. Its crop and arrows were drawn on another."""
        shown = copy.copy(step)
        shown.picture_id, shown.screenshot, shown.markup = self.pk, self.screenshot, {}
        shown.parsed_target = Target.read(self.target)
        return shown


class PictureRequest(TeamOwned):
    """An editor's wish that their next run of a procedure take new screenshots."""

    procedure = models.ForeignKey(Procedure, models.CASCADE, related_name="picture_requests")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")

    objects = TeamQuerySet.as_manager()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["procedure", "user"], name="one_picture_request_a_user")
        ]

    def __str__(self) -> str:
        return str(self.procedure)
