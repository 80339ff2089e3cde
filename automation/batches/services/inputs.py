"""Maps a file's columns to a procedure's inputs, and validates each row's cells."""

import re
from collections.abc import Iterator, Mapping, Sequence
from datetime import datetime, time
from decimal import Decimal
from typing import NamedTuple

from django.utils.timezone import localtime

from automation.batches.models import Batch, BatchRow
from automation.batches.sheets.cells import Cell
from automation.batches.sheets.tables import normalise_name
from core import limits
from core.documents import fingerprint_of
from core.errors import Invalid
from core.language.secret_words import names_a_secret
from core.language.text import shorten
from core.messages import say, say_count, sentences, series
from core.screen.bindings import Slot
from core.screen.elements import MASK
from guidance.runs.services.inputs import clean_input, loop_over, optional_keys, required_keys, slots_of
from procedures.models import Procedure, Step
from procedures.services.includes import expand_steps

Status = BatchRow.Status
UNSTARTED = (Status.WAITING, Status.INVALID)
UNSAVED = (Status.REFUSED, Status.SKIPPED)
# What the person may choose for an input's empty cells. With no choice, such a row is left out.
USE_DEFAULT = "default"
NOT_A_RECORD = {
    "unit": say("It looks like a row of units or headings, not a record."),
    "total": say("It looks like the total of the rows above, not a record."),
}
# Translators: Each month is part of a date, as in “31 March 2026”.
MONTHS = (
    say("January"),
    say("February"),
    say("March"),
    say("April"),
    say("May"),
    say("June"),
    say("July"),
    say("August"),
    say("September"),
    say("October"),
    say("November"),
    say("December"),
)
_DAY, _CLOCK = r"\d{4}-\d\d-\d\d", r"\d\d:\d\d(:\d\d)?"
# By the type of a field that accepts only one format, its pattern.
FORMS = {
    "number": r"-?\d+(\.\d+)?",
    "email": r"[^@\s]+@[^@\s]+(,\s*[^@\s]+@[^@\s]+)*",
    "date": _DAY,
    "time": _CLOCK,
    "datetime-local": f"{_DAY}T{_CLOCK}",
}


class InputSpec(NamedTuple):
    slot: Slot
    is_required: bool
    field_type: str = ""
    is_optional: bool = False
    """Whether an empty cell leaves its step out."""
    loop: Step | None = None

    @property
    def can_use_column(self) -> bool:
        """Whether a column can supply it. The person gives secrets and files themselves, in each row."""
        return self.slot.kind == "text"


def input_specs(procedure: Procedure) -> list[InputSpec]:
    steps = expand_steps(procedure.published) if procedure.published else []
    return [_build_spec(slot, steps) for slot in slots_of(steps).values() if slot.kind != "excerpt"]


def _spec_named(name: str, specs: Sequence[InputSpec]) -> InputSpec | None:
    wanted = normalise_name(name)
    return next((each for each in specs if wanted in names_of([each])), None)


def names_of(specs: Sequence[InputSpec]) -> set[str]:
    return {
        normalise_name(name)
        for each in specs
        for name in (each.slot.label, each.slot.key, *(each.slot.former_keys or ()))
    }


def is_secret(name: str, specs: Sequence[InputSpec]) -> bool:
    spec = _spec_named(name, specs)
    return spec.slot.kind == "secret" if spec else names_a_secret(name)


def match_columns(header: Sequence[str], specs: Sequence[InputSpec]) -> dict[str, int]:
    """Map input keys to the columns with their names. If two columns match, the person must choose."""
    places: dict[str, list[int]] = {}
    for at, name in enumerate(header):
        if (spec := _spec_named(name, specs)) and spec.can_use_column:
            places.setdefault(spec.slot.key, []).append(at)
    return {key: found[0] for key, found in places.items() if len(found) == 1}


def require_valid_columns(
    columns: Mapping[str, int], header: Sequence[str], specs: Sequence[InputSpec]
) -> None:
    by_key = {each.slot.key: each for each in specs}
    for key, at in columns.items():
        if key not in by_key:
            raise Invalid(say("Its inputs are: {keys}.", keys=series(by_key)), field=f"columns.{key}")
        if not by_key[key].can_use_column:
            raise Invalid(say("A secret or a file never comes from the sheet."), field=f"columns.{key}")
        if at >= len(header):
            message = say_count(
                "The file has {count} columns, counted from 0.",
                "The file has {count} columns, counted from 0.",
                len(header),
            )
            raise Invalid(message, field=f"columns.{key}")


def require_defaults(if_empty: Mapping[str, str], specs: Sequence[InputSpec]) -> None:
    with_default = [each.slot.key for each in specs if each.can_use_column and each.slot.default]
    if unknown := next((key for key in if_empty if key not in with_default), None):
        keys = series(with_default) or say("none")
        raise Invalid(say("The inputs with a default are: {keys}.", keys=keys), field=f"if_empty.{unknown}")


def missing_choice(batch: Batch, specs: Sequence[InputSpec]) -> str | None:
    """Return which choice of columns is missing before the batch can start, or None."""
    wanted = [each for each in specs if each.can_use_column]
    if lacking := [each for each in wanted if each.is_required and each.slot.key not in batch.columns]:
        return say("Choose the column for “{name}”.", name=lacking[0].slot.label)
    if batch.status == Batch.Status.DRAFT and batch.unused_columns:
        # An unused column may be meant for an input that has a default, under another name.
        for slot in (each.slot for each in wanted):
            if slot.default and slot.key not in batch.columns and slot.key not in batch.if_empty:
                return say(
                    "Choose the column for “{name}”, or choose its default for every row.", name=slot.label
                )
    return (
        None if any(each.slot.key in batch.columns for each in wanted) else say("Choose at least one column.")
    )


def inputs_in(row: BatchRow, specs: Sequence[InputSpec]) -> dict[str, str]:
    return {spec.slot.key: text for spec, cell in _cells_for(row, specs) if (text := _entry_text(spec, cell))}


def empty_inputs_in(row: BatchRow, specs: Sequence[InputSpec]) -> dict[str, str]:
    """Return the optional inputs whose cells are empty. Given as such, they do not get their defaults."""
    return {spec.slot.key: "" for spec, cell in _cells_for(row, specs) if spec.is_optional and not cell.text}


def follow_renaming(batch: Batch, specs: Sequence[InputSpec]) -> None:
    """Move the batch's choices to the present keys of the inputs that have been renamed since."""
    keys = {old: each.slot.key for each in specs for old in each.slot.former_keys or ()}
    keys |= {each.slot.key: each.slot.key for each in specs}
    batch.columns = {keys.get(key, key): each for key, each in batch.columns.items()}
    batch.if_empty = {keys.get(key, key): each for key, each in batch.if_empty.items()}


def problem_in(row: BatchRow, specs: Sequence[InputSpec]) -> str | None:
    if row.role:
        return NOT_A_RECORD[row.role]
    if len(row.data) > len(row.batch.header):
        return say("It has more cells than the header. A comma or a quotation mark may be astray.")
    return sentences(*(_cell_problem(spec, cell) for spec, cell in _cells_for(row, specs))) or None


def validate(batch: Batch, specs: Sequence[InputSpec]) -> None:
    """Mark each row that has not been started as waiting or invalid, and save it."""
    for row in validate_rows(batch, list(batch.rows.all()), specs):
        row.save(update_fields=["status", "reason", "fingerprint"])


def validate_rows(batch: Batch, rows: Sequence[BatchRow], specs: Sequence[InputSpec]) -> list[BatchRow]:
    """Set each row's verdict without saving it, and return those whose verdict is new."""
    earlier = {} if batch.runs_repeats else find_repeats(batch)
    changed = []
    for row in rows:
        if row.status in UNSTARTED:
            inputs = inputs_in(row, specs)
            fingerprint = fingerprint_of(inputs) if inputs else ""
            # A row that was tried before is waiting because the person asked for it again.
            reason = problem_in(row, specs) or (not row.tries and earlier.get(fingerprint)) or ""
            verdict = Status.INVALID if reason else Status.WAITING, reason, fingerprint
            if verdict != (row.status, row.reason, row.fingerprint):
                row.status, row.reason, row.fingerprint = verdict
                changed.append(row)
        if row.fingerprint and row.status != Status.INVALID and not batch.runs_repeats:
            earlier.setdefault(row.fingerprint, say("It repeats row {number}.", number=row.number))
    return changed


def find_repeats(batch: Batch, **narrowed: str) -> dict[str, str]:
    """Return a reason by fingerprint for each row that another batch ran, or may have, on this origin."""
    rows = BatchRow.objects.filter(batch__procedure=batch.procedure_id, execution__origin=batch.origin)
    rows = rows.filter(**narrowed).exclude(batch=batch).exclude(status__in=[*UNSTARTED, *UNSAVED])
    return {
        fingerprint: _repeat_of(localtime(at))
        for fingerprint, at in rows.values_list("fingerprint", "execution__created_at")
    }


def _repeat_of(run_at: datetime) -> str:
    month = MONTHS[run_at.month - 1]
    return say(
        "It repeats a row that was run on {day} {month} {year}.",
        day=run_at.day,
        month=month,
        year=run_at.year,
    )


def _build_spec(slot: Slot, steps: Sequence[Step]) -> InputSpec:
    fields = [
        step.parsed_target.element for step in steps if step.bound.enters == slot and step.parsed_target
    ]
    field_type = fields[0].attr("type").lower() if fields and fields[0] else ""
    if slot.type == "date" and field_type not in FORMS:
        field_type = "date"
    is_required, is_optional = slot.key in required_keys(steps), slot.key in optional_keys(steps)
    return InputSpec(slot, is_required, field_type, is_optional, loop_over(slot, steps))


def _cells_for(row: BatchRow, specs: Sequence[InputSpec]) -> Iterator[tuple[InputSpec, Cell]]:
    """Yield each input with its cell. An empty one holds the default only if the person chose that."""
    for spec in specs:
        if spec.can_use_column and (at := row.batch.columns.get(spec.slot.key)) is not None:
            cell = Cell.read(row.data[at]) if at < len(row.data) else Cell()
            if not (cell.text or cell.problem) and row.batch.if_empty.get(spec.slot.key) == USE_DEFAULT:
                cell = Cell(text=spec.slot.default or "")
            yield spec, cell


def _entry_text(spec: InputSpec, cell: Cell) -> str:
    """Return the text to enter: what the cell shows, or its value if the field needs a fixed format."""
    if not (cell.value and spec.field_type in FORMS) or re.fullmatch(r"-?\d+", cell.text):
        return cell.text
    if spec.field_type == "number":
        return cell.text if _is_rounded(cell.text, cell.value) or "%" in cell.text else cell.value
    day, _, clock = cell.value.rpartition("T")
    clock = re.sub(r"(?<=:\d\d):00$", "", clock.partition(".")[0])
    return {"date": day, "time": clock, "datetime-local": f"{day}T{clock}"}.get(spec.field_type) or cell.text


def _is_rounded(text: str, value: str) -> bool:
    """Whether a number field would read the text as this value. In German, 1234 is shown as 1.234."""
    if not all(re.fullmatch(FORMS["number"], each) for each in (text, value)):
        return False
    return abs(Decimal(text) - Decimal(value)) < Decimal(10) ** -len(text.partition(".")[2])


def _cell_problem(spec: InputSpec, cell: Cell) -> str | None:
    name, text = spec.slot.label, _entry_text(spec, cell)
    if cell.problem:
        return _named(name, cell.problem)
    if not text:
        # The autopilot would enter the default of an input that it is not given.
        is_needed = spec.is_required or (spec.slot.default and not spec.is_optional)
        return say("“{name}” is empty.", name=name) if is_needed else None
    if cell.is_ambiguous and spec.field_type == "number":
        whole, decimal = text.replace(".", ""), f"{text}0"
        return say(
            "“{name}” is “{text}”, whose point may mark thousands. Write {whole} or {decimal}.",
            name=name,
            text=text,
            whole=whole,
            decimal=decimal,
        )
    if len(text) > limits.VALUE_CHARS:
        return say_count(
            "“{name}” is longer than {count:,} character.",
            "“{name}” is longer than {count:,} characters.",
            limits.VALUE_CHARS,
            name=name,
        )
    if MASK in text:
        return say("“{name}” has been redacted.", name=name)
    try:
        clean_input(spec.slot, text, spec.loop)
    except ValueError as error:
        return _named(name, error.args[0])
    if re.fullmatch(FORMS.get(spec.field_type, "(?s).*"), text) and _is_real_date(text, spec.field_type):
        return None
    return _wrong_form(name, shorten(cell.text, 40), spec.field_type)


def _named(name: str, problem: str) -> str:
    # Translators: The problem is the rest of a sentence, such as “has “A” twice.”
    return say("“{input}” {problem}", input=name, problem=problem)


def _wrong_form(name: str, text: str, field_type: str) -> str:
    match field_type:
        case "number":
            return say(
                "“{name}” is “{text}”, and its field takes a number such as 1234.5.", name=name, text=text
            )
        case "email":
            return say("“{name}” is “{text}”, and its field takes an e-mail address.", name=name, text=text)
        case "date":
            return say(
                "“{name}” is “{text}”, and its field takes a date such as 2026-03-31.", name=name, text=text
            )
        case "time":
            return say(
                "“{name}” is “{text}”, and its field takes a time such as 14:30.", name=name, text=text
            )
    return say(
        "“{name}” is “{text}”, and its field takes a time such as 2026-03-31T14:30.", name=name, text=text
    )


def _is_real_date(text: str, field_type: str) -> bool:
    try:
        if field_type in ("date", "datetime-local", "time"):
            (time if field_type == "time" else datetime).fromisoformat(text)
    except ValueError:
        return False
    return True
