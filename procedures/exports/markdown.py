import re
import textwrap
from collections.abc import Iterator
from urllib.parse import quote

from django.utils.translation import gettext as _

from composer.text.documents import Block, Heading, Text
from composer.text.plain import from_plain
from composer.text.rendering import to_markdown
from procedures.exports.handout import Booklet, Handout
from recorder.images import Picture


def write(booklet: Booklet, folder: str) -> tuple[str, dict[str, bytes]]:
    """Return the Markdown, and its images by their relative paths."""
    images, blocks = dict[str, bytes](), list[str]()
    if logo := booklet.brand.logo_png:
        blocks.append(_image(Picture(logo, "png", 0, 0), _("Logo"), f"{folder}/logo", images))
    if booklet.is_collection:
        blocks.append(_heading(booklet.title, 1))
    for at, part in enumerate(booklet.parts, 1):
        prefix = f"{folder}/{at}-" if booklet.is_collection else f"{folder}/"
        blocks += _guide(part, prefix, images) if isinstance(part, Handout) else [to_markdown(part.blocks)]
    return "\n\n".join(filter(None, blocks)) + "\n", images


def _guide(handout: Handout, prefix: str, images: dict[str, bytes]) -> Iterator[str]:
    yield from (
        _heading(handout.title, 1),
        _paragraph(handout.byline),
        to_markdown(handout.description.blocks),
    )
    # After a numbered list with the same mark, the steps would continue that list.
    last_line = re.findall(r"(?m)^\S.*", to_markdown(handout.description.blocks))[-1:]
    mark = ")" if any(re.match(r"\d+\.", each) for each in last_line) else "."
    for entry in handout.entries:
        yield entry.heading and _heading(entry.heading, 2)
        paragraphs = [to_markdown(entry.document.blocks), *map(_paragraph, entry.notes)]
        if entry.picture:
            paragraphs.append(_image(entry.picture, entry.alt_text, f"{prefix}step-{entry.number}", images))
        marker = f"{entry.number}{mark} "
        yield (
            marker
            + textwrap.indent("\n\n".join(paragraphs), " " * len(marker), lambda line: line != "\n")[
                len(marker) :
            ]
        )
    if result := handout.result_picture:
        yield _paragraph(_("The result:"))
        yield _image(result, _("The page after the last step"), f"{prefix}result", images)


def _heading(text: str, level: int) -> str:
    blocks: list[Block] = [Heading(type="heading", level=level, children=[Text(text=text)])]
    return to_markdown(blocks)


def _paragraph(text: str) -> str:
    return to_markdown(from_plain(text).blocks)


def _image(picture: Picture, alt_text: str, stem: str, images: dict[str, bytes]) -> str:
    images[path := f"{stem}.{picture.format.replace('jpeg', 'jpg')}"] = picture.content
    escaped = re.sub(r"[\\`*_~\[\]<&]", r"\\\g<0>", alt_text)
    return f"![{escaped}]({quote(path)})"
