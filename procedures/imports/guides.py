"""Turns an outline into a bundle: reads its pictures, and fits its texts to the limits."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from typing import Any

from composer.text.documents import (
    Block,
    BulletList,
    Code,
    Inline,
    OrderedList,
    Paragraph,
    Quote,
    Reference,
    Table,
    Text,
    TextDocument,
    map_inlines,
)
from core import limits
from core.errors import Refusal
from core.language.text import shorten
from core.messages import Message, say, sentences
from procedures import rich_text
from procedures.bundles import Bundle, BundledProcedure, BundledVersion, Manifest, picture_path
from procedures.imports.crops import Crop
from procedures.imports.export_phrases import example_in, is_default_alt_text, says_optional
from procedures.imports.outlines import Outline, OutlineStep
from procedures.imports.sources import NoGuide, paragraph, says, words_of
from recorder.images import (
    FIELD,
    FORMATS,
    STACK_GAP,
    Picture,
    decode_data_url,
    open_rgb,
    read_picture,
    stack_images,
)

# In pixels. No screenshot is this small both ways.
ICON_SIZE = 64
# An alt text that says nothing: a number, a file's name, or what a word processor makes up.
_EMPTY_ALT = re.compile(
    r"(?:step|image|picture|screenshot)? ?\d*(?: screenshot)?|\S+\.\w{3,4}", re.IGNORECASE
)


class BundleBuilder:
    def __init__(self, outline: Outline) -> None:
        self.outline, self.notes, self.pictures = outline, list(outline.source.notes), dict[str, Picture]()
        self._load = cache(self._load_picture)

    def build(self) -> Bundle:
        blocks, above = self._extract_pictures(self.outline.description)
        description, *overflow = _fit(blocks)
        steps = [{"kind": "note", **_text_fields(each, "instruction")} for each in overflow]
        if above:
            self.notes.append(say("A picture that stood above the first step is shown with that step."))
        shifted = None
        for step in self.outline.steps:
            if step.number and step.number != len(steps) + 1:
                shifted = shifted or (step, len(steps) + 1)
            steps += self._steps(step, above)
            above = []
        if not steps:
            raise NoGuide(say("There is no text in it."))
        if shifted and any(re.search(r"\w \d\d?\b(?![.,:]\d)", each["instruction"]) for each in steps):
            self.notes.append(
                say(
                    "The source’s step {old}, “{text}”, is step {new} here. "
                    "Check the words that refer to a step by its number.",
                    old=shifted[0].number,
                    text=shorten(says(shifted[0].blocks), 40),
                    new=shifted[1],
                )
            )
        version = BundledVersion.read(
            {
                "title": shorten(self.outline.title, 200),
                "steps": steps,
                **_text_fields(description, "description"),
            }
        )
        return Bundle(
            Manifest(procedures=[BundledProcedure(versions=[version])]),
            self.pictures,
            list(dict.fromkeys(self.notes)),
        )

    def _steps(self, step: OutlineStep, above: list[tuple[Picture, str]]) -> list[dict[str, Any]]:
        """Return the step. Text that is too long for it, and pictures that are too large, go on in notes."""
        blocks, own = self._extract_pictures(step.blocks)
        example = _take_example(blocks)
        is_optional = step.kind == "manual" and _take_optional(blocks)
        steps = [{"kind": "note", **_text_fields(each, "instruction")} for each in _fit(blocks)]
        for at, (picture, alt_text) in enumerate(_stack([*above, *own])):
            steps += [{"kind": "note", "instruction": ""}] * (at == len(steps))
            self.pictures[path := picture_path(picture)] = picture
            steps[at] = steps[at] | {"screenshot": path, "alt_text": shorten(alt_text, limits.TEXT_CHARS)}
        steps[0] |= {"kind": step.kind, "heading": shorten(step.heading, 200), "example": example}
        steps[0] |= {"is_optional": is_optional}
        # A numbered step stays even if it is empty, or later ones would change their numbers.
        shown = [
            each
            for each in steps
            if each["instruction"]
            or "screenshot" in each
            or (step.number and step.blocks != [Paragraph()])
            or step.heading
        ]
        return [each | {"instruction": each["instruction"] or say("See the picture.")} for each in shown]

    def _extract_pictures(self, blocks: Sequence[Block]) -> tuple[list[Block], list[tuple[Picture, str]]]:
        """Return the blocks without their pictures, and those with their alt texts. Icons leave a name."""
        found = []

        def extract(children: list[Inline]) -> list[Inline]:
            kept, lines = list[Inline](), [each.strip() for each in words_of(children).split("\n")]
            for at, node in enumerate(children):
                if not isinstance(node, Reference):
                    kept.append(node)
                    continue
                own = self.outline.source.pictures[int(node.path)]
                picture, alt_text = (
                    self._load(own.address, own.crop),
                    "" if _says_nothing(own.alt_text) else own.alt_text,
                )
                is_beside_words = bool(lines[words_of(children[:at]).count("\n")])
                is_amid_words = (
                    is_beside_words and 0 < at < len(children) - 1 and isinstance(children[at + 1], Text)
                )
                if (
                    is_beside_words and max(picture.width, picture.height) <= ICON_SIZE
                    if picture
                    else is_amid_words
                ):
                    kept += [Text(text=f"“{alt_text}”")] * (0 < len(alt_text) <= 40)
                    self.notes += [_icon_note(own.address)] * bool(picture)
                elif picture:
                    found.append((picture, alt_text))
            return paragraph(kept).children if len(kept) < len(children) else kept

        return _drop_blank(map_inlines(blocks, extract)), found

    def _load_picture(self, address: str, crop: Crop | None) -> Picture | None:
        """Load and crop a picture, or note why not. A GIF gives its first frame."""
        try:
            is_inline = address.startswith("data:")
            data = (
                decode_data_url(address, "image", limits.IMAGE_BYTES, FIELD)
                if is_inline
                else self.outline.source.files(address)
            )
            if data is not None:
                return read_picture(data, (*FORMATS, "GIF"), crop and crop.apply)
            note = _missing_note(address)
        except Refusal as refusal:
            note = sentences(_left_out_note(address), refusal.message)
        self.notes.append(note)
        return None


def _icon_note(address: str) -> str:
    if address.startswith("data:"):
        return say("A picture is an icon within a sentence, and was left out.")
    return say("The picture {name} is an icon within a sentence, and was left out.", name=_name(address))


def _missing_note(address: str) -> str:
    name = _name(address)
    if re.match(r"(https?:)?//", address, re.IGNORECASE):
        return say("The picture {name} is on another server, and was not fetched.", name=name)
    return say(
        "The picture {name} did not come with the guide. Choose them together, or zip them.", name=name
    )


def _left_out_note(address: str) -> str:
    if address.startswith("data:"):
        return say("A picture was left out.")
    return say("The picture {name} was left out.", name=_name(address))


def _name(address: str) -> str:
    """Return a picture's address, or the message that says where in the document it stands."""
    return address if isinstance(address, Message) else shorten(address, 120)


def _drop_blank(blocks: Sequence[Block]) -> list[Block]:
    def cleaned(block: Block) -> Block:
        if isinstance(block, Quote):
            return block.replace(blocks=inner) if (inner := _drop_blank(block.blocks)) else Paragraph()
        if isinstance(block, BulletList | OrderedList):
            return block.replace(items=[_drop_blank(each) or [Paragraph()] for each in block.items])
        return block

    return [each for each in map(cleaned, blocks) if each != Paragraph()]


def _take_example(blocks: list[Block]) -> str:
    """Remove and return the example that an export has put below an instruction."""
    last = blocks[-1] if blocks[1:] else None
    if example := example_in(_unformatted(last)):
        blocks.pop()
    return example


def _take_optional(blocks: list[Block]) -> bool:
    """Remove the line by which an export marks a step as optional, and return whether there was one."""
    at = next((at for at in range(1, len(blocks)) if says_optional(_unformatted(blocks[at]))), None)
    if at:
        del blocks[at]
    return bool(at)


def _unformatted(block: Block | None) -> str:
    """Return the text of a paragraph that has no formatting."""
    return text if isinstance(block, Paragraph) and block == paragraph(text := says([block])) else ""


def _says_nothing(alt_text: str) -> bool:
    return bool(_EMPTY_ALT.fullmatch(alt_text)) or is_default_alt_text(alt_text)


def _stack(pictures: list[tuple[Picture, str]]) -> Iterator[tuple[Picture, str]]:
    """Put a step's pictures below one another, as far as they fit into one."""
    groups, width, height = list[list[tuple[Picture, str]]](), 0, 0
    for each in pictures:
        width, height = max(width, each[0].width), height + each[0].height + STACK_GAP
        if not groups or width * height > limits.IMAGE_PIXELS:
            groups.append([])
            width, height = each[0].width, each[0].height
        groups[-1].append(each)
    for (whole, first), *rest in groups:
        for picture, _ in rest:
            whole, _ = stack_images(open_rgb(whole.content), open_rgb(picture.content))
        yield whole, " ".join(filter(None, [first, *(each for _, each in rest)]))


def _text_fields(blocks: Sequence[Block], name: str) -> dict[str, Any]:
    return dict(zip((name, f"rich_{name}"), rich_text.to_stored(TextDocument.of(blocks)), strict=True))


def _fit(blocks: list[Block]) -> list[list[Block]]:
    """Halve a text until each part is within the limits."""
    if not rich_text.find_fault(TextDocument.of(blocks)):
        return [blocks]
    halves = _halve(blocks) if blocks[1:] else _halve_block(blocks[0])
    return [part for each in halves for part in _fit(each)]


def _halve(items: Any) -> list[Any]:
    return [items[: len(items) // 2], items[len(items) // 2 :]]


def _halve_block(block: Block) -> list[list[Block]]:
    match block:
        case Code():
            return [[block.replace(text=each)] for each in _halve_text(block.text, "\n")]
        case Quote():
            return [block.blocks]
        case Table() if block.rows[2:]:
            return [[block.replace(rows=[block.rows[0], *each])] for each in _halve(block.rows[1:])]
        case Table():
            return [[paragraph(cell) for row in block.rows for cell in row]]
        case BulletList() | OrderedList():
            first, second = _halve(block.items)
            later = {"start": block.start + len(first)} if isinstance(block, OrderedList) else {}
            return [[block.replace(items=first)], [block.replace(items=second, **later)]] if first else second
    if block.children[1:]:
        return [[paragraph(each)] for each in _halve(block.children)]
    return [
        [paragraph([block.children[0].replace(text=each)])]
        for each in _halve_text(words_of(block.children), " ")
    ]


def _halve_text(text: str, separator: str) -> list[str]:
    at = text.find(separator, len(text) // 2, 3 * len(text) // 4)
    return [text[:at], text[at + 1 :]] if at > 0 else _halve(text)
