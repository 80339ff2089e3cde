from argparse import SUPPRESS, Action
from pathlib import Path
from typing import Any
from uuid import UUID

from django.core.management import CommandError, CommandParser
from django.core.management.commands import check

from automation.check_command import MISUSED, ProcedureCheck
from automation.runner import command_options

DJANGO_OPTIONS = ("tags", "list_tags", "deploy", "fail_level", "databases")
SCHEDULE_OPTIONS = ("schedule", "waiting", "junit", "as_json")


class Command(check.Command):
    help = (
        "Run published procedures in headless Chromium, to see whether they still work. With app labels or "
        "Django's own options, and as a bare `python manage.py check`, it is Django's check of the project."
    )
    is_for_procedures = False

    def run_from_argv(self, argv: list[str]) -> None:
        self.is_for_procedures = argv[0] == "stepmark"
        super().run_from_argv(argv)

    def add_arguments(self, parser: CommandParser) -> None:
        super().add_arguments(parser)
        group = parser.add_argument_group(
            "checking procedures",
            "stepmark check [ID ...] [--site SITE] [--team NAME] [--origin URL]. Without --yes it stops at "
            "the first step that changes data. It exits with 1 if a procedure is broken, with 2 for a bad "
            "option, and with 3 if one could not be checked.",
        )
        group.add_argument("--team", metavar="NAME", help="Check this team's published procedures.")
        group.add_argument("--site", help="Check this site's procedures. Give its name or an address.")
        group.add_argument("--schedule", type=UUID, metavar="ID", help="Use a portal schedule's settings.")
        # The id of the queued check that a worker started this process for.
        group.add_argument("--waiting", type=UUID, help=SUPPRESS)
        command_options.add_options(group)
        group.add_argument(
            "--allow",
            action="append",
            default=[],
            dest="allowed",
            metavar="PATTERN",
            help="Let POSTs and socket messages through to matching paths, at which the app only reads.",
        )
        group.add_argument("--junit", type=Path, metavar="PATH", help="Write the results as JUnit XML.")
        self.ours = group._group_actions
        self.djangos = [each for each in parser._actions if each.dest in DJANGO_OPTIONS]

    def handle(self, *labels: Any, **options: Any) -> None:
        ids = [each for each in map(_as_id, labels) if each]
        ours = _given(self.ours, options)
        is_bare = self.is_for_procedures and not (labels or _given(self.djangos, options))
        if not (ids or ours or is_bare):
            return super().handle(*labels, **options)
        if invalid := [each for each in labels if not _as_id(each)]:
            raise CommandError(f"“{invalid[0]}” is not a procedure's id.", returncode=MISUSED)
        for each in _given(self.djangos, options):
            raise CommandError(f"{each.option_strings[0]} is for Django's own check.", returncode=MISUSED)
        if options["schedule"] and (ids or any(each.dest not in SCHEDULE_OPTIONS for each in ours)):
            message = "A schedule has its own settings. Add only --junit or --json."
            raise CommandError(message, returncode=MISUSED)
        ProcedureCheck().execute(*ids, **options | {"skip_checks": False})
        return None


def _given(actions: list[Action], options: dict[str, Any]) -> list[Action]:
    return [each for each in actions if options[each.dest] != each.default]


def _as_id(label: str) -> UUID | None:
    try:
        return UUID(label)
    except ValueError:
        return None
