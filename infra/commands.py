"""The base of every command that needs the database."""

from typing import Any

from django.core import checks
from django.core.management import BaseCommand

from core.errors import Conflict
from infra import migrating

CONFIGURATION = "configuration"


class DatabaseCommand(BaseCommand):
    def execute(self, *args: Any, **options: Any) -> Any:
        migrating.bring_up_to_date(lambda words: self.stderr.write(words, self.style.NOTICE))
        return super().execute(*args, **options)

    def check(self, *args: Any, **kwargs: Any) -> None:
        """Only what an operator can get wrong. Django's own checks would import every view."""
        for problem in checks.run_checks(tags=[CONFIGURATION]):
            if problem.is_serious():
                raise Conflict(f"{problem.msg} {problem.hint or ''}")
