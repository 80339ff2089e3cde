import json
from dataclasses import replace
from typing import Any
from uuid import UUID

from django.core.management import CommandError, CommandParser

from automation.runner import command_options, headless
from core.errors import Conflict, NotFound
from core.protocol.run_view import RunView, StepView
from guidance.engine.writes import LOOK_FIRST
from guidance.runs.services.compose_steps import variables_of
from guidance.runs.services.effects import writes_of
from infra.commands import DatabaseCommand
from procedures.models import Procedure

MAY_HAVE_WRITTEN = 4


class Command(DatabaseCommand):
    help = "Run a procedure in headless Chromium. It succeeds only if every step was verified."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("id", type=UUID)
        command_options.add_options(parser)

    def handle(self, *args: Any, id: UUID, as_json: bool, **options: Any) -> None:
        if (procedure := Procedure.objects.filter(pk=id, deleted_at=None).first()) is None:
            raise NotFound(f"There is no procedure {id}.")
        member = headless.member_for(procedure, options["user"])
        inputs, login = command_options.parse_inputs(options), command_options.load_login(options)
        with command_options.ensure_server() as server:
            setup = replace(command_options.build_setup(server, login, options), on_step=self._print_step)
            outcome = headless.run_procedure(member, procedure, inputs, setup)
        if as_json:
            self.stdout.write(json.dumps(_json_result(outcome), ensure_ascii=False))
        if outcome.shortfall:
            advice = " Give --yes to approve it." if outcome.ending.kind == "needs_approval" else ""
            if outcome.execution.state.may_have_written:
                message = f"{outcome.shortfall.rstrip('.')}.{advice} {_warning(outcome)}".strip()
                raise CommandError(message, returncode=MAY_HAVE_WRITTEN)
            raise Conflict(outcome.shortfall + advice)
        if not as_json:
            self.stdout.write(f"“{outcome.execution.version.title}” is done, and every step was verified.")

    def _print_step(self, view: RunView, step: StepView) -> None:
        self.stderr.write(f"{step.number}/{view.total} {step.instruction}", str)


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
        "vars": variables_of(execution),
        "seconds": round(outcome.ending.seconds, 3),
    }
