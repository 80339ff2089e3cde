import json
from argparse import SUPPRESS
from dataclasses import replace
from pathlib import Path
from typing import Any
from uuid import UUID

from django.core.files.base import ContentFile
from django.core.files.storage import FileSystemStorage
from django.core.management import CommandError, CommandParser

from automation.calls.services import working
from automation.runner import command_options, headless
from core.errors import Conflict, Invalid, NotFound
from core.protocol.run_view import RunView, StepView
from guidance.engine.writes import LOOK_FIRST
from guidance.runs.models import Execution
from guidance.runs.services import files, results
from guidance.runs.services.compose_steps import variables_of
from guidance.runs.services.effects import writes_of
from guidance.runs.services.inputs import slots_of
from infra.commands import DatabaseCommand
from procedures.models import Procedure
from procedures.services.includes import expand_steps

MAY_HAVE_WRITTEN = 4


class Command(DatabaseCommand):
    help = "Run a procedure in headless Chromium. It succeeds only if every step was verified."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("id", type=UUID)
        command_options.add_options(parser)
        parser.add_argument("--output", type=Path, metavar="FOLDER", help="Save its rows and downloads here.")
        # A worker's own process for a run on the server, whose id it is then given.
        parser.add_argument("--attempt", type=int, help=SUPPRESS)

    def handle(self, *args: Any, id: UUID, as_json: bool, **options: Any) -> None:
        if options["attempt"]:
            working.work(id, options["attempt"])
            return
        if (procedure := Procedure.objects.filter(pk=id, deleted_at=None).first()) is None:
            raise NotFound(f"There is no procedure {id}.")
        member = headless.member_for(procedure, options["user"])
        slots = slots_of(expand_steps(procedure.current)).values()
        lists = [
            key for each in slots if each.type == "list" for key in (each.key, *(each.former_keys or ()))
        ]
        inputs, login = command_options.parse_inputs(options, lists), command_options.load_login(options)
        if folder := options["output"]:
            _make_folder(folder)
        with command_options.ensure_server() as server:
            setup = replace(command_options.build_setup(server, login, options), on_step=self._print_step)
            outcome = headless.run_procedure(member, procedure, inputs, setup)
        if folder:
            _save_outputs(outcome.execution, folder)
        if as_json:
            self.stdout.write(json.dumps(_json_result(outcome), ensure_ascii=False))
        if outcome.shortfall:
            advice = " Give --yes to approve it." if outcome.ending.kind == "needs_approval" else ""
            if outcome.execution.state.may_have_written:
                message = f"{outcome.shortfall.rstrip('.')}.{advice} {_warning(outcome)}".strip()
                raise CommandError(message, returncode=MAY_HAVE_WRITTEN)
            raise Conflict(outcome.shortfall + advice)
        if not as_json:
            words = f"“{outcome.execution.version.title}” is done, and every step was verified."
            self.stdout.write(f"{words} {results.summary_of(outcome.execution) or ''}".strip())

    def _print_step(self, view: RunView, step: StepView) -> None:
        row = f"Row {view.loop.number}/{view.loop.total}, " if view.loop else ""
        self.stderr.write(f"{row}{step.number}/{view.total} {step.instruction}", str)


def _make_folder(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise Invalid(f"Cannot make {folder}: {error.strerror}.", field="--output") from None


def _save_outputs(execution: Execution, folder: Path) -> None:
    """Write each table as CSV and XLSX, and each download. No file that is there is replaced."""
    keys = [each.key for each in results.tables_of(execution)]
    outputs = [files.export_rows(execution, key, format) for key in keys for format in ("csv", "xlsx")]
    for name, content in (*outputs, *((each.name, files.read(each)) for each in execution.files.all())):
        FileSystemStorage(folder).save(name, ContentFile(content))


def _warning(outcome: headless.Outcome) -> str:
    is_said = LOOK_FIRST in (outcome.shortfall or "")
    return "" if is_said else "It may have changed data, so look in the app before you run it again."


def _json_result(outcome: headless.Outcome) -> dict[str, object]:
    execution = outcome.execution
    return {
        "execution": str(execution.pk),
        "status": execution.status,
        "is_verified": execution.is_verified,
        "outcomes": execution.state.outcomes,
        "writes": [each.as_json() for each in writes_of(execution.state)],
        "reason": outcome.shortfall,
        "outcome": results.outcome_of(execution),
        "vars": variables_of(execution),
        **results.as_json(execution),
        "seconds": round(outcome.ending.seconds, 3),
    }
