from typing import Any

from django.core.management import CommandParser

from infra.commands import DatabaseCommand
from teams.services.people import find_member
from teams.services.tokens import create_token


class Command(DatabaseCommand):
    help = "Create an API token and print it. It cannot be shown again."

    def add_arguments(self, parser: CommandParser) -> None:
        create = parser.add_subparsers(dest="action", required=True).add_parser("create")
        create.add_argument("email")
        create.add_argument("--team", help="needed only for a user who is in several teams")
        create.add_argument("--read-only", action="store_true", help="create a token that can change nothing")

    def handle(self, *args: Any, **options: Any) -> None:
        member = find_member(options["email"], options["team"])
        self.stdout.write(create_token(member, "Command line", is_read_only=options["read_only"]))
