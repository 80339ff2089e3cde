from contextlib import ExitStack
from pathlib import Path
from typing import Any

from django.core.management import CommandParser

from core.errors import Invalid, NotFound
from infra.commands import DatabaseCommand
from procedures.services.importing import import_files
from teams.models import Membership, Role
from teams.services.people import teams_named


class Command(DatabaseCommand):
    help = "Import bundles, Chrome Recorder flows and written guides. Prints each new procedure's id."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("files", nargs="+", type=Path, metavar="FILE")
        parser.add_argument("--team", required=True)

    def handle(self, *args: Any, files: list[Path], team: str, **options: Any) -> None:
        members = Membership.objects.filter(team__in=teams_named(team)[:1])
        if (member := members.exclude(role=Role.MEMBER).first()) is None:
            raise NotFound(f"There is no team {team} with an owner or an editor. See `stepmark user add`.")
        with ExitStack() as stack:
            try:
                opened = [(path.name, stack.enter_context(path.open("rb"))) for path in files]
            except OSError as error:
                raise Invalid(f"Cannot read {error.filename}: {error.strerror}.") from None
            procedures = import_files(member, opened)
        for procedure in procedures:
            self.stdout.write(str(procedure.pk))
            for note in procedure.import_notes:
                self.stderr.write(f"{procedure}: {note}", self.style.NOTICE)
