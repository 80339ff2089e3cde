"""Which column gives which input, and whether a row's cells will do."""

import re
from collections.abc import Iterator, Mapping, Sequence
from datetime import datetime, time
from decimal import Decimal
from typing import NamedTuple

from django.utils.formats import date_format
from django.utils.timezone import localtime

from automation.batches.models import Batch, BatchRow
from automation.batches.sheets.cells import Cell
from automation.batches.sheets.tables import bare_name
from core import limits
from core.documents import fingerprint_of
from core.errors import Invalid
from core.language.secret_words import names_a_secret
from core.language.text import shorten
from core.screen.bindings import Slot
from core.screen.elements import MASK
from guidance.runs.services.inputs import slots_of
from procedures.models import Procedure, Step
from procedures.services.includes import laid_out

Status = BatchRow.Status
UNSTARTED = (Status.WAITING, Status.INVALID)
UNSAVED = (Status.REFUSED, Status.SKIPPED)
# What the person may choose for an input's empty cells. With no choice, such a row is left out.
USE_DEFAULT = "default"
NO_RECORD = {
    "unit": "It looks like a row of units or headings, not a record.",
    "total": "It looks like the total of the rows above, not a record.",
}
_DAY, _CLOCK = r"\d{4}-\d\d-\d\d", r"\d\d:\d\d(:\d\d)?"
# By the type of a field that takes only one form: that form, and how to say it.
FORMS = {
    "number": (r"-?\d+(\.\d+)?", "a number such as 1234.5"),
    "email": (r"[^@\s]+@[^@\s]+(,\s*[^@\s]+@[^@\s]+)*", "an e-mail address"),
    "date": (_DAY, "a date such as 2026-03-31"),
    "time": (_CLOCK, "a time such as 14:30"),
    "datetime-local": (f"{_DAY}T{_CLOCK}", "a time such as 2026-03-31T14:30"),
}


class Need(NamedTuple):
    slot: Slot
    is_required: bool
    field_type: str = ""

    @property
    def is_of_a_column(self) -> bool:
        """A secret or a file is the person's to give, in each row."""
        return self.slot.kind == "text"


def needs_of(procedure: Procedure) -> list[Need]:
    steps = laid_out(procedure.published) if procedure.published else []
    return [_need(slot, steps) for slot in slots_of(steps).values() if slot.kind != "excerpt"]


def need_called(name: str, needs: Sequence[Need]) -> Need | None:
    wanted = bare_name(name)
    return next(
        (each for each in needs if wanted in (bare_name(each.slot.label), bare_name(each.slot.key))), None
    )


def names_of(needs: Sequence[Need]) -> set[str]:
    return {bare_name(name) for each in needs for name in (each.slot.label, each.slot.key)}


def is_secret(name: str, needs: Sequence[Need]) -> bool:
    need = need_called(name, needs)
    return need.slot.kind == "secret" if need else names_a_secret(name)


def match(header: Sequence[str], needs: Sequence[Need]) -> dict[str, int]:
    """Where two columns have an input's name, the person has to choose."""
    places: dict[str, list[int]] = {}
    for at, name in enumerate(header):
        if (need := need_called(name, needs)) and need.is_of_a_column:
            places.setdefault(need.slot.key, []).append(at)
    return {key: found[0] for key, found in places.items() if len(found) == 1}


def require_fitting(columns: Mapping[str, int], header: Sequence[str], needs: Sequence[Need]) -> None:
    by_key = {each.slot.key: each for each in needs}
    for key, at in columns.items():
        if key not in by_key:
            raise Invalid(f"Its inputs are: {', '.join(by_key)}.", field=f"columns.{key}")
        if not by_key[key].is_of_a_column:
            raise Invalid("A secret or a file never comes from the sheet.", field=f"columns.{key}")
        if at >= len(header):
            raise Invalid(f"The file has {len(header)} columns, counted from 0.", field=f"columns.{key}")


def require_defaults(if_empty: Mapping[str, str], needs: Sequence[Need]) -> None:
    with_one = [each.slot.key for each in needs if each.is_of_a_column and each.slot.default]
    if odd := next((key for key in if_empty if key not in with_one), None):
        raise Invalid(
            f"The inputs with a default are: {', '.join(with_one) or 'none'}.", field=f"if_empty.{odd}"
        )


def lack_of(batch: Batch, needs: Sequence[Need]) -> str | None:
    """What keeps it from starting."""
    wanted = [each for each in needs if each.is_of_a_column]
    if lacking := [each for each in wanted if each.is_required and each.slot.key not in batch.columns]:
        return f"Choose the column for “{lacking[0].slot.label}”."
    if batch.status == Batch.Status.DRAFT and batch.unused_columns:
        # One of those columns may be meant for it, under another name.
        for slot in (each.slot for each in wanted):
            if slot.default and slot.key not in batch.columns and slot.key not in batch.if_empty:
                return f"Choose the column for “{slot.label}”, or choose its default for every row."
    return None if any(each.slot.key in batch.columns for each in wanted) else "Choose at least one column."


def inputs_in(row: BatchRow, needs: Sequence[Need]) -> dict[str, str]:
    return {need.slot.key: text for need, cell in _cells_for(row, needs) if (text := _entered(need, cell))}


def problem_in(row: BatchRow, needs: Sequence[Need]) -> str | None:
    if row.role:
        return NO_RECORD[row.role]
    if len(row.data) > len(row.batch.header):
        return "It has more cells than the header. A comma or a quotation mark may be astray."
    faults = ((need, _fault(need, cell)) for need, cell in _cells_for(row, needs))
    return " ".join(f"“{need.slot.label}” {fault}" for need, fault in faults if fault) or None


def validate(batch: Batch, needs: Sequence[Need]) -> None:
    """Marks each row that has not been started as waiting, or as left out."""
    for row in judge_rows(batch, list(batch.rows.all()), needs):
        row.save(update_fields=["status", "reason", "fingerprint"])


def judge_rows(batch: Batch, rows: Sequence[BatchRow], needs: Sequence[Need]) -> list[BatchRow]:
    """Set each row's verdict without saving it, and return those whose verdict is new."""
    earlier = {} if batch.runs_repeats else done_before(batch)
    changed = []
    for row in rows:
        if row.status in UNSTARTED:
            inputs = inputs_in(row, needs)
            fingerprint = fingerprint_of(inputs) if inputs else ""
            # The person has asked for one that was tried before.
            reason = problem_in(row, needs) or (not row.tries and earlier.get(fingerprint)) or ""
            verdict = Status.INVALID if reason else Status.WAITING, reason, fingerprint
            if verdict != (row.status, row.reason, row.fingerprint):
                row.status, row.reason, row.fingerprint = verdict
                changed.append(row)
        if row.fingerprint and row.status != Status.INVALID and not batch.runs_repeats:
            earlier.setdefault(row.fingerprint, f"It repeats row {row.number}.")
    return changed


def done_before(batch: Batch, **narrowed: str) -> dict[str, str]:
    """By their fingerprints, the rows that another batch of the team has done there, or may have."""
    rows = BatchRow.objects.filter(batch__procedure=batch.procedure_id, execution__origin=batch.origin)
    rows = rows.filter(**narrowed).exclude(batch=batch).exclude(status__in=[*UNSTARTED, *UNSAVED])
    return {
        fingerprint: f"It repeats a row that was run on {date_format(localtime(at), 'j F Y')}."
        for fingerprint, at in rows.values_list("fingerprint", "execution__created_at")
    }


def _need(slot: Slot, steps: Sequence[Step]) -> Need:
    def keys_of(step: Step) -> list[str]:
        return [each.key for each in (*step.bound.uses, step.bound.opens and step.bound.opens.slot) if each]

    users = [step for step in steps if slot.key in keys_of(step)]
    is_certain = any(
        not any(each.is_optional or each.depends_on for each in (*step.includers, step)) for step in users
    )
    fields = [step.bundle.element for step in users if step.bound.enters == slot and step.bundle]
    field_type = fields[0].attr("type").lower() if fields and fields[0] else ""
    return Need(slot, is_certain and not slot.default, field_type)


def _cells_for(row: BatchRow, needs: Sequence[Need]) -> Iterator[tuple[Need, Cell]]:
    """Give each input its cell. An empty one holds the input's default only if the person chose that."""
    for need in needs:
        if need.is_of_a_column and (at := row.batch.columns.get(need.slot.key)) is not None:
            cell = Cell.read(row.data[at]) if at < len(row.data) else Cell()
            if not (cell.text or cell.problem) and row.batch.if_empty.get(need.slot.key) == USE_DEFAULT:
                cell = Cell(text=need.slot.default or "")
            yield need, cell


def _entered(need: Need, cell: Cell) -> str:
    """What the person sees in the cell, unless the field takes only a form of its own."""
    if not (cell.value and need.field_type in FORMS) or re.fullmatch(r"-?\d+", cell.text):
        return cell.text
    if need.field_type == "number":
        return cell.text if _is_rounded(cell.text, cell.value) or "%" in cell.text else cell.value
    day, _, clock = cell.value.rpartition("T")
    clock = re.sub(r"(?<=:\d\d):00$", "", clock.partition(".")[0])
    return {"date": day, "time": clock, "datetime-local": f"{day}T{clock}"}.get(need.field_type) or cell.text


def _is_rounded(text: str, value: str) -> bool:
    """Whether a number field would read the text as this value. In German, 1234 is shown as 1.234."""
    if not all(re.fullmatch(FORMS["number"][0], each) for each in (text, value)):
        return False
    return abs(Decimal(text) - Decimal(value)) < Decimal(10) ** -len(text.partition(".")[2])


def _fault(need: Need, cell: Cell) -> str | None:
    text = _entered(need, cell)
    if cell.problem:
        return cell.problem
    if not text:
        # The autopilot would enter the default of an input that it is not given.
        return "is empty." if need.is_required or need.slot.default else None
    if cell.is_ambiguous and need.field_type == "number":
        return f"is “{text}”, whose point may mark thousands. Write {text.replace('.', '')} or {text}0."
    if len(text) > limits.VALUE_CHARS:
        return f"is longer than {limits.VALUE_CHARS:,} characters."
    if MASK in text:
        return "has been redacted."
    pattern, words = FORMS.get(need.field_type, ("(?s).*", ""))
    if re.fullmatch(pattern, text) and _exists(text, need.field_type):
        return None
    return f"is “{shorten(cell.text, 40)}”, and its field takes {words}."


def _exists(text: str, field_type: str) -> bool:
    try:
        if field_type in ("date", "datetime-local", "time"):
            (time if field_type == "time" else datetime).fromisoformat(text)
    except ValueError:
        return False
    return True
