"""Creates a batch from a file, and hands its rows to a browser one at a time."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from babel import Locale
from django.db import transaction
from django.utils import timezone

from automation.batches.models import Batch, BatchRow
from automation.batches.services import inputs
from automation.batches.services import rows as batch_rows
from automation.batches.sheets import tables
from core.errors import Conflict, Forbidden, Invalid, NotFound, Refusal
from core.language.text import shorten
from core.messages import say, sentences, to_json
from core.protocol.messages import PressButton
from core.screen.client_sentences import as_message
from core.screen.urls import origin_of
from guidance.engine.autopilot import transitions
from guidance.engine.observations import Pressed
from guidance.runs.models import Execution
from guidance.runs.services import autopilot, executions, permissions, starting
from infra.languages import words
from procedures.models import Procedure
from procedures.services.includes import expand_for
from teams.models import Membership

Status, RowStatus = Batch.Status, BatchRow.Status
# In the place of a browser's id, for a batch whose rows each get a browser on the server.
ON_SERVER = "the server"


def create(
    member: Membership, procedure: Procedure, *, name: str, content: bytes, locale: Locale, origin: str = ""
) -> Batch:
    """Create a draft batch. Columns of secrets are dropped before anything is stored."""
    _require_permission(member, procedure)
    if origin and not (procedure.site and procedure.site.covers(origin)):
        raise Invalid(say("This is not an address of the procedure’s site."), field="origin")
    specs = inputs.input_specs(procedure)
    if not any(each.can_use_column for each in specs):
        raise Invalid(say("This procedure has no inputs, so every row would do the same."), field="procedure")
    table = tables.read_isolated(content, inputs.names_of(specs), locale)
    secret = {at for at, each in enumerate(table.header) if inputs.is_secret(each, specs)}
    header = [shorten(words(each), 200) for at, each in enumerate(table.header) if at not in secret]
    dropped = [
        say("“{name}” was not kept: a secret never comes from a file.", name=table.header[at])
        for at in sorted(secret)
    ]
    batch = Batch(
        team=member.team,
        user=member.user,
        procedure=procedure,
        name=shorten(name, 200),
        origin=origin_of(origin) or next(iter(procedure.site.exact_origins if procedure.site else []), ""),
        header=header,
        notes=[to_json(each) for each in (*table.notes, *dropped)],
        columns=inputs.match_columns(header, specs),
    )
    rows = []
    for number in sorted(table.rows):
        data = [each.as_json() for at, each in enumerate(table.rows.pop(number)) if at not in secret]
        if secret and len(data) > len(header):
            # The cells are misaligned, so any cell from the first secret column on may be a secret.
            data = data[: min(secret)] + [{}] * (len(data) - min(secret))
        rows.append(BatchRow(team=member.team, batch=batch, number=number, data=data))
    # Validate outside the transaction, for which other teams would have to wait.
    inputs.validate_rows(batch, rows, specs)
    with transaction.atomic():
        batch.save(force_insert=True)
        BatchRow.objects.bulk_create(rows, batch_size=500)
    return batch


def edit(
    member: Membership,
    batch: Batch,
    columns: Mapping[str, int] | None = None,
    if_empty: Mapping[str, str] | None = None,
    **choices: Any,
) -> None:
    """Change the batch's choices, and validate again the rows that have not been started."""
    with _locked_update(member, batch):
        if batch.status == Status.RUNNING:
            raise Conflict(say("Pause the batch first."))
        inputs.follow_renaming(batch, specs := inputs.input_specs(batch.procedure))
        if columns is not None:
            inputs.require_valid_columns(columns, batch.header, specs)
            # A choice about empty cells is dropped when its input gets another column.
            kept = [key for key in batch.if_empty if columns.get(key) == batch.columns.get(key)]
            batch.columns, batch.if_empty = dict(columns), {key: batch.if_empty[key] for key in kept}
        if if_empty is not None:
            inputs.require_defaults(if_empty, specs)
            batch.if_empty = dict(if_empty)
        for name, choice in choices.items():
            setattr(batch, name, choice)
        inputs.validate(batch, specs)
        _reopen(batch)


def start(member: Membership, batch: Batch, browser: str, *, has_page: bool = False) -> None:
    """Start or resume the batch. An open row can continue only in the page in which it began."""
    require_own(member, batch)
    _require_permission(member, batch.procedure)
    if not (has_page and browser == batch.browser):
        _abort_open_row(batch, "closed", may_wait=True)
    with _locked_update(member, batch):
        if batch.status == Status.FINISHED:
            return
        inputs.follow_renaming(batch, specs := inputs.input_specs(batch.procedure))
        if missing := inputs.missing_choice(batch, specs):
            raise Invalid(missing, field="columns")
        inputs.validate(batch, specs)
        if not batch.rows.filter(status__in=[RowStatus.WAITING, RowStatus.RUNNING]).exists():
            raise Conflict(say("No row is left that can be run."))
        batch.status, batch.reason, batch.browser, batch.stuck_in_a_row = Status.RUNNING, "", browser, 0


def advance(member: Membership, batch: Batch, browser: str) -> None:
    """Start the next row, unless one is open. Calling this again is harmless."""
    with _locked_update(member, batch):
        if batch.status != Status.RUNNING:
            return
        if browser != batch.browser:
            raise Conflict(say("This batch is being done in another browser."), field="client")
        if open_row(batch):
            return
        try:
            with transaction.atomic():
                _begin_next(member, batch)
        except Refusal as refusal:
            batch.status, batch.reason = Status.PAUSED, refusal.message
    batch_rows.finish_if_done(batch.pk)


def pause(member: Membership, batch: Batch, reason: str = "") -> None:
    with _locked_update(member, batch):
        if batch.status == Status.RUNNING:
            batch.status, batch.reason = Status.PAUSED, as_message(reason)
    _press(batch, Pressed(button="hold"))


def stop(member: Membership, batch: Batch) -> None:
    """Stop the batch and its open row, and clear its approvals. Anyone who sees the batch may do so."""
    active = Batch.objects.filter(pk=batch.pk, status__in=[Status.RUNNING, Status.PAUSED])
    active.update(status=Status.STOPPED, reason="", approved=[])
    _press(batch, Pressed(button="stop"))


def approve_all(member: Membership, batch: Batch, approval: str) -> None:
    """Approve the step that the open row is waiting at, for this row and all later ones."""
    require_own(member, batch)
    if (row := open_row(batch)) and row.execution:
        with executions.updating(row.execution):
            if (asked := transitions.due_approval(row.execution.state)) and asked.id == approval:
                with _locked_update(member, batch):
                    batch.approved.append(batch_rows.approval_key(row.execution))
                return
    raise Conflict(say("The page has changed since you were asked. Look again."), field="approval")


def settle(member: Membership, row: BatchRow, verdict: str) -> None:
    """Apply a person's verdict: `skip`, `done` or `again`. Only this makes a row run a second time."""
    if verdict == "skip" and row.status == RowStatus.RUNNING:
        require_own(member, row.batch)
        _abort_open_row(row.batch, "skipped", number=row.number)
        return
    with _locked_update(member, row.batch):
        row.refresh_from_db(fields=["status", "reason"])
        if verdict == "again" and row.status == RowStatus.INVALID and row.role:
            _treat_as_record(row)
            return
        match verdict, row.status:
            case "skip", RowStatus.WAITING:
                row.status, row.reason = RowStatus.SKIPPED, say("You skipped it.")
            case "skip", RowStatus.UNSURE:
                row.status, row.reason = RowStatus.SKIPPED, say("You found that it was not done.")
            case "done", RowStatus.UNSURE | RowStatus.REFUSED | RowStatus.SKIPPED:
                row.status, row.reason = RowStatus.CONFIRMED, say("You found that it was done.")
            case "again", RowStatus.UNSURE | RowStatus.REFUSED | RowStatus.SKIPPED:
                row.status, row.reason = RowStatus.WAITING, ""
            case _:
                message = say(
                    "Row {number} is “{status}” by now.", number=row.number, status=row.get_status_display()
                )
                raise Conflict(message, field="verdict")
        row.ended_at = None if row.status == RowStatus.WAITING else timezone.now()
        row.save(update_fields=["status", "reason", "ended_at"])
        _reopen(row.batch)
    batch_rows.finish_if_done(row.batch_id)


def delete(member: Membership, batch: Batch) -> None:
    """Stop and delete the batch and its rows. Its runs stay."""
    stop(member, batch)
    batch.delete()


def give_up_row(batch: Batch) -> None:
    """End the open row, for which nobody is there to take over. Pause unless the batch skips such rows."""
    if open_row(batch):
        _abort_open_row(batch, "stuck")
        batch_rows.count_stuck_row(batch)


def copy_with_rows(batch: Batch) -> Batch:
    """Return a new batch with the same rows and choices, to do them all again."""
    kept = (
        "procedure",
        "user",
        "name",
        "origin",
        "header",
        "notes",
        "columns",
        "if_empty",
        "skips_stuck_rows",
    )
    fields = {name: getattr(batch, name) for name in kept}
    with transaction.atomic():
        copy = Batch.objects.create(team_id=batch.team_id, runs_repeats=True, status=Status.PAUSED, **fields)
        rows = batch.rows.exclude(status=RowStatus.INVALID).values("number", "data")
        new = (BatchRow(team_id=batch.team_id, batch=copy, **each) for each in rows)
        BatchRow.objects.bulk_create(new, batch_size=500)
    return copy


def open_row(batch: Batch) -> BatchRow | None:
    return batch.rows.filter(status=RowStatus.RUNNING).select_related("execution").first()


def _treat_as_record(row: BatchRow) -> None:
    """Treat a row that was marked as units or a total as a record, and validate it."""
    row.data = [each.replace(role=None).as_json() for each in row.cells]
    row.save(update_fields=["data"])
    inputs.validate(row.batch, inputs.input_specs(row.batch.procedure))
    _reopen(row.batch)


def _begin_next(member: Membership, batch: Batch) -> None:
    """Validate and start the next row. The procedure may have a new version since the last validation."""
    inputs.follow_renaming(batch, specs := inputs.input_specs(batch.procedure))
    if missing := inputs.missing_choice(batch, specs):
        raise Conflict(sentences(say("The procedure has changed."), missing))
    if (row := _next_row(batch)) is None:
        return
    if problem := inputs.problem_in(row, specs):
        raise Conflict(
            sentences(say("Row {number} is no longer valid for the procedure.", number=row.number), problem)
        )
    row.status, row.tries = RowStatus.RUNNING, row.tries + 1
    row.execution = execution = starting.start(
        member,
        batch.procedure_id,
        request_id=f"batch {row.pk} {row.tries}",
        origin=batch.origin,
        inputs=inputs.empty_inputs_in(row, specs) | inputs.inputs_in(row, specs),
        starter=Execution.Starter.BATCH,
        is_on_server=batch.browser == ON_SERVER,
    )
    row.save()
    if batch.browser == ON_SERVER:
        return
    executions.set_capabilities(execution, ["act"])
    pressed = PressButton(type="run.press", id="batch", execution=execution.pk, button="auto", inputs={})
    autopilot.press(member, execution, pressed, batch.browser)


def _next_row(batch: Batch) -> BatchRow | None:
    """Return the next row to run. The procedure is locked, as another batch may have the same rows."""
    Procedure.objects.select_for_update(no_key=True).filter(pk=batch.procedure_id).values("pk").get()
    while row := batch.rows.filter(status=RowStatus.WAITING).first():
        may_repeat = batch.runs_repeats or row.tries or not row.fingerprint
        if may_repeat or not (done := inputs.find_repeats(batch, fingerprint=row.fingerprint)):
            return row
        row.status, row.reason = RowStatus.INVALID, done[row.fingerprint]
        row.save(update_fields=["status", "reason"])
    return None


def _abort_open_row(
    batch: Batch, cause: batch_rows.Cause, *, number: int | None = None, may_wait: bool = False
) -> None:
    row = open_row(batch)
    if row and row.execution and number in (None, row.number):
        with executions.updating(row.execution):
            if row.execution.status == "running":
                batch_rows.abort(row, row.execution, cause, may_wait=may_wait)
                executions.apply(row.execution, Pressed(button="stop"))


def _press(batch: Batch, pressed: Pressed) -> None:
    if (row := open_row(batch)) and row.execution:
        executions.report(row.execution, pressed)


def _reopen(batch: Batch) -> None:
    if batch.status == Status.FINISHED and batch.rows.filter(status=RowStatus.WAITING).exists():
        batch.status = Status.PAUSED


@contextmanager
def _locked_update(member: Membership, batch: Batch) -> Iterator[None]:
    """Lock the batch, then save it. Lock no existing run inside: a run that ends locks the batch next."""
    require_own(member, batch)
    with transaction.atomic():
        try:
            batch.refresh_from_db(from_queryset=Batch.objects.select_for_update())
        except Batch.DoesNotExist:
            raise NotFound(say("There is no batch with this id.")) from None
        yield
        batch.save()


def require_own(member: Membership, batch: Batch) -> None:
    if batch.user_id != member.user_id:
        raise Forbidden(say("This is someone else’s batch."))


def _require_permission(member: Membership, procedure: Procedure) -> None:
    steps = expand_for(member, procedure.published) if procedure.published else []
    permissions.require(member, "batches", {step.site: None for step in steps if step.site})
