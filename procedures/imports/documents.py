"""Import of written guides. Markdown and Word are converted to HTML first, so that they share a reader."""

import re
from collections.abc import Callable
from itertools import pairwise

from markdown_it import MarkdownIt
from markdown_it.common.html_blocks import block_names
from markdown_it.token import Token

from core.language.text import fold, shorten
from procedures.bundles import Bundle
from procedures.imports.blocks import NUMBERED, Block, split_page, split_text, starts_a_step
from procedures.imports.guides import ASIDE, Files, Guide, no_files
from procedures.imports.pages import ShallowSoup, extract_content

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
# The byline of Stepmark's own exports. It is dropped, since the first edit would make it wrong.
_BYLINE = re.compile(r"(?:.* · )?\d+ steps? · (?:draft|version \d+ of [\d-]+)")


def read_text(text: str, name: str) -> Bundle:
    blocks = split_text(text)
    if blocks[1:] and fold(blocks[0].text) == fold(name):
        blocks[0].level = 1
    return _build_bundle(blocks, name, Guide(no_files))


def read_markdown(text: str, name: str, files: Files) -> Bundle:
    front = re.match(r"---\r?\n(.*?)\r?\n---\r?\n", text, re.DOTALL)
    title = front and re.search(r"""^title:\s*["']?(.+?)["']?\s*$""", front[1], re.MULTILINE)
    markdown = MarkdownIt().enable("table")
    tokens = markdown.parse(text[front.end() if front else 0 :])
    for token in tokens:
        for each, following in pairwise([token, *(token.children or ()), Token("text", "", 0)]):
            if each.type in ("html_inline", "html_block"):
                each.content = re.sub(r"<(/?)([a-zA-Z][\w-]*)", _tag_or_text, each.content)
            elif each.type == "softbreak" and starts_a_step(following.content):
                each.type = "hardbreak"
    html = markdown.renderer.render(tokens, markdown.options, {})
    return read_html(html, title[1] if title else name, files)


def _tag_or_text(found: re.Match[str]) -> str:
    """Escape an unknown tag such as `<customer name>`, which is a blank for the reader to fill in."""
    return found[0] if found[2].lower() in _TAGS else f"&lt;{found[1]}{found[2]}"


def read_html(html: str, name: str, files: Files) -> Bundle:
    soup, guide = ShallowSoup(html, "lxml"), Guide(files)
    title = soup.title.get_text().strip() if soup.title else ""
    blocks = split_page(extract_content(soup, guide.notes), guide.notes)
    start = next((at for at, each in enumerate(blocks) if each.level == 1), 0)
    is_the_pages_own = start and fold(blocks[start].text) in fold(title)
    if is_the_pages_own and not NUMBERED.match(blocks[start].text):
        guide.notes.append("What stood above the guide’s title was left out.")
        blocks = blocks[start:]
    return _build_bundle(blocks, title or name, guide)


def _build_bundle(blocks: list[Block], title: str, guide: Guide) -> Bundle:
    credits = [each for each in blocks if not each.is_item and _CREDIT.fullmatch(each.text)]
    guide.notes += [f"The line “{shorten(each.text, 120)}” was left out." for each in credits]
    blocks = [each for each in blocks if each not in credits and not _BYLINE.fullmatch(each.text)]
    if _has_a_title(blocks):
        title = blocks.pop(0).text
    is_a_step = _choose_step_test(blocks)
    first = _find_first_step(blocks, is_a_step)
    description = "\n".join(each.text for each in blocks[:first])
    if len(description) > DESCRIPTION_CHARS:
        first, description = 0, ""
    kind = "note"
    for block in blocks[first:]:
        if block.image:
            guide.add_picture(block.image, block.crop, may_be_an_icon=block.is_inline)
        elif is_a_step(block):
            found = NUMBERED.match(block.text)
            guide.add_text(words := block.text[found.end() :] if found else block.text)
            kind = "note" if words else "manual"
        elif block.level and not ASIDE.match(block.text):
            guide.heading = shorten(": ".join(filter(None, [guide.heading, block.text])), 200)
        else:
            guide.add_text(block.text, kind)
            kind = "note"
    last, guide.heading = guide.heading, ""
    guide.add_text(last, "note")
    return guide.to_bundle(title, description)


def _has_a_title(blocks: list[Block]) -> bool:
    """Whether the first block is the guide's title, and not the heading of the first of several sections."""
    if not blocks or not blocks[0].level or NUMBERED.match(blocks[0].text):
        return False
    peers = (each for each in blocks[1:] if each.level == blocks[0].level)
    return blocks[0].level == 1 or all(NUMBERED.match(each.text) for each in peers)


def _find_first_step(blocks: list[Block], is_a_step: Callable[[Block], bool]) -> int:
    """Return the index of the first step or its section's heading. Earlier blocks are the description."""
    starts = (at for at, each in enumerate(blocks) if each.image or is_a_step(each) or ASIDE.match(each.text))
    first = next(starts, 0)
    heading = next((at for at in reversed(range(first)) if blocks[at].level), None)
    if heading is None:
        return first
    last = max(at for at, each in enumerate(blocks) if at == first or is_a_step(each))
    others = (each for each in blocks[first:last] if not is_a_step(each))
    has_peers = any(each.level == blocks[heading].level for each in others)
    return heading if heading == first - 1 or has_peers else first


def _choose_step_test(blocks: list[Block]) -> Callable[[Block], bool]:
    """Return a test for step blocks, by the first numbering style that the guide uses."""
    tests: list[Callable[[Block], bool]] = [
        lambda each: each.level > 0 and NUMBERED.match(each.text) is not None,
        lambda each: each.is_item or NUMBERED.match(each.text) is not None,
        lambda each: each.is_bullet,
        lambda each: each.level > 0,
    ]
    return next((test for test in tests if any(map(test, blocks))), lambda each: bool(each.text))
