"""Conversion of composed Markdown to HTML and plain text."""

from collections.abc import Iterator
from itertools import count

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode

# HTML and images are off, because a model's answer is rendered too and may hold anything.
_PARSER = MarkdownIt("commonmark", {"html": False}).disable("image")


def as_html(markdown: str) -> str:
    return str(_PARSER.render(markdown))


def as_plain(markdown: str, *, is_bare: bool = False) -> str:
    """Convert to plain text. `is_bare` drops list markers and link addresses, as pasted rich text does."""
    return _text(SyntaxTreeNode(_PARSER.parse(markdown)), is_bare)


def _text(node: SyntaxTreeNode, is_bare: bool) -> str:
    parts = [_text(each, is_bare) for each in node.children]
    match node.type:
        case "text" | "code_inline":
            return node.content
        case "fence" | "code_block":
            return node.content.removesuffix("\n")
        case "softbreak" | "hardbreak":
            return "\n"
        case "link" if not is_bare:
            words, href = "".join(parts), _PARSER.normalizeLinkText(str(node.attrs["href"]))
            return words if words in (href, href.partition(":")[2]) else f"{words} ({href})"
        case "bullet_list" | "ordered_list" if not is_bare:
            return "\n".join(_items(node, parts))
        case "root" | "blockquote":
            return "\n\n".join(filter(None, parts))
        case "bullet_list" | "ordered_list" | "list_item":
            return "\n".join(parts)
    return "".join(parts)


def _items(node: SyntaxTreeNode, texts: list[str]) -> Iterator[str]:
    for number, text in zip(count(int(node.attrs.get("start", 1))), texts):
        marker = f"{number}. " if node.type == "ordered_list" else "- "
        yield marker + text.replace("\n", "\n" + " " * len(marker))
