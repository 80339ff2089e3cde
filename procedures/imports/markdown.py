"""Reads Markdown, by way of HTML, since guides mix the two."""

import re
from itertools import pairwise

from markdown_it import MarkdownIt
from markdown_it.common.html_blocks import block_names
from markdown_it.token import Token

from procedures.imports import pages
from procedures.imports.markers import find_aside, find_number
from procedures.imports.sources import Files, Source

_INLINE_TAGS = """
    a abbr audio b big br button cite code del em embed font i img input ins kbd label mark noscript object
    path picture pre q s samp script small span strike strong style sub sup svg template tt u var video wbr
"""
_TAGS = {*block_names, *_INLINE_TAGS.split()}


def read(text: str, name: str, files: Files) -> Source:
    front = re.match(r"---\r?\n(.*?)\r?\n---\r?\n", text, re.DOTALL)
    title = front and re.search(r"""^title:\s*["']?(.+?)["']?\s*$""", front[1], re.MULTILINE)
    markdown = MarkdownIt(options_update={"maxNesting": 60}).enable(["table", "strikethrough"])
    markdown.normalizeLink = str  # type: ignore[method-assign, assignment]  # An address stays as written.
    tokens = markdown.parse(text[front.end() if front else 0 :])
    for token in tokens:
        for each, following in pairwise([token, *(token.children or ()), Token("text", "", 0)]):
            if each.type in ("html_inline", "html_block"):
                each.content = re.sub(r"<(/?)([a-zA-Z][\w-]*)", _tag_or_text, each.content)
            elif each.type == "softbreak" and (
                find_number(following.content) or find_aside(following.content)
            ):
                each.type = "hardbreak"
            elif each.type == "image":
                # The renderer would leave escaped characters out of the alt text.
                each.children = [
                    Token("text", "", 0, content="".join(one.content for one in each.children or ()))
                ]
    return pages.read(
        markdown.renderer.render(tokens, markdown.options, {}), title[1] if title else name, files
    )


def _tag_or_text(found: re.Match[str]) -> str:
    """Escape an unknown tag such as `<customer name>`, which is a blank for the reader to fill in."""
    return found[0] if found[2].lower() in _TAGS else f"&lt;{found[1]}{found[2]}"
