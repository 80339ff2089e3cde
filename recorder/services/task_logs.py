"""Export of the discovered tasks as an event log, for process-mining tools. Each occurrence is a case."""

import io
from collections.abc import Iterator
from datetime import datetime
from uuid import UUID

from core.errors import Invalid
from core.messages import say
from core.screen.urls import origin_of, url_pattern
from infra.spreadsheets import write_csv
from recorder.models import RawWorkflow, Recording, RefinedWorkflow
from recorder.services.workflow_views import build_views
from recorder.ui_logs import xes
from teams import activity
from teams.access import get_visible
from teams.models import Membership

COLUMNS = ["concept:name", "time:timestamp", "action", "url"]
OCCURRENCES_AT_ONCE = 200

Trace = tuple[xes.Attributes, list[xes.Attributes]]


def export_tasks(member: Membership, format: str, workflow_id: UUID | None = None) -> tuple[str, bytes]:
    """Return the file's name and content. It names no person, and has no value that was typed."""
    if format not in ("csv", "xes"):
        raise Invalid(say("The formats are: csv, xes."), field="format")
    workflows = RefinedWorkflow.objects.visible_to(member).defer("profiles")
    chosen = [get_visible(RefinedWorkflow, member, pk=workflow_id)] if workflow_id else list(workflows)
    activity.log(member, activity.Kind.EXPORTED, say("exported the discovered tasks as an event log."))
    traces = _traces_of(member, chosen)
    if format == "xes":
        xes.write(output := io.BytesIO(), traces)
        return "tasks.xes", output.getvalue()
    rows = ([*own.values(), *event.values()] for own, events in traces for event in events)
    texts = [[each.isoformat() if isinstance(each, datetime) else each for each in row] for row in rows]
    return "tasks.csv", write_csv([[xes.CASE, "case:task", *COLUMNS], *texts])


def _traces_of(member: Membership, workflows: list[RefinedWorkflow]) -> Iterator[Trace]:
    views = build_views(workflows, Recording.objects.visible_to(member))
    words = {each.id: each.activity for view in views for each in view.all_steps}
    names: dict[UUID | None, str] = {each.pk: each.name for each in workflows}
    raws = RawWorkflow.objects.visible_to(member).filter(workflow__in=workflows)
    raws = raws.order_by("-workflow__total_seconds", "workflow", "started_at", "position")
    for raw in raws.defer("profile", "keys").prefetch_related("events").iterator(OCCURRENCES_AT_ONCE):
        events: list[xes.Attributes] = []
        for step, row in zip(raw.path, raw.events.all(), strict=False):
            event, name = row.event, words.get(step, row.event.type)
            url = origin_of(event.url) + url_pattern(event.url) if event.url else ""
            moment = "" if event.timestamp is None else row.occurred_at
            events.append(dict(zip(COLUMNS, [name, moment, event.type, url], strict=True)))
        yield {"concept:name": str(raw.pk), "task": names[raw.workflow_id]}, events
