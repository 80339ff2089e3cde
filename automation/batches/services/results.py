"""A batch's rows with their results, for the panel and for download."""

from collections.abc import Iterator

from django.db.models import Case, F, When
from django.utils.timezone import localtime
from django.utils.translation import gettext as _
from django.utils.translation import pgettext

from automation.batches.models import Batch, BatchRow
from core import limits
from infra.languages import words
from infra.spreadsheets import write_csv, write_xlsx

Status = BatchRow.Status
BY_URGENCY = (Status.RUNNING, Status.UNSURE, Status.REFUSED, Status.SKIPPED, Status.INVALID)


def sample_of(batch: Batch) -> list[BatchRow]:
    """Return the rows for the panel: those that need attention, then the latest done, then the next."""
    rank = Case(*(When(status=each, then=at) for at, each in enumerate(BY_URGENCY)), default=9)
    rows = batch.rows.order_by(rank, F("ended_at").desc(nulls_last=True), "number")
    return sorted(rows[: limits.BATCH_ROWS_SHOWN], key=lambda row: row.number)


def as_csv(batch: Batch) -> bytes:
    return write_csv(_lines(batch))


def as_xlsx(batch: Batch) -> bytes:
    return write_xlsx(_lines(batch), _("Results"))


def _lines(batch: Batch) -> Iterator[list[str]]:
    yield [
        *batch.header,
        _("Row"),
        _("Result"),
        _("Reason"),
        pgettext("time", "Ended"),
        pgettext("noun", "Run"),
    ]
    for row in batch.rows.all():
        ended = f"{localtime(row.ended_at):%Y-%m-%d %H:%M:%S}" if row.ended_at else ""
        result = [
            str(row.number),
            row.get_status_display(),
            words(row.reason),
            ended,
            str(row.execution_id or ""),
        ]
        yield [*row.texts, *result]
