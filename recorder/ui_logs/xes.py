"""XES (IEEE 1849), the format of process-mining tools."""

import io
from collections.abc import Iterable, Iterator, Mapping
from datetime import datetime
from typing import IO, Any

from lxml import etree

from core.errors import Invalid
from infra.spreadsheets import xml_text

NAMESPACE = "http://www.xes-standard.org/"
EXTENSIONS = {"concept": "Concept", "time": "Time"}
CASE = "case:concept:name"

Attributes = Mapping[str, str | datetime]


def read(content: bytes) -> Iterator[dict[str, str]]:
    """Yield each event's attributes. Its trace is numbered under `CASE`, since names may repeat."""
    parsing = etree.iterparse(io.BytesIO(content), tag=("{*}event", "{*}trace"), resolve_entities=False)
    trace = 1
    try:
        for _, node in parsing:
            if etree.QName(node).localname == "trace":
                trace += 1
            # An action that is logged at its start and at its end is one action.
            elif (own := _attributes(node)).pop("lifecycle:transition", "complete").lower() != "start":
                yield own | {CASE: str(trace)}
            node.clear()
    except etree.XMLSyntaxError as error:
        raise Invalid(f"Line {error.lineno} is not valid XML: {error.msg}") from None
    if etree.QName(parsing.root).localname != "log":
        raise Invalid("It is XML, but no XES log.")


def write(output: IO[bytes], traces: Iterable[tuple[Attributes, Iterable[Attributes]]]) -> None:
    with etree.xmlfile(output, encoding="utf-8") as file:
        file.write_declaration()
        with file.element("log", {"xes.version": "1849-2016", "xmlns": NAMESPACE}):
            for prefix, name in EXTENSIONS.items():
                file.write(
                    etree.Element("extension", name=name, prefix=prefix, uri=f"{NAMESPACE}{prefix}.xesext")
                )
            for own, events in traces:
                trace = _element("trace", own)
                trace.extend(_element("event", each) for each in events)
                file.write(trace, pretty_print=True)


def _attributes(node: Any) -> dict[str, str]:
    return {
        each.get("key"): each.get("value", "").strip() for each in node.iterchildren("*") if each.get("key")
    }


def _element(tag: str, attributes: Attributes) -> Any:
    element = etree.Element(tag)
    for key, value in attributes.items():
        if isinstance(value, datetime):
            etree.SubElement(element, "date", key=key, value=value.isoformat(timespec="milliseconds"))
        elif value:
            etree.SubElement(element, "string", key=key, value=xml_text(value))
    return element
