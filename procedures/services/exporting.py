"""Export of a procedure as a file."""

import io
import zipfile
from dataclasses import dataclass

from django.utils.text import slugify

from core.errors import Invalid
from procedures import bundles
from procedures.exports import html, markdown, playwright, recorder
from procedures.exports.handout import build_handout
from procedures.models import Version
from procedures.services.bundling import Packer
from procedures.services.includes import expand_steps
from teams import activity
from teams.models import User

# Each format's label in the portal, and its file name's suffix.
FORMATS = {
    "pdf": ("PDF", ".pdf"),
    "docx": ("Word", ".docx"),
    "html": ("One HTML file", ".html"),
    "markdown": ("Markdown with images", ".zip"),
    "recorder": ("Chrome Recorder flow", ".json"),
    "playwright": ("Playwright test", "_test.py"),
    "bundle": ("Stepmark bundle", ".stepmark.zip"),
}


@dataclass(frozen=True)
class Export:
    name: str
    content: bytes


def export(version: Version, format: str, *, with_drafts: bool) -> Export:
    """Export one version, or every version if the format is a bundle."""
    if format not in FORMATS:
        raise Invalid(f"The formats are: {', '.join(FORMATS)}.", field="format")
    stem = slugify(version.title, allow_unicode=True)[:60] or "procedure"
    match format:
        case "bundle":
            content = bundles.write(Packer(version.procedure, with_drafts=with_drafts).pack())
        case "recorder":
            content = recorder.write(version.title, expand_steps(version)).encode()
        case "playwright":
            content = playwright.write(version.title, expand_steps(version)).encode()
            stem = stem.replace("-", "_")
        case "markdown":
            content = _zip_files(markdown_files(version, stem))
        case "html":
            content = html.write(build_handout(version)).encode()
        case _:
            # Each takes a third of a second to import, which every command would pay.
            from procedures.exports import pdf, word

            content = (pdf if format == "pdf" else word).write(build_handout(version))
    return Export(stem + FORMATS[format][1], content)


def log_export(version: Version, format: str, by: User | None) -> None:
    words = f"exported “{version.title}” ({FORMATS[format][0] if format in FORMATS else format})."
    activity.log_in_team(version.team_id, by, activity.Kind.EXPORTED, words, version.procedure)


def markdown_files(version: Version, stem: str) -> dict[str, bytes]:
    text, images = markdown.write(build_handout(version), f"{stem}-images")
    return {f"{stem}.md": text.encode(), **images}


def _zip_files(files: dict[str, bytes]) -> bytes:
    output = io.BytesIO()
    with zipfile.ZipFile(output, "w", zipfile.ZIP_DEFLATED) as archive:
        for path, content in files.items():
            archive.writestr(path, content)
    return output.getvalue()
