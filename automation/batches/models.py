from functools import cached_property
from typing import Self

from django.conf import settings
from django.db import models
from django.db.models import Count, Q
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from automation.batches.sheets.cells import Cell, Role
from core.messages import from_json
from guidance.runs.models import FORMAT, Execution
from infra.languages import MessageField
from infra.models import TeamOwned
from procedures.models import Procedure, unrunnable_by
from teams.models import Membership, TeamQuerySet


class BatchQuerySet(TeamQuerySet["Batch"]):
    def visible_to(self, member: Membership) -> Self:
        """Return the batches whose runs the member may see."""
        rows = super().visible_to(member).filter(procedure__deleted_at=None)
        rows = rows.exclude(procedure__in=unrunnable_by(member))
        return rows if member.can_edit else rows.filter(user=member.user_id)

    def with_counts(self) -> Self:
        counts = {
            f"{each}_rows": Count("rows", filter=Q(rows__status=each)) for each in BatchRow.Status.values
        }
        return self.select_related("procedure__published", "user").annotate(**counts).order_by("-created_at")


class BatchRowQuerySet(TeamQuerySet["BatchRow"]):
    def visible_to(self, member: Membership) -> Self:
        return self.filter(batch__in=Batch.objects.visible_to(member))


class Batch(TeamOwned):
    class Status(models.TextChoices):
        DRAFT = "draft", _("Not started")
        RUNNING = "running", _("Under way")
        PAUSED = "paused", _("Paused")
        STOPPED = "stopped", _("Stopped")
        FINISHED = "finished", _("Finished")

    procedure = models.ForeignKey(
        Procedure, models.CASCADE, verbose_name=_("procedure"), related_name="batches"
    )
    user = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.PROTECT, verbose_name=_("user"), related_name="+"
    )
    name = models.CharField(_("name"), max_length=200, help_text=_("The file’s."))
    origin = models.CharField(
        _("origin"), max_length=300, blank=True, help_text=_("Where the procedure’s site is.")
    )
    status = models.CharField(_("status"), max_length=10, choices=Status, default=Status.DRAFT)
    reason = MessageField(_("reason"), blank=True, help_text=_("Why it has paused by itself."))
    format = models.PositiveSmallIntegerField(default=FORMAT, editable=False)
    header = models.JSONField(_("header"))
    notes = models.JSONField(_("notes"), default=list, help_text=_("On how the file was read."))
    columns = models.JSONField(
        _("columns"), default=dict, help_text=_("By an input’s key, the place of its column, from 0.")
    )
    if_empty = models.JSONField(
        _("if empty"),
        default=dict,
        help_text=_("By an input’s key, what the person chose for its empty cells."),
    )
    skips_stuck_rows = models.BooleanField(
        _("skips stuck rows"), default=False, help_text=_("Otherwise they are handed over.")
    )
    runs_repeats = models.BooleanField(
        _("runs repeats"), default=False, help_text=_("Of an earlier row, here or in another batch.")
    )
    approved = models.JSONField(default=list, editable=False, help_text="The steps that need no more asking.")
    stuck_in_a_row = models.PositiveSmallIntegerField(default=0, editable=False)
    browser = models.CharField(max_length=200, blank=True, editable=False, help_text="The one that does it.")

    objects = BatchQuerySet.as_manager()

    class Meta:
        db_table = "guidance_batch"
        ordering = ["-created_at"]
        verbose_name = _("batch")
        verbose_name_plural = _("batches")

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("batches:batch", args=[self.pk])

    @property
    def parsed_notes(self) -> list[str]:
        return list(map(from_json, self.notes))

    @property
    def unused_columns(self) -> list[str]:
        """The names of the columns that supply no input."""
        return [name for at, name in enumerate(self.header) if at not in self.columns.values()]

    @property
    def counts(self) -> dict[str, int]:
        """The number of rows by status. The batch must come from `with_counts`."""
        return {each: getattr(self, f"{each}_rows") for each in BatchRow.Status.values}

    @property
    def total(self) -> int:
        return sum(self.counts.values())

    @property
    def ended(self) -> int:
        return self.total - self.counts["waiting"] - self.counts["running"]


class BatchRow(TeamOwned):
    class Status(models.TextChoices):
        WAITING = "waiting", _("Waiting")
        RUNNING = "running", _("Under way")
        DONE = "done", _("Done")
        CONFIRMED = "confirmed", _("Done, not verified")
        UNSURE = "unsure", _("Check in the app")
        REFUSED = "refused", _("Refused by the app")
        SKIPPED = "skipped", _("Skipped")
        INVALID = "invalid", _("Left out")

    batch = models.ForeignKey(Batch, models.CASCADE, verbose_name=_("batch"), related_name="rows")
    number = models.PositiveIntegerField(_("number"), help_text=_("As in the spreadsheet."))
    data = models.JSONField(_("data"), help_text=_("Its cells."))
    status = models.CharField(_("status"), max_length=10, choices=Status, default=Status.WAITING)
    reason = MessageField(_("reason"), blank=True, help_text=_("Why it is not done."))
    fingerprint = models.CharField(max_length=32, blank=True, editable=False, help_text="Of its inputs.")
    tries = models.PositiveIntegerField(default=0, editable=False)
    execution = models.ForeignKey(
        Execution, models.RESTRICT, null=True, editable=False, related_name="+", help_text="The latest."
    )
    ended_at = models.DateTimeField(_("ended at"), null=True, blank=True)

    objects = BatchRowQuerySet.as_manager()

    class Meta:
        db_table = "guidance_batchrow"
        ordering = ["number"]
        constraints = [
            models.UniqueConstraint(fields=["batch", "number"], name="one_row_a_number"),
            models.UniqueConstraint(
                fields=["batch"], condition=Q(status="running"), name="one_row_at_a_time"
            ),
        ]
        verbose_name = _("batch row")
        verbose_name_plural = _("batch rows")

    def __str__(self) -> str:
        return _("Row {number}").format(number=self.number)

    @cached_property
    def cells(self) -> list[Cell]:
        return list(map(Cell.read, self.data))

    @property
    def role(self) -> Role | None:
        """What the row seems to be, if it is not a record."""
        return next((each["role"] for each in self.data if "role" in each), None)

    @property
    def texts(self) -> list[str]:
        """The cells' texts, exactly one for each column."""
        width = len(self.batch.header)
        return ([each.text for each in self.cells] + [""] * width)[:width]

    @property
    def summary(self) -> str:
        texts = self.texts
        # The cell that shows why it is not a record may be in an unused column.
        places = range(len(texts)) if self.role else sorted(set(self.batch.columns.values()))
        return " · ".join(filter(None, (texts[at] for at in places)))
