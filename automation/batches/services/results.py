"""A batch's rows with their results, for the panel and for download."""

import csv
import io
import re
from collections.abc import Iterator

from django.db.models import Case, F, When
from django.utils.timezone import localtime
from openpyxl import Workbook
from openpyxl.cell import WriteOnlyCell

from automation.batches.models import Batch, BatchRow
from automation.batches.sheets.tables import FORMULA_STARTS
from core import limits

NOT_XML = re.compile("[^\t\n\r\x20-\ud7ff\ue000-\ufffd\U00010000-\U0010ffff]")
Status = BatchRow.Status
BY_URGENCY = (Status.RUNNING, Status.UNSURE, Status.REFUSED, Status.SKIPPED, Status.INVALID)


def sample_of(batch: Batch) -> list[BatchRow]:
    """Return the rows for the panel: those that need attention, then the latest done, then the next."""
    rank = Case(*(When(status=each, then=at) for at, each in enumerate(BY_URGENCY)), default=9)
    rows = batch.rows.order_by(rank, F("ended_at").desc(nulls_last=True), "number")
    return sorted(rows[: limits.BATCH_ROWS_SHOWN], key=lambda row: row.number)


def as_csv(batch: Batch) -> bytes:
    """Return the results as CSV, with the BOM that Excel needs and with formula-like cells escaped."""
    file = io.StringIO()
    csv.writer(file, quoting=csv.QUOTE_ALL).writerows(
        [f"'{each}" if each.startswith(FORMULA_STARTS) else each for each in line] for line in _lines(batch)
    )
    return file.getvalue().encode("utf-8-sig")


def as_xlsx(batch: Batch) -> bytes:
    """Return the results as XLSX. Every cell is text, so that leading zeros stay."""
    workbook, file = Workbook(write_only=True), io.BytesIO()
    sheet = workbook.create_sheet("Results")
    for line in _lines(batch):
        cells = [WriteOnlyCell(sheet, NOT_XML.sub("", each)) for each in line]
        for cell in cells:
            cell.data_type, cell.number_format = "s", "@"
        sheet.append(cells)
    workbook.save(file)
    return file.getvalue()


def _lines(batch: Batch) -> Iterator[list[str]]:
    yield [*batch.header, "Row", "Result", "Reason", "Ended", "Run"]
    for row in batch.rows.all():
        ended = f"{localtime(row.ended_at):%Y-%m-%d %H:%M:%S}" if row.ended_at else ""
        result = [str(row.number), row.get_status_display(), row.reason, ended, str(row.execution_id or "")]
        yield [*row.texts, *result]
