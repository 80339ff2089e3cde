"""A written guide. Markdown and Word become HTML first, so that there is one reader."""

import re
from collections.abc import Callable
from itertools import pairwise

from markdown_it import MarkdownIt
from markdown_it.common.html_blocks import block_names
from markdown_it.token import Token

from core.language.text import fold, shorten
from procedures.bundles import Bundle
from procedures.imports.blocks import NUMBERED, Block, blocks_in_page, blocks_in_text, starts_anew
from procedures.imports.guides import ASIDE, Files, Guide, no_files
from procedures.imports.pages import ShallowSoup, content_of

DESCRIPTION_CHARS = 2000
_INLINE_TAGS = """
    a abbr audio b big br button cite code del em embed font i img input ins kbd label mark noscript object
    path picture pre q s samp script small span strike strong style sub sup svg template tt u var video wbr
"""
_TAGS = {*block_names, *_INLINE_TAGS.split()}
_CREDIT = re.compile(
    r"(?:made|created|generated|built|powered) (?:by|with|using) [^.\n]{1,80}(?:\.\w+)? \(https?://\S+\)\.?",
    re.IGNORECASE,
)
# Of our own exports. It would be out of date at the first edit.
_BYLINE = re.compile(r"(?:.* · )?\d+ steps? · (?:draft|version \d+ of [\d-]+)")


def read_text(text: str, name: str) -> Bundle:
    blocks = blocks_in_text(text)
    if blocks[1:] and fold(blocks[0].text) == fold(name):
        blocks[0].level = 1
    return _read(blocks, name, Guide(no_files))


def read_markdown(text: str, name: str, files: Files) -> Bundle:
    front = re.match(r"---\r?\n(.*?)\r?\n---\r?\n", text, re.DOTALL)
    title = front and re.search(r"""^title:\s*["']?(.+?)["']?\s*$""", front[1], re.MULTILINE)
    markdown = MarkdownIt().enable("table")
    tokens = markdown.parse(text[front.end() if front else 0 :])
    for token in tokens:
        for each, following in pairwise([token, *(token.children or ()), Token("text", "", 0)]):
            if each.type in ("html_inline", "html_block"):
                each.content = re.sub(r"<(/?)([a-zA-Z][\w-]*)", _tag_or_text, each.content)
            elif each.type == "softbreak" and starts_anew(following.content):
                each.type = "hardbreak"
    html = markdown.renderer.render(tokens, markdown.options, {})
    return read_html(html, title[1] if title else name, files)


def _tag_or_text(found: re.Match[str]) -> str:
    """`<customer name>` stands for something that the reader fills in."""
    return found[0] if found[2].lower() in _TAGS else f"&lt;{found[1]}{found[2]}"


def read_html(html: str, name: str, files: Files) -> Bundle:
    soup, guide = ShallowSoup(html, "lxml"), Guide(files)
    title = soup.title.get_text().strip() if soup.title else ""
    blocks = blocks_in_page(content_of(soup, guide.notes), guide.notes)
    start = next((at for at, each in enumerate(blocks) if each.level == 1), 0)
    is_the_pages_own = start and fold(blocks[start].text) in fold(title)
    if is_the_pages_own and not NUMBERED.match(blocks[start].text):
        guide.notes.append("What stood above the guide’s title was left out.")
        blocks = blocks[start:]
    return _read(blocks, title or name, guide)


def _read(blocks: list[Block], title: str, guide: Guide) -> Bundle:
    credits = [each for each in blocks if not each.is_item and _CREDIT.fullmatch(each.text)]
    guide.notes += [f"The line “{shorten(each.text, 120)}” was left out." for each in credits]
    blocks = [each for each in blocks if each not in credits and not _BYLINE.fullmatch(each.text)]
    if _has_a_title(blocks):
        title = blocks.pop(0).text
    is_a_step = _way_of_numbering(blocks)
    first = _start_of_steps(blocks, is_a_step)
    description = "\n".join(each.text for each in blocks[:first])
    if len(description) > DESCRIPTION_CHARS:
        first, description = 0, ""
    kind = "note"
    for block in blocks[first:]:
        if block.image:
            guide.show(block.image, block.crop, may_be_an_icon=block.is_inline)
        elif is_a_step(block):
            found = NUMBERED.match(block.text)
            guide.say(words := block.text[found.end() :] if found else block.text)
            kind = "note" if words else "manual"
        elif block.level and not ASIDE.match(block.text):
            guide.heading = shorten(": ".join(filter(None, [guide.heading, block.text])), 200)
        else:
            guide.say(block.text, kind)
            kind = "note"
    last, guide.heading = guide.heading, ""
    guide.say(last, "note")
    return guide.bundle(title, description)


def _has_a_title(blocks: list[Block]) -> bool:
    """The first of several sections is none."""
    if not blocks or not blocks[0].level or NUMBERED.match(blocks[0].text):
        return False
    peers = (each for each in blocks[1:] if each.level == blocks[0].level)
    return blocks[0].level == 1 or all(NUMBERED.match(each.text) for each in peers)


def _start_of_steps(blocks: list[Block], is_a_step: Callable[[Block], bool]) -> int:
    """With the heading of their section. What comes before is the description."""
    starts = (at for at, each in enumerate(blocks) if each.image or is_a_step(each) or ASIDE.match(each.text))
    first = next(starts, 0)
    heading = next((at for at in reversed(range(first)) if blocks[at].level), None)
    if heading is None:
        return first
    last = max(at for at, each in enumerate(blocks) if at == first or is_a_step(each))
    has_peers = any(
        each.level == blocks[heading].level and not is_a_step(each) for each in blocks[first:last]
    )
    return heading if heading == first - 1 or has_peers else first


def _way_of_numbering(blocks: list[Block]) -> Callable[[Block], bool]:
    """The first that the guide uses."""
    ways: list[Callable[[Block], bool]] = [
        lambda each: each.level > 0 and NUMBERED.match(each.text) is not None,
        lambda each: each.is_item or NUMBERED.match(each.text) is not None,
        lambda each: each.is_bullet,
        lambda each: each.level > 0,
    ]
    return next((way for way in ways if any(map(way, blocks))), lambda each: bool(each.text))
