from typing import Any

from django.conf import settings
from django.core.management import CommandParser
from django.db import transaction

from infra.commands import DatabaseCommand
from teams.models import Role
from teams.services import one_time_links, people


class Command(DatabaseCommand):
    help = "Add a user to a team, or help one who is locked out."

    def add_arguments(self, parser: CommandParser) -> None:
        actions = parser.add_subparsers(dest="action", required=True)
        add = actions.add_parser("add", help="add the user, and the team if it is new")
        add.add_argument("email")
        add.add_argument("--team", required=True)
        add.add_argument("--role", required=True, type=str.lower, choices=Role.values)
        link = actions.add_parser("link", help="print a one-time link that sets their password")
        link.add_argument("email")
        actions.add_parser("reset-2fa", help="turn off their two-factor login").add_argument("email")

    @transaction.atomic
    def handle(self, *args: Any, **options: Any) -> None:
        self.stderr.style_func = self.style.SUCCESS
        if options["action"] == "reset-2fa":
            people.reset_second_factor(people.find_user(options["email"]))
            self.stderr.write("Their password alone signs them in now.")
            return
        if options["action"] == "link":
            user = people.find_user(options["email"])
        else:
            member = people.add_member(
                people.get_or_create_team(options["team"]), options["email"], options["role"]
            )
            user = member.user
            self.stderr.write(f"{user.email} has the role {member.role} in {member.team}.")
            if user.has_joined:
                return
            self.stderr.write("They choose a password at this one-time link:")
        if not (settings.PUBLIC_URL or settings.ADDRESS_FILE.exists()):
            self.stderr.write("(No server has run yet. If it gets another port, change that in the link.)")
        self.stdout.write(
            settings.OWN_URL + one_time_links.create_link(one_time_links.Purpose.PASSWORD, user)
        )
