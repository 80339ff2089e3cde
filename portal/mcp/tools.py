"""The tools that a token has: three that only read, and one for each procedure that an owner has allowed."""

from collections.abc import Mapping
from typing import Any
from uuid import UUID

from django.conf import settings
from django.utils.text import slugify
from pydantic import Field

from automation.calls.services import server_runs
from automation.calls.services.arguments import schema_of
from automation.calls.services.tools import procedures_for
from core import limits
from core.documents import Document, storable_text
from core.errors import Forbidden, NotFound
from core.language.text import shorten
from guidance.runs.models import Execution
from guidance.runs.services import compose_steps, effects, executions, results
from procedures.models import Procedure
from procedures.notes import with_notes
from procedures.services import search
from procedures.services.includes import expand_steps
from teams.models import Membership, Token

FOUND = 20
# The name of a procedure's tool ends with this much of its id, so that it works after a change of title.
ID_CHARS = 12
ADVICE = {
    "running": "It has not ended. Do not start it again. Ask get_run with this id.",
    "needs_approval": "A person has to approve it at `url`. Do not start it again. Ask get_run afterwards.",
    "unknown": "It may have changed data. Do not repeat it. A person has to look in the app.",
}


class Search(Document):
    """Find the team's procedures by words in their titles and steps."""

    query: str = Field("", max_length=limits.TEXT_CHARS, description="Leave it out to list some.")


class Read(Document):
    """Read a procedure's steps and inputs."""

    id: UUID


class GetRun(Document):
    """Get a run's outcome and outputs. It waits a while for a run that has not ended."""

    id: UUID


READERS: dict[str, type[Document]] = {"search_procedures": Search, "read_procedure": Read, "get_run": GetRun}


def list_tools(token: Token) -> list[dict[str, Any]]:
    readers = [
        {
            "name": name,
            "description": arguments.__doc__,
            "inputSchema": arguments.model_json_schema(),
            "annotations": {"readOnlyHint": True},
        }
        for name, arguments in READERS.items()
    ]
    return [*readers, *map(_describe_tool, _runnable(token).values())]


def call_tool(token: Token, name: str, arguments: Mapping[str, object]) -> dict[str, Any]:
    member = token.membership
    published = Procedure.objects.selectable_by(member)
    match READERS[name].read(arguments) if name in READERS else None:
        case Search(query=query):
            found = (
                search.filter_by_query(published, storable_text(query), with_drafts=False)
                if query.strip()
                else published
            )
            return {"procedures": _summaries(token, list(found[:FOUND]))}
        case Read(id=pk):
            if (procedure := published.filter(pk=pk).first()) is None:
                raise NotFound("There is no procedure with this id.", field="id")
            return _summaries(token, [procedure])[0] | _content_of(member, procedure)
        case GetRun(id=pk):
            return _report(executions.find_execution(member, pk))
    if token.is_read_only:
        raise Forbidden("This token may only read, so it cannot run procedures.")
    if (procedure := _runnable(token).get(name[-ID_CHARS:])) is None:
        raise NotFound("This token has no such tool, or an owner has stopped all automation.")
    starter, approves = Execution.Starter.TOOL, procedure.tool.approves
    return _report(
        server_runs.start(member, procedure, starter=starter, inputs=arguments, approve=approves).execution
    )


def _runnable(token: Token) -> dict[str, Procedure]:
    return (
        {}
        if token.is_read_only
        else {each.pk.hex[-ID_CHARS:]: each for each in procedures_for(token.membership)}
    )


def _name_of(procedure: Procedure) -> str:
    words = slugify(procedure.current.title).replace("-", "_")[:40].strip("_")
    return "_".join(filter(None, ["run", words, procedure.pk.hex[-ID_CHARS:]]))


def _describe_tool(procedure: Procedure) -> dict[str, Any]:
    version, steps = procedure.current, expand_steps(procedure.current)
    may_write = any(each.may_write for each in steps)
    caution = (
        "It changes data."
        if procedure.tool.approves
        else "It waits for a person’s approval before it changes data."
    )
    words = [f"{version.title}, in {procedure.site}.", shorten(version.description, 500), caution * may_write]
    return {
        "name": _name_of(procedure),
        "title": version.title,
        "description": " ".join(filter(None, words)),
        "inputSchema": schema_of(steps),
        "annotations": {"readOnlyHint": not may_write},
    }


def _summaries(token: Token, procedures: list[Procedure]) -> list[dict[str, Any]]:
    runnable = set(_runnable(token).values())
    return [
        {
            "id": str(each.pk),
            "title": each.current.title,
            "description": shorten(each.current.description, 500),
            "url": settings.OWN_URL + each.get_absolute_url(),
            "tool": _name_of(each) if each in runnable else None,
        }
        for each in procedures
    ]


def _content_of(member: Membership, procedure: Procedure) -> dict[str, Any]:
    version = procedure.current
    steps = [
        {"number": number, "instruction": step.lead + step.words, "notes": list(map(str, notes))}
        for number, (step, notes) in enumerate(with_notes(version.steps.all()), 1)
    ]
    is_runnable = Procedure.objects.runnable_by(member).filter(pk=procedure.pk).exists()
    inputs = schema_of(expand_steps(version) if is_runnable else list(version.steps.all()))
    return {"description": version.description, "inputs": inputs, "steps": steps}


def _report(execution: Execution) -> dict[str, Any]:
    outcome, run = server_runs.outcome_of(execution), getattr(execution, "on_server", None)
    return {
        "id": str(execution.pk),
        "outcome": outcome,
        "reason": " ".join(filter(None, [run and run.reason, ADVICE.get(outcome)])) or None,
        "url": settings.OWN_URL + execution.get_absolute_url(),
        "writes": [each.as_json() for each in effects.writes_of(execution.state)],
        "values": execution.values,
        "vars": compose_steps.variables_of(execution),
        **results.as_json(execution),
    }
