"""XLIFF 1.2, the format that translators' tools exchange. Each segment is a unit."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from lxml import etree

from composer.text.documents import TextDocument
from core.errors import Invalid
from core.messages import say
from infra.languages import words
from procedures.models import Procedure
from procedures.translations.passages import Passage
from procedures.translations.segments import from_markup, segments_of, to_markup, with_segments

NAMESPACE = "urn:oasis:names:tc:xliff:document:1.2"
# In these states a target is only a copy of its source.
UNTRANSLATED = ("new", "needs-translation")


class Read(NamedTuple):
    documents: dict[str, TextDocument]
    """By the passage's key."""
    unreviewed: set[str]
    """The keys of those that the file says need another look."""
    outdated: list[str]
    """The places whose wording has changed since the file was written."""


def write(
    procedure: Procedure, language: str, passages: Sequence[Passage], known: Mapping[str, TextDocument]
) -> bytes:
    root = etree.Element("xliff", version="1.2", xmlns=NAMESPACE)
    languages = {"source-language": procedure.language, "target-language": language}
    file = etree.SubElement(root, "file", languages, original=str(procedure.pk), datatype="plaintext")
    body = etree.SubElement(file, "body")
    for passage in passages:
        sources = segments_of(passage.document)
        targets = segments_of(known[passage.key]) if passage.key in known else []
        for at, source in enumerate(sources):
            unit = etree.SubElement(body, "trans-unit", id=f"{passage.key}:{passage.digest}:{at}")
            unit.set("{http://www.w3.org/XML/1998/namespace}space", "preserve")
            unit.append(to_markup("source", source))
            if len(targets) == len(sources):
                unit.append(to_markup("target", targets[at], source))
            etree.SubElement(unit, "note").text = words(passage.place)
            unit.tail = "\n"
    return bytes(etree.tostring(root, encoding="utf-8", xml_declaration=True))


def read(content: bytes, procedure: Procedure, language: str, passages: Sequence[Passage]) -> Read:
    targets: dict[str, dict[tuple[str, str], Any]] = defaultdict(dict)
    for unit in _file_in(content, procedure, language).iter("{*}trans-unit"):
        key, digest, at = ["", "", *unit.get("id", "").rsplit(":", 2)][-3:]
        target = unit.find("{*}target")
        if (
            target is not None
            and "".join(target.itertext()).strip()
            and target.get("state") not in UNTRANSLATED
        ):
            targets[key][digest, at] = target
    found = Read({}, set(), [])
    for passage in (each for each in passages if each.key in targets):
        sources = segments_of(passage.document)
        own = [targets[passage.key].get((passage.digest, str(at))) for at in range(len(sources))]
        if all(each is None for each in own):
            found.outdated.append(passage.place)
        elif any(each is None for each in own):
            raise Invalid(
                say("{place}: {fault}", place=passage.place, fault=say("Only a part of it is translated."))
            )
        else:
            if any(each.get("state", "").startswith("needs-") for each in own if each is not None):
                found.unreviewed.add(passage.key)
            found.documents[passage.key] = with_segments(
                passage.document, list(map(from_markup, own, sources))
            )
    if not any(found):
        raise Invalid(say("The file has no translated text."))
    return found


def _file_in(content: bytes, procedure: Procedure, language: str) -> Any:
    try:
        root = etree.fromstring(content, etree.XMLParser(resolve_entities=False))
    except etree.XMLSyntaxError as error:
        raise Invalid(
            say("Line {number} is not valid XML: {cause}", number=error.lineno, cause=error.msg)
        ) from None
    if etree.QName(root).localname != "xliff" or not root.get("version", "").startswith("1."):
        raise Invalid(say("It is not XLIFF 1.2. Save it in the format in which it was exported."))
    if (file := root.find(f"{{*}}file[@original='{procedure.pk}']")) is None:
        raise Invalid(say("The file was exported from another procedure."))
    if (own := file.get("target-language", language)).lower().partition("-")[0] != language.partition("-")[0]:
        raise Invalid(say("The file is for the language “{code}”.", code=own))
    return file
