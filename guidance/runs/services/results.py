"""What has come of a run: its outcome, the rows of its loops, the rows that it read, and its files."""

from collections import Counter
from collections.abc import Iterator
from typing import Literal

from django.conf import settings
from django.urls import reverse

from core.documents import Document, Words
from core.messages import say, say_count, sentences, series
from core.screen.elements import MASK
from guidance.engine.logic import loops
from guidance.engine.state import State
from guidance.runs.models import Execution

RunOutcome = Literal["running", "needs_approval", "verified", "failed", "refused", "unknown"]
"""
failed   It did not reach its end, or reached one that states a failure. Each change that it made is verified.
refused  The app refused a change.
unknown  It may have changed data, and nothing shows whether that worked.
"""
ROW_WORDS = {
    "done": say("Done"),
    "gone": say("Gone from the list"),
    "skipped": say("Skipped"),
    "refused": say("Refused by the app"),
    "unknown": say("To check in the app"),
    "waiting": say("Not begun"),
    "open": say("Under way"),
}


class RowResult(Document):
    step: int
    """The number of the loop's step."""
    name: str
    summary: str
    outcome: Literal["waiting", "open", "done", "gone", "skipped", "refused", "unknown"]
    reason: Words = ""

    @property
    def words(self) -> str:
        return ROW_WORDS[self.outcome]


class TableResult(Document):
    key: str
    label: str
    header: list[str]
    rows: list[list[str]]

    @property
    def has_masks(self) -> bool:
        return any(MASK in cell for row in self.rows for cell in row)


class FileResult(Document):
    id: str
    name: str
    size: int
    url: str
    """Fetching it needs the token."""


class Results(Document):
    result: Words | None
    """The words of the step at which the run ended early."""
    rows: list[RowResult]
    tables: list[TableResult]
    files: list[FileResult]


def outcome_of(execution: Execution) -> RunOutcome:
    state = execution.state
    if state.status == "running" or state.is_verified:
        return "running" if state.status == "running" else "verified"
    outcomes = {each.outcome for each in rows_of(state)} | {
        each.outcome for each in state.all_writes.values()
    }
    if "unknown" in outcomes or (state.status == "completed" and state.unverified):
        return "unknown"
    return "refused" if "refused" in outcomes else "failed"


def rows_of(state: State) -> list[RowResult]:
    return [row for _, row in sorted(_rows(state), key=lambda each: each[0])]


def _rows(state: State) -> Iterator[tuple[int, RowResult]]:
    for loop in (state.loops or {}).values():
        for at, row in enumerate(loop.rows):
            result = RowResult(step=loop.step + 1, **row.model_dump(exclude={"identity"}))
            if at == loop.current and state.status == "running":
                result = result.replace(outcome="open")
            elif at == loop.current and (judged := loops.judge_row(state))[0] != "skipped":
                result = result.replace(outcome=judged[0], reason=judged[1])
            yield loop.step, result.replace(summary=result.summary or result.name)


def tables_of(execution: Execution) -> list[TableResult]:
    return [
        TableResult.model_construct(key=slot.key, label=slot.label, header=table.header, rows=table.rows)
        for at, table in sorted((execution.state.tables or {}).items())
        if (slot := execution.steps[at].bound.sets)
    ]


def files_of(execution: Execution) -> list[FileResult]:
    def url(pk: object) -> str:
        return settings.OWN_URL + reverse("api:execution-file", args=[execution.pk, pk])

    downloads = (each for each in execution.files.all() if not each.input)
    return [
        FileResult(id=str(each.pk), name=each.name, size=each.size, url=url(each.pk)) for each in downloads
    ]


def stated_result(execution: Execution) -> str | None:
    """Return the words of the step at which the run ended early."""
    if (at := execution.state.ended_at) is None:
        return None
    step = execution.steps[at]
    return step.bound.filled(step.instruction, execution.state.known_plain)


def summary_of(execution: Execution) -> str | None:
    """Say what came of a run that has ended early, looped or read rows."""
    state = execution.state
    counts = Counter[str](each.outcome for each in rows_of(state))
    parts = [stated_result(execution)]
    if state.loops:
        said = series(_count_rows(counts))
        parts.append(say("Rows: {counts}.", counts=said) if said else say("The list had no rows."))
    parts += [
        say_count(
            "“{label}” has {count:,} row.", "“{label}” has {count:,} rows.", len(each.rows), label=each.label
        )
        for each in tables_of(execution)
    ]
    return sentences(*parts) or None


def _count_rows(counts: Counter[str]) -> Iterator[str]:
    if count := counts["done"]:
        yield say_count("{count:,} done", "{count:,} done", count)
    if count := counts["gone"]:
        yield say_count("{count:,} gone from the list", "{count:,} gone from the list", count)
    if count := counts["skipped"]:
        yield say_count("{count:,} skipped", "{count:,} skipped", count)
    if count := counts["refused"]:
        yield say_count("{count:,} refused by the app", "{count:,} refused by the app", count)
    if count := counts["unknown"]:
        yield say_count("{count:,} to check in the app", "{count:,} to check in the app", count)
    if count := counts["waiting"]:
        yield say_count("{count:,} not begun", "{count:,} not begun", count)
    if count := counts["open"]:
        yield say_count("{count:,} under way", "{count:,} under way", count)


def as_json(execution: Execution) -> dict[str, object]:
    """Return the results as commands, webhooks and tools give them."""
    rows, tables, files = rows_of(execution.state), tables_of(execution), files_of(execution)
    return Results(result=stated_result(execution), rows=rows, tables=tables, files=files).model_dump(
        mode="json"
    )
