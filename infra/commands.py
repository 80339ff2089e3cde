from typing import Any

from django.core import checks
from django.core.management import BaseCommand

from core.errors import Conflict
from infra import migrating

CONFIGURATION = "configuration"


class DatabaseCommand(BaseCommand):
    def execute(self, *args: Any, **options: Any) -> Any:
        migrating.migrate_if_needed(lambda message: self.stderr.write(message, self.style.NOTICE))
        return super().execute(*args, **options)

    def check(self, *args: Any, **kwargs: Any) -> None:
        """Run only the system checks of the configuration. Django's own would import every view."""
        for problem in checks.run_checks(tags=[CONFIGURATION]):
            if problem.is_serious():
                raise Conflict(f"{problem.msg} {problem.hint or ''}")
