"""Updates a batch's row from its run: approves steps, skips stuck rows and records how each ended."""

from functools import reduce
from typing import Literal
from uuid import UUID

from django.db.models import F
from django.utils import timezone

from automation.batches.models import Batch, BatchRow
from core import limits
from core.language.text import remove_phrase
from core.messages import Message, say, say_count, sentences
from core.screen.events import ENTRIES, GESTURES, MOVES
from guidance.engine import writes
from guidance.engine.autopilot import transitions
from guidance.engine.observations import Pressed
from guidance.runs.models import Execution
from guidance.runs.services import results

Status = BatchRow.Status
# Every row meets the other handovers, such as that of a secret, so skipping would not help.
STUCK = ("doubt", "failed", "unknown")
HARMLESS = (*ENTRIES, *MOVES, *GESTURES)
ADVICE = (transitions.UNKNOWN, transitions.UNCONFIRMED, writes.LOOK_FIRST)
Cause = Literal["closed", "skipped", "stopped", "stuck"]


def after_change(execution: Execution) -> Pressed | None:
    """Update the row after its run has changed, and return a button to press. The run must be locked."""
    if execution.starter != Execution.Starter.BATCH:
        return None
    row = BatchRow.objects.filter(execution=execution, status=Status.RUNNING).select_related("batch").first()
    if row is None:
        return None
    state, batch = execution.state, Batch.objects.filter(pk=row.batch_id)
    if state.status == "completed":
        _complete(row, execution)
        batch.update(stuck_in_a_row=0)
    elif state.status == "stopped":
        abort(row, execution, "stopped", may_wait=True)
        batch.exclude(status=Batch.Status.FINISHED).update(status=Batch.Status.STOPPED, approved=[])
    elif (asked := transitions.due_approval(state)) and approval_key(execution) in row.batch.approved:
        return Pressed(button="approve", approval=asked.id)
    elif row.batch.skips_stuck_rows and (handed := transitions.due_handover(state)) and handed.kind in STUCK:
        abort(row, execution, "stuck")
        count_stuck_row(row.batch)
        return Pressed(button="stop")
    return None


def count_stuck_row(batch: Batch) -> None:
    """Pause the batch after too many stuck rows in a row, or after one if it does not skip them."""
    own, most = Batch.objects.filter(pk=batch.pk), limits.BATCH_STUCK_ROWS if batch.skips_stuck_rows else 1
    own.update(stuck_in_a_row=F("stuck_in_a_row") + 1)
    several = say_count(
        "{count} row got stuck, one after another.", "{count} rows got stuck, one after another.", most
    )
    what = several if most > 1 else say("A row got stuck.")
    failing = own.filter(status=Batch.Status.RUNNING, stuck_in_a_row__gte=most)
    failing.update(status=Batch.Status.PAUSED, reason=sentences(what, say("See why before you go on.")))


def approval_key(execution: Execution) -> str:
    """Return the key of an approval for all rows: this step of this version, and its control's label."""
    step, order = execution.steps[execution.state.index], execution.state.attempt.autopilot.order
    if held := execution.state.pilot and execution.state.pilot.held:
        return f"{execution.steps[held.step].pk} {sorted(map(str, held.all))}"
    label = order.act.control.label if order and order.act and order.act.control else ""
    if (record := step.bound.record) and record.by != "command":
        label = remove_phrase(label, execution.state.known.get(record.slot.key))
    return f"{step.pk} {label}"


def abort(row: BatchRow, execution: Execution, cause: Cause, *, may_wait: bool = False) -> None:
    """End the row of an unfinished run. With `may_wait`, one that pressed nothing goes back to waiting."""
    state = execution.state
    handover = transitions.due_handover(state.replace(status="running"))
    why = _without_advice(handover.words) if handover and handover.kind in STUCK else ""
    where = _ended_at(state.index + 1, cause)
    refusals = [each.reason for each in state.all_writes.values() if each.outcome == "refused"]
    if _may_have_written(execution) or _person_intervened(execution):
        _end(row, Status.UNSURE, sentences(where, say("It may have been saved."), why))
    elif refusals:
        _end(row, Status.REFUSED, sentences(where, refusals[0]))
    elif may_wait and not handover:
        _end(row, Status.WAITING)
    else:
        _end(row, Status.SKIPPED, sentences(where, why))


def finish_if_done(batch_id: UUID) -> None:
    batch = Batch.objects.filter(pk=batch_id).exclude(status=Batch.Status.DRAFT)
    batch = batch.exclude(rows__status__in=[Status.WAITING, Status.RUNNING])
    batch.update(status=Batch.Status.FINISHED, reason="", approved=[])


def _without_advice(text: str) -> str:
    """Drop the advice on what to do now, since a row has its own buttons for that."""
    if not isinstance(text, Message):  # Earlier releases stored plain text.
        return reduce(lambda rest, advice: rest.replace(advice, ""), ADVICE, text).strip()
    if text.values.keys() == {"first", "second"}:
        return sentences(*(_without_advice(each) for each in text.values.values() if isinstance(each, str)))
    return "" if text in ADVICE else text


def _ended_at(step: int, cause: Cause) -> str:
    return {
        "closed": say("Its page was closed at step {step}.", step=step),
        "skipped": say("You skipped it at step {step}.", step=step),
        "stopped": say("It was stopped at step {step}.", step=step),
        "stuck": say("It got stuck at step {step}.", step=step),
    }[cause]


def _complete(row: BatchRow, execution: Execution) -> None:
    state = execution.state
    if state.is_verified:
        _end(row, Status.DONE, results.summary_of(execution) or "")
    elif state.has_failed or state.has_bad_row:
        is_untouched = state.has_failed and not state.may_have_written
        _end(row, Status.SKIPPED if is_untouched else Status.UNSURE, results.summary_of(execution) or "")
    elif "skipped" in state.outcomes:
        _end(row, Status.UNSURE, say("Step {step} was skipped.", step=state.outcomes.index("skipped") + 1))
    elif state.unverified:
        step = state.unverified[0] + 1
        _end(
            row,
            Status.UNSURE,
            say("It reached its end, but nothing showed that step {step} worked.", step=step),
        )
    else:
        _end(row, Status.UNSURE, say("It reached its end, but nothing showed that it worked."))


def _end(row: BatchRow, status: str, reason: str = "") -> None:
    row.status, row.reason = status, reason
    row.ended_at = None if status == Status.WAITING else timezone.now()
    row.save(update_fields=["status", "reason", "ended_at"])
    finish_if_done(row.batch_id)


def _may_have_written(execution: Execution) -> bool:
    """Whether the run may have changed data. Engine 1 stored no write outcomes, so any act counts there."""
    state = execution.state
    tried = [at for at, count in state.pilot.tries.items() if count] if state.pilot else []
    return state.may_have_written or any(state.specs[at].access is None for at in tried)


def _person_intervened(execution: Execution) -> bool:
    """Whether the person pressed something in the app, or may have while paused or skipping a step."""
    for each in execution.log.values_list("observation", flat=True):
        is_a_press = each["kind"] == "acted" and each["action"] not in HARMLESS
        if (is_a_press and (each.get("ref") or each.get("key"))) or each.get("button") in ("pause", "skip"):
            return True
    return False
