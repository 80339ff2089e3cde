"""Import of a Word document, by converting it to HTML with each picture cropped as Word shows it."""

import io
import posixpath
import re
import zipfile
from collections.abc import Iterator
from typing import Any
from xml.dom.minidom import Element, parseString

import mammoth

from core import limits
from core.errors import Invalid, Refusal
from infra.zips import Zip, normalise_path
from procedures.bundles import Bundle
from procedures.imports.crops import Crop
from procedures.imports.documents import read_html
from recorder.images import FORMATS, read_picture

_SIDES = ("left", "top", "right", "bottom")
STYLES = "p[style-name='Title'] => h1:fresh\np[style-name='List Number'] => ol > li:fresh"
SHAPES = "Shapes were left out. If one covered a part of a picture, blur that part again."
# Matches the XML of a picture that is cropped, rotated or flipped.
_EDITED = re.compile(rb"srcRect\s[^>]*=|\s(?:rot|flip[HV]|crop(?:left|top|right|bottom))=|prst=.ellipse")


def read(archive: Zip, name: str) -> Bundle:
    archive.require_few_tags(limits.WORD_TAGS)
    pictures: dict[str, bytes] = {}

    def store_picture(image: Any) -> dict[str, str]:
        with image.open() as file:
            pictures[source := f"number {len(pictures) + 1}"] = file.read()
        return {"src": source}

    try:
        xml_paths = [each for each in archive.entries if each.endswith((".xml", ".rels"))]
        parts = {path: archive.read(path, limits.GUIDES_BYTES) for path in xml_paths}
        for path in [each for each in parts if _EDITED.search(parts[each])]:
            _apply_crops(archive, parts, path)
        html = mammoth.convert_to_html(
            _rezip(archive, parts),
            style_map=STYLES,
            include_embedded_style_map=False,
            convert_image=mammoth.images.img_element(store_picture),
        ).value
    except Exception:  # Mammoth passes on whatever its parsers raise.
        raise Invalid("It is damaged, or is no Word document.") from None
    bundle = read_html(html, name, pictures.get)
    if pictures and re.search(rb"<(?:wps:wsp|v:rect)\b", parts["word/document.xml"]):
        bundle.notes.append(SHAPES)
    return bundle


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
