"""Reads a Word document. Mammoth converts its text, and each picture is cropped as Word shows it."""

import io
import posixpath
import re
import zipfile
from collections.abc import Iterator
from typing import Any
from xml.dom.minidom import Element, parseString

import mammoth
from bs4 import BeautifulSoup
from bs4.element import Tag

from composer.text.documents import Block, Code, Paragraph, Quote
from core import limits
from core.errors import Invalid, Refusal
from core.messages import say
from infra.zips import Zip, normalise_path
from procedures.imports.contents import CONTENTS, is_a_label
from procedures.imports.crops import Crop
from procedures.imports.html import Converter, heading, read_code
from procedures.imports.lines import Line, nest
from procedures.imports.sources import Source
from procedures.imports.word_paragraphs import BODY, BOOKMARK, CODE_STYLE, Layout, LayoutReader
from recorder.images import FORMATS, read_picture

_SIDES = ("left", "top", "right", "bottom")
STYLES = f"p => p:fresh\nr.{CODE_STYLE} => code"
# The export's style, in which each paragraph is a whole block of code.
CODE_BLOCK = "code block"
SHAPES = say("Shapes were left out. If one covered a part of a picture, blur that part again.")
# Matches the XML of a picture that is cropped, rotated or flipped.
_EDITED = re.compile(rb"srcRect\s[^>]*=|\s(?:rot|flip[HV]|crop(?:left|top|right|bottom))=|prst=.ellipse")


def read(archive: Zip, name: str) -> Source:
    archive.require_few_tags(limits.WORD_TAGS)
    pictures: dict[str, bytes] = {}

    def store_picture(image: Any) -> dict[str, str]:
        with image.open() as file:
            # Translators: It stands for {name} in “The picture {name} was left out.”
            pictures[source := say("number {number}", number=len(pictures) + 1)] = file.read()
        return {"src": source}

    try:
        xml_paths = [each for each in archive.entries if each.endswith((".xml", ".rels"))]
        parts = {path: archive.read(path, limits.GUIDES_BYTES) for path in xml_paths}
        for path in [each for each in parts if _EDITED.search(parts[each])]:
            _apply_crops(archive, parts, path)
        parts[BODY], layouts = LayoutReader(parts).mark_up()
        html = mammoth.convert_to_html(
            _rezip(archive, parts),
            style_map=STYLES,
            include_embedded_style_map=False,
            convert_image=mammoth.images.img_element(store_picture),
        ).value
    except Exception:  # Mammoth passes on whatever its parsers raise.
        raise Invalid(say("It is damaged, or is no Word document.")) from None
    source = Source(name, pictures.get)
    source.blocks = nest(_read_lines(soup := BeautifulSoup(html, "lxml"), layouts, source))
    # The HTML keeps only the English of each picture's name.
    names = {each: each for each in pictures}
    source.pictures = [
        each._replace(address=names.get(each.address, each.address)) for each in source.pictures
    ]
    labels = {each.label.rstrip(".") for each in layouts if each.is_item and re.match(r"\d+\.\d", each.label)}
    if named := sorted(labels & set(re.findall(r"\d+(?:\.\d+)+", soup.get_text(" ")))):
        source.notes.append(
            say(
                "The text may refer to {number}. Such items are counted 1, 2, 3 here, so check it.",
                number=named[0],
            )
        )
    if pictures and re.search(rb"<(?:wps:wsp|v:rect)\b", parts[BODY]):
        source.notes.append(SHAPES)
    return source


def _read_lines(soup: BeautifulSoup, layouts: list[Layout], source: Source) -> list[Line]:
    for at, footnote in enumerate(soup.select("body > ol > li"), 1):
        footnote.select("a[href^='#']")[-1].extract()
        (footnote.p or footnote).insert(0, f"[{at}] ")
    # Only a single first-level heading can be the title.
    shift = any(each.style == "title" for each in layouts) or sum(each.level == 1 for each in layouts) > 1
    converter, lines, before = Converter(source), list[Line](), Layout()
    for tag in soup.select("body > p, body > table, body > ol > li"):
        bookmark = tag.select_one(f"a[id^={BOOKMARK}]")
        index = str(bookmark["id"]).removeprefix(BOOKMARK) if bookmark else ""
        layout = layouts[int(index)] if index.isdecimal() and int(index) < len(layouts) else Layout()
        if tag.name == "table":
            layout = Layout(indent=layout.table_indent)
        if re.fullmatch(r"toc ?\d|toc ?heading|table of figures", layout.style):
            source.notes.append(CONTENTS)
            if (
                lines
                and not before.level
                and not before.style.startswith(("toc", "title"))
                and is_a_label(lines[-1].block)
            ):
                lines.pop()
        else:
            for block in _read_blocks(tag, layout, converter, shift):
                _add_line(lines, block, layout, before)
        before = layout
    return lines


def _read_blocks(tag: Tag, layout: Layout, converter: Converter, shift: int) -> list[Block]:
    if layout.is_code:
        return [read_code(tag)]
    blocks = converter.blocks(tag.wrap(Tag(name="div")))
    if layout.level or layout.style == "title":
        return heading(blocks, min(layout.level + (shift and layout.level < 3), 6) if layout.level else 1)
    if "quote" in layout.style and blocks and not layout.is_item:
        return [Quote.model_construct(type="quote", blocks=blocks)]
    return blocks or [Paragraph()] * layout.is_item


def _add_line(lines: list[Line], block: Block, layout: Layout, before: Layout) -> None:
    """Add a paragraph. One that goes on with the code or the quotation above joins that."""
    last = lines[-1].block if lines and (before.indent == layout.indent or layout.is_code) else None
    if isinstance(block, Code) and isinstance(last, Code) and before.is_code and layout.style != CODE_BLOCK:
        lines[-1].block = last.replace(text=f"{last.text}\n{block.text}")
    elif isinstance(block, Quote) and isinstance(last, Quote):
        last.blocks.extend(block.blocks)
    else:
        lines.append(
            Line(block, layout.indent, layout.is_item, layout.number, layout.list_id, layout.numbering)
        )


def _apply_crops(archive: Zip, parts: dict[str, bytes], path: str) -> None:
    """Point each cropped picture in one part at a cropped copy. Mammoth would give the whole file."""
    folder, name = posixpath.split(path)
    if (links_path := f"{folder}/_rels/{name}.rels") not in parts:
        return
    document: Any = parseString(parts[path])
    links: Any = parseString(parts[links_path])
    by_id = {each.getAttribute("Id"): each for each in links.getElementsByTagNameNS("*", "Relationship")}
    for at, (reference, crop) in enumerate(_find_crops(document)):
        if (link := by_id.get(reference.value)) is None:
            continue
        source = normalise_path(posixpath.join(folder, link.getAttribute("Target"))).lstrip("/")
        if crop == Crop() or source not in archive.entries:
            continue
        try:
            original = archive.read(source, limits.IMAGE_BYTES)
            content = read_picture(original, (*FORMATS, "GIF"), crop.apply).content
        except Refusal:
            content = b""
        parts[copy := f"word/media/cropped-{name}-{at}.png"], reference.value = content, f"cropped{at}"
        new = link.parentNode.appendChild(link.cloneNode(False))
        new.setAttribute("Id", reference.value)
        new.setAttribute("Target", f"/{copy}")
    parts[path], parts[links_path] = document.toxml("utf-8"), links.toxml("utf-8")
    document.unlink()


def _find_crops(document: Any) -> Iterator[tuple[Any, Crop]]:
    """Yield the attribute that names each picture's file, with how it is shown."""
    for blip in document.getElementsByTagNameNS("*", "blip"):
        picture = blip.parentNode.parentNode
        sides, place, shape = (_get_attributes(picture, name) for name in ("srcRect", "xfrm", "prstGeom"))
        left, top, right, bottom = (_fraction(sides.get(side, "0"), 100_000) for side in "ltrb")
        is_mirrored, is_flipped = (place.get(each) in ("1", "true") for each in ("flipH", "flipV"))
        degrees, is_oval = int(place.get("rot", 0)) / 60_000 % 360, shape.get("prst") == "ellipse"
        crop = Crop(left, top, right, bottom, degrees, is_mirrored, is_flipped, is_oval)
        yield from ((each, crop) for each in blip.attributes.values() if each.localName == "embed")
    # Word before 2007, and its compatibility mode.
    for data in document.getElementsByTagNameNS("*", "imagedata"):
        left, top, right, bottom = (_fraction(data.getAttribute(f"crop{at}") or "0", 1) for at in _SIDES)
        crop = Crop(left, top, right, bottom)
        ids = (each for each in data.attributes.values() if each.localName == "id" and each.prefix)
        yield from ((each, crop) for each in ids)


def _get_attributes(parent: Element, name: str) -> dict[str, str]:
    return next((dict(each.attributes.items()) for each in parent.getElementsByTagNameNS("*", name)), {})


def _fraction(text: str, whole: int) -> float:
    return float(text.rstrip("%f")) / {"%": 100, "f": 65_536}.get(text[-1], whole)


def _rezip(archive: Zip, parts: dict[str, bytes]) -> io.BytesIO:
    with zipfile.ZipFile(output := io.BytesIO(), "w") as result:
        for path in {*archive.entries, *parts}:
            name = archive.entries[path].filename if path in archive.entries else path
            result.writestr(name, parts[path] if path in parts else archive.read(path, limits.GUIDES_BYTES))
    return output
