import tempfile
from pathlib import Path
from typing import Any
from uuid import UUID

from django.conf import settings
from django.core.management import CommandParser
from django.utils import translation

from core.errors import Invalid, NotFound
from infra.commands import DatabaseCommand
from procedures.models import Collection, Procedure, Version
from procedures.services import exporting, videos


class Command(DatabaseCommand):
    help = "Write a procedure's published version, or its draft if it has none, or a collection, to a file."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("id", type=UUID)
        parser.add_argument("--format", required=True, type=str.lower, choices=exporting.FORMATS)
        parser.add_argument(
            "--output",
            required=True,
            type=Path,
            help="A video's captions go beside it, and so do Markdown's images unless it is a .zip.",
        )
        parser.add_argument("--draft", action="store_true", help="Export the draft, if there is one.")
        parser.add_argument("--language", choices=dict(settings.LANGUAGES), default=settings.LANGUAGE_CODE)

    def handle(self, *args: Any, language: str, **options: Any) -> None:
        with translation.override(language):
            self._export(options["id"], options["format"], options["output"], draft=options["draft"])

    def _export(self, id: UUID, format: str, output: Path, *, draft: bool) -> None:
        procedure = Procedure.objects.filter(pk=id, deleted_at=None).first()
        source = (
            (procedure.latest if draft else procedure.current)
            if procedure
            else Collection.objects.filter(pk=id).first()
        )
        if source is None:
            raise NotFound(f"There is no procedure {id}.")
        if format in videos.FORMATS:
            files = self._video_files(source, format, output)
        elif format == "markdown" and output.suffix.lower() != ".zip":
            (_, text), *images = exporting.markdown_files(source, output.stem, hidden=()).items()
            files = {output: text, **{output.parent / path: content for path, content in images}}
        else:
            files = {output: exporting.export(source, format, reader=None).content}
        try:
            for path, content in files.items():
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(content)
        except OSError as error:
            raise Invalid(f"Cannot write {error.filename}: {error.strerror}.") from None
        exporting.log_export(source, format, None)

    def _video_files(self, source: Version | Collection, format: str, output: Path) -> dict[Path, bytes]:
        booklet = videos.build_video_booklet(source, hidden=())
        from procedures.exports.video import encoding  # Its encoder is an extra.

        def on_progress(percent: int) -> None:
            if self.stderr.isatty():
                self.stderr.write(f"{percent}%", str, "\r")

        with tempfile.TemporaryDirectory(prefix="stepmark-") as folder:
            captions = encoding.write(booklet, format, path := Path(folder, "video"), on_progress)
            return {output.with_suffix(".vtt"): captions.encode(), output: path.read_bytes()}
