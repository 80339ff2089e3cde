"""Splitting of an HTML page or a plain text into a flat list of paragraphs and pictures."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import chain

from bs4.element import NavigableString, Tag

from core.language.text import shorten
from procedures.imports.crops import Crop, read_crop
from procedures.imports.guides import ASIDE

HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
_CONTAINERS = "p li div section article aside header blockquote pre tr dt dd figcaption ol ul table"
BLOCKS = (*HEADINGS, *_CONTAINERS.split())
NUMBERED = re.compile(
    r"""
      (?:step|schritt|[ée]tape|pass?o|stap|steg|krok|шаг|الخطوة)\s*\d+\s*(?:[.:)：](?!\d)|[–—-]|(?=\s|$))\s*
    | (?:(?:步骤|步驟|手順|ステップ)\s*\d+|第\s*[\d一二三四五六七八九十]+\s*步)[\s.:：、，]*
    | \d+[.)](?:\s+|$|(?=[\u3040-\u9fff\uac00-\ud7af]))
    | (?:\d+[、．）](?!\d)|[(（]\d{1,2}[)）]|[①-⑳])\s*
    """,
    re.IGNORECASE | re.VERBOSE,
)
# A line this long may have been wrapped by a text editor, and not ended by its author.
WRAPPED_CHARS = 50
_SENTENCE_ENDS = (".", "!", "?", ":", "。", "！", "？", "：")


@dataclass
class Block:
    text: str = ""
    level: int = 0
    """The heading level, or 0."""
    is_item: bool = False
    """Whether it is an item of a numbered list."""
    is_bullet: bool = False
    image: str | None = None
    crop: Crop | None = None
    is_inline: bool = False
    """Whether it is a picture within a sentence."""


def split_text(text: str) -> list[Block]:
    """Split plain text into a block a line. Only heading marks and bullets count as markup."""
    blocks, lines = list[Block](), text.strip().splitlines()
    for before, line in zip(["", *lines], lines, strict=False):
        if not (words := " ".join(line.split())):
            continue
        if re.fullmatch(r"[-=_*]{3,}", words):
            if before.strip() and blocks:
                blocks[-1].level = 1 if words[0] == "=" else 2
        elif mark := re.match(r"(#{1,6}) |[-*•·–] ", words):
            blocks.append(Block(words[mark.end() :], len(mark[1] or ""), is_bullet=not mark[1]))
        elif blocks and _is_wrapped(before.rstrip(), line):
            blocks[-1].text += f" {words}"
        else:
            blocks.append(Block(words))
    if blocks[1:] and not _is_listed(blocks[0]) and not blocks[0].text.endswith(_SENTENCE_ENDS):
        stands_apart = not lines[1].strip() and sum(not each.strip() for each in lines) < len(blocks) - 1
        if len(blocks[0].text) <= 100 and (stands_apart or any(map(_is_listed, blocks))):
            blocks[0].level = blocks[0].level or 1
    return blocks


def _is_listed(block: Block) -> bool:
    return block.is_bullet or NUMBERED.match(block.text) is not None


def _is_wrapped(before: str, line: str) -> bool:
    words = line.strip()
    if len(before) < WRAPPED_CHARS or before.endswith(_SENTENCE_ENDS) or starts_a_step(words):
        return False
    return words[0].islower() or (line[0].isspace() and not before[0].isspace())


def starts_a_step(line: str) -> bool:
    return bool(NUMBERED.match(line) or ASIDE.match(line))


def split_page(root: Tag, notes: list[str]) -> list[Block]:
    """Split HTML into blocks, and add a note for each link that is left out."""
    for link in root.select("a[href]"):
        address, words = str(link["href"]).strip(), link.get_text().strip()
        if re.match(r"https?://|mailto:", address, re.IGNORECASE):
            if words and (shown := address.removeprefix("mailto:")) != words:
                link.insert_after(f" ({shown})")
        elif words and address and not address.startswith("#"):
            notes.append(f"The link from “{shorten(words, 60)}” to {shorten(address, 120)} was left out.")
    blocks = (each for each in _blocks(root, Block()) if each.text or each.image)
    return [part for each in blocks for part in _split_numbered(each)]


def _split_numbered(block: Block) -> list[Block]:
    """Split a paragraph whose lines are numbered steps."""
    lines = block.text.split("\n")
    count = sum(NUMBERED.match(each) is not None for each in lines)
    if block.is_item or block.level or not (count > 1 or NUMBERED.match(block.text)):
        return [block]
    parts = [replace(block, text=lines[0])]
    for line in lines[1:]:
        if starts_a_step(line):
            parts.append(Block(line))
        else:
            parts[-1].text += f"\n{line}"
    return parts


def _blocks(parent: Tag, block: Block) -> Iterator[Block]:
    """Yield the blocks in a tag. `block` has the attributes for its first text."""
    pieces, icons, nodes = list[str](), list[Block](), list(_inline(parent))

    def flush() -> Iterator[Block]:
        nonlocal block
        lines = (" ".join(line.split()) for line in "".join(pieces).split("\n"))
        if text := "\n".join(filter(None, lines)):
            yield replace(block, text=text)
            block = Block()
        yield from icons
        pieces.clear()
        icons.clear()

    for at, node in enumerate(nodes):
        if isinstance(node, str):
            pieces.append(node)
        elif node.name == "img":
            picture = Block(image=str(node.get("src", "")).strip() or None, crop=read_crop(node))
            if _is_within_a_sentence("".join(pieces[-20:]), nodes[at + 1 : at + 20]):
                label = shorten(str(node.get("alt") or node.get("title") or ""), 200)
                pieces.append(f"“{label}”" if 0 < len(label) <= 40 else "")
                icons.append(replace(picture, is_inline=True))
            else:
                yield from flush()
                yield picture
        else:
            yield from flush()
            is_listed = node.name == "li" and node.find_parent("li") is None
            own = Block(
                level=int(node.name[1]) if node.name in HEADINGS else 0,
                is_item=block.is_item or (is_listed and parent.name == "ol"),
                is_bullet=block.is_bullet or (is_listed and parent.name != "ol"),
            )
            for each in _blocks(node, own):
                block = Block() if each.text else block
                yield each
    yield from flush()


def _is_within_a_sentence(before: str, following: list[str | Tag]) -> bool:
    start = before.rpartition("\n")[2].strip()
    rest = next((each for each in following if each != " " and getattr(each, "name", "") != "img"), "")
    continues = isinstance(rest, str) and bool(rest.strip()) and not starts_a_step(rest.strip())
    return continues and bool(start) and not start.endswith(_SENTENCE_ENDS)


def _inline(parent: Tag) -> Iterator[str | Tag]:
    """Yield a tag's visible text, and the block tags and pictures between the text."""
    for node in parent.children:
        if type(node) is NavigableString:
            yield str(node) if node.find_parent("pre") else re.sub(r"\s+", " ", node)
        elif not isinstance(node, Tag):
            continue
        elif node.name in BLOCKS or node.name == "img":
            yield node
        elif node.name in ("b", "strong") and _is_a_name(node):
            yield f"“{node.get_text()}”"
        else:
            yield from ["\n"] * (node.name == "br")
            yield from _inline(node)
            if node.name in ("td", "th") and node.find_next_sibling(("td", "th")):
                yield " · "


def _is_a_name(bold: Tag) -> bool:
    """Whether bold text is a control's name, which guides put in bold and Stepmark quotes."""
    text = bold.get_text()
    is_alone = not any(each.get_text().strip() for each in chain(bold.previous_siblings, bold.next_siblings))
    # Chinese and Japanese set no spaces around a name, and have no case.
    before, after = (each.get_text() if each else "" for each in (bold.previous_sibling, bold.next_sibling))
    is_in_a_word = any(
        len(pair) == 2 and all(each.lower() != each.upper() for each in pair)
        for pair in (before[-1:] + text[:1], text[-1:] + after[:1])
    )
    is_a_lead = text.endswith(":") or NUMBERED.match(text)
    return (
        0 < len(text) <= 60
        and text == text.strip()
        and not (is_alone or is_in_a_word or is_a_lead or bold.img or {"“", '"'} & set(text))
    )
