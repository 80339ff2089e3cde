"""Export of a procedure or a collection as a file. `videos` makes the formats that need a job."""

import io
import zipfile
from collections.abc import Container
from dataclasses import dataclass
from uuid import UUID

from django.utils.text import slugify

from core.errors import Invalid
from core.messages import say
from infra.languages import words
from procedures import bundles
from procedures.exports import html, markdown, pdf, playwright, recorder
from procedures.exports.handout import build_booklet
from procedures.folder_limits import hidden_from
from procedures.localising import local_title
from procedures.models import Collection, Step, Version
from procedures.services.bundling import Packer
from procedures.services.drafts import require_steps
from procedures.services.includes import expand_for, expand_steps
from teams import activity
from teams.models import Membership, User

# Each format's label in the portal, and its file name's suffix.
FORMATS = {
    "pdf": ("PDF", ".pdf"),
    "docx": ("Word", ".docx"),
    "html": (say("One HTML file"), ".html"),
    "markdown": (say("Markdown with images"), ".zip"),
    "mp4": (say("Video"), ".mp4"),
    "gif": (say("Animated GIF"), ".gif"),
    "recorder": (say("Chrome Recorder flow"), ".json"),
    "playwright": (say("Playwright test"), "_test.py"),
    "bundle": (say("Stepmark bundle"), ".stepmark.zip"),
}
OF_ONE_GUIDE = ("recorder", "playwright", "bundle")


@dataclass(frozen=True)
class Export:
    name: str
    content: bytes


def export(source: Version | Collection, format: str, reader: Membership | None) -> Export:
    """Export a collection or one version, or every version if the format is a bundle.

    It holds what `reader` may see. A command has no reader, and gets everything.
    """
    hidden, with_drafts = (hidden_from(reader), reader.can_edit) if reader else (set(), True)
    require_format(source, format)
    stem = stem_of(source)
    match format, source:
        case "bundle", Version() as version:
            content = bundles.write(Packer(version.procedure, hidden, with_drafts=with_drafts).pack())
        case "recorder", Version() as version:
            content = recorder.write(version.title, _script_steps(version, reader)).encode()
        case "playwright", Version() as version:
            content = playwright.write(version.title, _script_steps(version, reader)).encode()
            stem = stem.replace("-", "_")
        case "markdown", _:
            content = _zip_files(markdown_files(source, stem, hidden))
        case "html", _:
            content = html.write(build_booklet(source, hidden)).encode()
        case "pdf", _:
            content = pdf.write(build_booklet(source, hidden))
        case _:
            from procedures.exports import word  # It takes a third of a second to import.

            content = word.write(build_booklet(source, hidden))
    return Export(stem + FORMATS[format][1], content)


def formats_of(source: Version | Collection) -> dict[str, tuple[str, str]]:
    return {
        name: (words(label), suffix)
        for name, (label, suffix) in FORMATS.items()
        if isinstance(source, Version) or name not in OF_ONE_GUIDE
    }


def require_format(source: Version | Collection, format: str) -> None:
    if format not in formats_of(source):
        raise Invalid(
            say("The formats are: {formats}.", formats=", ".join(formats_of(source))), field="format"
        )


def stem_of(source: Version | Collection) -> str:
    title = local_title(source) if isinstance(source, Version) else source.title
    return slugify(title, allow_unicode=True)[:60] or "procedure"


def log_export(source: Version | Collection, format: str, by: User | None) -> None:
    label = FORMATS[format][0] if format in FORMATS else format
    line = say("exported “{title}” ({format}).", title=source.title, format=label)
    subject = source.procedure if isinstance(source, Version) else source
    activity.log_in_team(source.team_id, by, activity.Kind.EXPORTED, line, subject)


def markdown_files(
    source: Version | Collection, stem: str, hidden: Container[UUID | None]
) -> dict[str, bytes]:
    text, images = markdown.write(build_booklet(source, hidden), f"{stem}-images")
    return {f"{stem}.md": text.encode(), **images}


def _script_steps(version: Version, reader: Membership | None) -> list[Step]:
    require_steps(version)
    return expand_for(reader, version) if reader else expand_steps(version)


def _zip_files(files: dict[str, bytes]) -> bytes:
    output = io.BytesIO()
    with zipfile.ZipFile(output, "w", zipfile.ZIP_DEFLATED) as archive:
        for path, content in files.items():
            archive.writestr(path, content)
    return output.getvalue()
