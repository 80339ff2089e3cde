from typing import Any
from uuid import UUID

from django.core.management import CommandParser

from core.errors import Conflict, NotFound
from core.messages import say
from guidance.runs.models import Execution
from guidance.runs.services.replay import first_difference
from infra.commands import DatabaseCommand


class Command(DatabaseCommand):
    help = "Replay a run's log through the engine, and report the first decision that differs."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("id", type=UUID, help="The run's id, as in the address of its page.")

    def handle(self, *args: Any, **options: Any) -> None:
        if (execution := Execution.objects.filter(pk=options["id"]).first()) is None:
            raise NotFound(say("There is no run with this id."))
        if difference := first_difference(execution):
            raise Conflict(difference)
        self.stdout.write(f"All {execution.revision} entries replay identically.")
