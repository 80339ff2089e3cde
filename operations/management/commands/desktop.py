from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandParser

from desktop.main import main
from infra.server import ADDRESS


class Command(BaseCommand):
    help = "Open the desktop client, which records and guides in apps outside the browser."
    requires_system_checks: list[str] = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--server", metavar="URL", help="default: the last one used, or this computer's")

    def handle(self, *args: Any, server: str | None, **options: Any) -> None:
        local_server = ADDRESS.read_text() if ADDRESS.exists() else ""
        main(settings.DATA_DIR / "desktop", server=server, usual_server=local_server)
