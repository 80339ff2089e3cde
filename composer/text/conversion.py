"""Conversion of composed Markdown to HTML and plain text."""

import re
from collections.abc import Iterator
from itertools import count

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline
from markdown_it.tree import SyntaxTreeNode

_OWN_TAG = re.compile("</?su[bp]>|<br>")


def _read_own_tag(state: StateInline, is_silent: bool) -> bool:
    """Let through the tags that are written where Markdown has no mark."""
    if found := _OWN_TAG.match(state.src, state.pos):
        if not is_silent:
            state.push("html_inline", "", 0).content = found[0]
        state.pos = found.end()
    return bool(found)


# HTML and images are off, because a model's answer is rendered too and may hold anything.
_PARSER = MarkdownIt("commonmark", {"html": False}).disable("image").enable(["strikethrough", "table"])
_PARSER.inline.ruler.before("html_inline", "own_tag", _read_own_tag)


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
        case "html_inline":
            return {"<br>": " ", "<sup>": "" if is_bare else "^"}.get(node.content, "")
        case "s" if not is_bare:
            return ""
        case "tr":
            return "\t".join(parts)
        case "link" if not is_bare:
            words, href = "".join(parts), _PARSER.normalizeLinkText(str(node.attrs["href"]))
            return words if words in (href, href.partition(":")[2]) else f"{words} ({href})"
        case "bullet_list" | "ordered_list" if not is_bare:
            return "\n".join(_items(node, parts))
        case "root" | "blockquote":
            return "\n\n".join(filter(None, parts))
        case "bullet_list" | "ordered_list" | "list_item" | "table" | "thead" | "tbody":
            return "\n".join(parts)
    return "".join(parts)


def _items(node: SyntaxTreeNode, texts: list[str]) -> Iterator[str]:
    for number, text in zip(count(int(node.attrs.get("start", 1))), texts):
        marker = f"{number}. " if node.type == "ordered_list" else "- "
        yield marker + text.replace("\n", "\n" + " " * len(marker))
