from typing import Literal

from core.documents import Document

Tag = Literal[
    "p", "h3", "h4", "pre", "blockquote", "ul", "ol", "li", "table", "tbody", "tr", "th", "td",
    "b", "i", "s", "sup", "sub", "code", "a", "br", "bdi", "var",
]  # fmt: skip
Numbering = Literal["a", "A", "i", "I"]


class Formatted(Document):
    """An HTML element of a formatted text. A string among its children is text, and never markup."""

    tag: Tag
    children: list["Formatted | str"] = []
    href: str | None = None
    """A link's http, https, mailto or tel address."""
    start: int | None = None
    """A numbered list's first number."""
    numbering: Numbering | None = None
    """A numbered list's `type`, if it has letters or Roman numerals."""
    language: str | None = None
    """A code block's language."""
