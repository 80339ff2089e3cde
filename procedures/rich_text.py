"""A guide's formatted texts. Each is stored as plain text, beside a document if that adds anything."""

from typing import Any

from composer.text.documents import Block, Paragraph, Reference, TextDocument, reword_error
from composer.text.implied import drop_implied
from composer.text.plain import from_plain, to_plain, with_plain
from core import limits
from core.documents import Document
from core.errors import Invalid
from core.messages import say, say_count
from infra.languages import words

Stored = tuple[str, dict[str, Any] | None]


class _Wrapped(Document):
    document: TextDocument


def read_document(data: object, field: str) -> TextDocument:
    """Validate a guide's document, or raise Invalid for the field."""
    try:
        document = _Wrapped.read({"document": data}).document
    except Invalid as fault:
        error = reword_error(fault)
        raise Invalid(error.message, field=(error.field or "").replace("document", field, 1)) from None
    if fault_found := find_fault(document):
        raise Invalid(fault_found, field=field)
    return document


def find_fault(document: TextDocument) -> str | None:
    nodes = list(document.walk())
    if any(isinstance(node, Reference) for node, *_ in nodes):
        return say("Only a template can hold a reference. Write an input as {key}.")
    if max(depth for *_, depth in nodes) > limits.TEMPLATE_DEPTH:
        return say("Lists and quotes may be {limit} deep.", limit=limits.TEMPLATE_DEPTH)
    if (
        max(len(to_plain(document)), sum(len(getattr(node, "text", "")) for node, *_ in nodes))
        > limits.GUIDE_TEXT_CHARS
    ):
        return say_count(
            "Write at most {count:,} character.",
            "Write at most {count:,} characters.",
            limits.GUIDE_TEXT_CHARS,
        )
    if len(document.as_text()) > limits.GUIDE_TEXT_BYTES:
        return say("It has too much formatting. Split it into several steps.")
    return None


def to_stored(document: TextDocument) -> Stored:
    blocks = list(drop_implied(document).blocks)
    for end in (-1, 0):
        while blocks and _is_blank(blocks[end]):
            del blocks[end]
    text = to_plain(document := TextDocument.of(blocks))
    is_plain = not text or document == from_plain(text)
    return text, None if is_plain else document.as_json()


def from_stored(text: str, rich: dict[str, Any] | None) -> TextDocument:
    return TextDocument.read(rich) if rich else from_plain(text)


def reworded(rich: dict[str, Any] | None, text: str) -> Stored:
    """Return a text after an edit of its plain words, with as much of its formatting as still fits."""
    return (text, to_stored(with_plain(TextDocument.read(rich), text))[1]) if rich else (text, None)


def edited(old: Stored, text: str | None, document: object, field: str) -> Stored:
    """Apply an edit that gives plain text, a document or both. A document that is not the old one wins."""
    shown = words(old[0]), old[1]
    new = old if document is None else to_stored(read_document(document, field))
    if new in (old, shown) and text is not None:
        new = reworded(old[1], text.strip().replace("\r\n", "\n"))
    # A generated text stays a message until someone changes it.
    return old if new in (old, shown) else new


def _is_blank(block: Block) -> bool:
    return isinstance(block, Paragraph) and not any(
        getattr(each, "text", "").strip() for each in block.children
    )
