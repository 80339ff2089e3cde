from pathlib import Path
from typing import Any
from uuid import UUID

from django.core.management import CommandParser

from core.errors import Invalid, NotFound
from infra.commands import DatabaseCommand
from procedures.models import Procedure
from procedures.services import exporting


class Command(DatabaseCommand):
    help = "Write a procedure's published version, or its draft if it has none, to a file."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("id", type=UUID)
        parser.add_argument("--format", required=True, type=str.lower, choices=exporting.FORMATS)
        parser.add_argument(
            "--output", required=True, type=Path, help="Markdown's images go beside it, unless it is a .zip."
        )

    def handle(self, *args: Any, id: UUID, format: str, output: Path, **options: Any) -> None:
        if (procedure := Procedure.objects.filter(pk=id, deleted_at=None).first()) is None:
            raise NotFound(f"There is no procedure {id}.")
        if format == "markdown" and output.suffix.lower() != ".zip":
            (_, text), *images = exporting.markdown_files(procedure.current, output.stem).items()
            files = {output: text, **{output.parent / path: content for path, content in images}}
        else:
            files = {output: exporting.export(procedure.current, format, with_drafts=True).content}
        try:
            for path, content in files.items():
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(content)
        except OSError as error:
            raise Invalid(f"Cannot write {error.filename}: {error.strerror}.") from None
        exporting.log_export(procedure.current, format, None)
