"""A written guide. Markdown and Word become HTML first, so that there is one reader."""

import io
import re
import textwrap
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from itertools import pairwise

import mammoth
from bs4 import BeautifulSoup
from bs4.element import NavigableString, Tag
from markdown_it import MarkdownIt

from core import limits
from core.errors import Invalid, Refusal
from core.screen.text import shorten
from procedures.bundles import Bundle, BundledProcedure, BundledStep, BundledVersion, Manifest, path_of
from recorder.images import Picture, read_data_url

HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
BLOCKS = (
    *HEADINGS,
    "p",
    "li",
    "div",
    "section",
    "article",
    "blockquote",
    "pre",
    "tr",
    "dt",
    "dd",
    "figcaption",
    "ol",
    "ul",
    "table",
)
DESCRIPTION_CHARS = 2000
NOT_CONTENT = "script, style, template, noscript, nav, svg, head"
EMBEDDED = "iframe, video, audio, object, embed"
_NUMBERED = re.compile(r"(?:(?:step|schritt)\s*\d+\s*[.:)–-]?|\d+[.)])(?:\s+|$)", re.IGNORECASE)
_ASIDE = re.compile(r"(?:(tip|hint)|warning|caution|important)\s*:\s*(?=\S)", re.IGNORECASE)

Files = Callable[[str], Picture | None]
"""Finds a picture that came along with the guide."""


@dataclass
class Block:
    text: str = ""
    is_heading: bool = False
    is_item: bool = False
    """Of a numbered list."""
    is_bullet: bool = False
    image: str | None = None


@dataclass
class Guide:
    """A guide's steps as they are gathered."""

    files: Files
    steps: list[BundledStep] = field(default_factory=list)
    pictures: dict[str, Picture] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    heading: str = ""
    """For the next step."""

    def say(self, text: str, kind: str = "manual") -> None:
        """What is too long for one step goes on in notes."""
        if kind == "note" and (aside := _ASIDE.match(text)):
            kind, text = "tip" if aside[1] else "warning", text[aside.end() :]
        for part in textwrap.wrap(
            text, limits.INSTRUCTION_CHARS, replace_whitespace=False, expand_tabs=False
        ):
            self.steps.append(BundledStep.read({"kind": kind, "instruction": part, "heading": self.heading}))
            kind, self.heading = "note", ""

    def show(self, source: str) -> None:
        name = "A picture" if source.startswith("data:") else f"The picture {shorten(source, 120)}"
        if re.match(r"(https?:)?//", source, re.IGNORECASE):
            self.notes.append(f"{name} is on another server, and was not fetched.")
            return
        try:
            picture = read_data_url(source) if source.startswith("data:") else self.files(source)
        except Refusal as refusal:
            self.notes.append(f"{name} was left out. {refusal.message}")
            return
        if picture is None:
            self.notes.append(f"{name} did not come with the guide. Zip them together.")
            return
        if not self.steps or self.steps[-1].screenshot:
            self.say("See the picture.", "note")
        self.pictures[path := path_of(picture)] = picture
        self.steps[-1] = self.steps[-1].but(screenshot=path)

    def bundle(self, title: str, description: str = "") -> Bundle:
        if not self.steps:
            raise Invalid("There is no text in it.")
        version = BundledVersion.read(
            {"title": shorten(title, 200), "description": description, "steps": self.steps}
        )
        return Bundle(Manifest(procedures=[BundledProcedure(versions=[version])]), self.pictures, self.notes)


def read_markdown(text: str, name: str, files: Files) -> Bundle:
    front = re.match(r"---\r?\n(.*?)\r?\n---\r?\n", text, re.DOTALL)
    title = front and re.search(r"""^title:\s*["']?(.+?)["']?\s*$""", front[1], re.MULTILINE)
    html = MarkdownIt().enable("table").render(text[front.end() if front else 0 :])
    return read_html(html, title[1] if title else name, files)


def read_docx(content: bytes, name: str) -> Bundle:
    styles = "p[style-name='Title'] => h1:fresh\np[style-name='List Number'] => ol > li:fresh"
    try:
        html = mammoth.convert_to_html(
            io.BytesIO(content), style_map=styles, include_embedded_style_map=False
        ).value
    except Exception:  # It passes on whatever its parsers raise.
        raise Invalid("It is damaged, or is no Word document.") from None
    return read_html(html, name, lambda _: None)


def read_html(html: str, name: str, files: Files) -> Bundle:
    soup, guide = BeautifulSoup(html, "html.parser"), Guide(files)
    title = soup.title.get_text().strip() if soup.title else ""
    if soup.select(EMBEDDED):
        guide.notes.append("A video or an embedded page was left out.")
    for each in soup.select(f"{NOT_CONTENT}, {EMBEDDED}"):
        each.extract()
    try:
        blocks = [each for each in _blocks(soup.main or soup, Block()) if each.text or each.image]
    except RecursionError:
        raise Invalid("It is nested too deeply.") from None
    if blocks and blocks[0].is_heading and not _NUMBERED.match(blocks[0].text):
        title = blocks.pop(0).text
    is_a_step = _way_of_numbering(blocks)
    first = next((at for at, each in enumerate(blocks) if each.image or is_a_step(each)), 0)
    description = "\n".join(each.text for each in blocks[:first] if not each.is_heading)
    if len(description) > DESCRIPTION_CHARS:
        first, description = 0, ""
    kind = "note"
    for block, following in pairwise([*blocks[first:], Block()]):
        if block.image:
            guide.show(block.image)
        elif block.is_heading and following.text and not (following.is_heading or is_a_step(block)):
            guide.heading = shorten(block.text, 200)
        elif is_a_step(block):
            words = block.text[found.end() :] if (found := _NUMBERED.match(block.text)) else block.text
            guide.say(words)
            kind = "note" if words else "manual"
        else:
            guide.say(block.text, kind)
            kind = "note"
    return guide.bundle(title or name, description)


def _way_of_numbering(blocks: list[Block]) -> Callable[[Block], bool]:
    """The first that the guide uses."""
    ways: list[Callable[[Block], bool]] = [
        lambda each: each.is_heading and _NUMBERED.match(each.text) is not None,
        lambda each: each.is_item or _NUMBERED.match(each.text) is not None,
        lambda each: each.is_bullet,
        lambda each: each.is_heading,
    ]
    return next((way for way in ways if any(map(way, blocks))), lambda each: bool(each.text))


def _blocks(parent: Tag, block: Block) -> Iterator[Block]:
    """`block` is for the first text in the parent."""
    pieces: list[str] = []

    def ended() -> Iterator[Block]:
        nonlocal block
        lines = (" ".join(line.split()) for line in "".join(pieces).split("\n"))
        pieces.clear()
        if text := "\n".join(filter(None, lines)):
            yield replace(block, text=text)
            block = Block()

    for node in _inline(parent):
        if isinstance(node, str):
            pieces.append(node)
            continue
        yield from ended()
        if node.name == "img":
            yield Block(image=str(node.get("src", "")).strip() or None)
            continue
        is_listed = node.name == "li" and node.find_parent("li") is None
        own = Block(
            is_heading=node.name in HEADINGS,
            is_item=block.is_item or (is_listed and parent.name == "ol"),
            is_bullet=block.is_bullet or (is_listed and parent.name != "ol"),
        )
        for each in _blocks(node, own):
            block = Block() if each.text else block
            yield each
    yield from ended()


def _inline(parent: Tag) -> Iterator[str | Tag]:
    """Text as it reads, with the blocks and pictures between it."""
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
            address = str(node.get("href", ""))
            if re.match(r"https?://", address) and address != node.get_text().strip():
                yield f" ({address})"
            if node.name in ("td", "th") and node.find_next_sibling(("td", "th")):
                yield " · "


def _is_a_name(bold: Tag) -> bool:
    """Guides put a control's name in bold, where Stepmark quotes it."""
    text = bold.get_text()
    is_alone = bold.parent is not None and bold.parent.get_text().strip() == text.strip()
    is_a_lead = text.endswith(":") or _NUMBERED.match(text)
    return (
        0 < len(text) <= 60
        and text == text.strip()
        and not (is_alone or is_a_lead or bold.img or {"“", '"'} & set(text))
    )
