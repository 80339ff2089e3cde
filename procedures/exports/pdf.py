import io
import re
from typing import Any

from fpdf import FPDF
from fpdf.util import Padding
from PIL import Image

from procedures.exports.fonts import FONTS, find_font, font_path, to_printable
from procedures.exports.handout import Entry, Handout, is_right_to_left

TEXT, MUTED, ACCENT, LINE = "#1b1b22", "#5f5f6e", "#5b4bdb", "#c9c9d3"
# In millimetres. Two steps fit on a page.
MARGIN, GUTTER, PADDING, PICTURE_HEIGHT = 18, 10, 2.5, 92
# The text and background colours, by the step's kind.
CALLOUTS = {"warning": ("#7a3e00", "#fff0d1"), "tip": ("#14572f", "#e2f6e9")}
_UNSPACED = "\u2e80-\u9fff\uff00-\uffef"
# An unbreakable unit: a word, or one Chinese or Japanese character, with its punctuation.
_UNIT = re.compile(rf"[（「『《“(]*(?:[{_UNSPACED}]|[^\s{_UNSPACED}]+)[，。、；：！？）」』》”ー,.!?)]* *|\s")


class Pages(FPDF):
    def __init__(self, text: str) -> None:
        super().__init__(format="A4")
        used = {FONTS[0], *map(find_font, set(to_printable(text)))}
        needed = [name for name in FONTS if name in used]
        for name in needed:
            self.add_font(name, fname=font_path(name))
        self.set_font(FONTS[0])
        self.set_fallback_fonts(needed[1:])
        self.set_text_shaping(True)
        self.alias_nb_pages("")  # Or "{nb}" in someone's text would become a number.
        self.set_margin(MARGIN)
        self.set_draw_color(LINE)

    def footer(self) -> None:
        self.set_y(-12)
        self.set_font_size(9)
        self.set_text_color(MUTED)
        self.cell(0, text=str(self.page_no()), align="C")

    def paragraph(
        self, text: str, size: float, colour: str = TEXT, indent: float = 0, fill: str = ""
    ) -> None:
        self.set_font_size(size)
        self.set_text_color(colour)
        self.set_fill_color(fill or "#ffffff")
        text, align = to_printable(text.expandtabs(4)), "R" if is_right_to_left(text) else "L"
        room = self.epw - indent - 2 * self.c_margin - (2 * PADDING if fill else 0)
        text = "\n".join(self._wrap_unspaced(line, room) for line in text.split("\n"))
        self.set_x(MARGIN + indent)
        self._emit_font()
        padding = Padding(*[PADDING, PADDING + self.c_margin] * 2) if fill else Padding()
        self.multi_cell(
            0, size * 0.52, text, align=align, fill=bool(fill), padding=padding, new_x="LMARGIN", new_y="NEXT"
        )

    def add_page(self, *args: Any, **options: Any) -> None:
        super().add_page(*args, **options)
        self._emit_font()

    def _emit_font(self) -> None:
        """Emit the font size now. fpdf2 loses it if a paragraph begins in a fallback font."""
        self.text(0, 0, "")

    def _wrap_unspaced(self, line: str, room: float) -> str:
        """Wrap Chinese and Japanese text between characters. fpdf2 breaks only at spaces."""
        if not re.search(f"[{_UNSPACED}]", line):
            return line
        lines, used = [""], 0.0
        for unit in _UNIT.findall(line):
            width = self.get_string_width(unit)
            if lines[-1] and used + width > room - 0.5:
                lines, used = [*lines, ""], 0
            lines[-1], used = lines[-1] + unit, used + width
        return "\n".join(map(str.rstrip, lines))

    def step(self, entry: Entry) -> None:
        height = _scale_picture(entry.jpeg, self.epw - GUTTER)[1] if entry.jpeg else 0
        self.set_font_size(12)
        text_width = self.get_string_width(to_printable(entry.instruction))
        lines = int(text_width / (self.epw - GUTTER) + entry.instruction.count("\n")) + 1
        needed = min(6.3 * lines + 5 * len(entry.notes) + height + 2 * PADDING, self.eph / 2)
        if self.will_page_break(needed + (12 if entry.heading else 0)):
            self.add_page()
        if entry.heading:
            self.paragraph(entry.heading, 15)
            self.ln(3)
            self.set_font_size(12)
        self.set_text_color(ACCENT)
        colour, fill = CALLOUTS.get(entry.kind, (TEXT, ""))
        self.cell(GUTTER, 12 * 0.52 + (2 * PADDING if fill else 0), str(entry.number))
        self.paragraph(entry.instruction, 12, colour, GUTTER, fill)
        for note in entry.notes:
            self.paragraph(note, 9.5, MUTED, GUTTER)
        if entry.jpeg:
            self._picture(entry.jpeg, f"The page at step {entry.number}")
        self.ln(7)

    def result(self, jpeg: bytes) -> None:
        if self.will_page_break(_scale_picture(jpeg, self.epw - GUTTER)[1] + 12):
            self.add_page()
        self.paragraph("The result", 12, indent=GUTTER)
        self._picture(jpeg, "The page after the last step")

    def _picture(self, jpeg: bytes, description: str) -> None:
        left, (width, height) = MARGIN + GUTTER + self.c_margin, _scale_picture(jpeg, self.epw - GUTTER)
        self.ln(2)
        self.image(io.BytesIO(jpeg), left, w=width, h=height, alt_text=description)
        self.rect(left, self.y - height, width, height)


def write(handout: Handout) -> bytes:
    texts = [handout.title, handout.description, handout.byline, handout.start]
    texts += [text for each in handout.entries for text in (each.heading, each.instruction, *each.notes)]
    pages = Pages("".join(texts))
    pages.set_title(handout.title)
    pages.add_page()
    pages.paragraph(handout.title, 22)
    if handout.description:
        pages.paragraph(handout.description, 11)
    pages.paragraph(handout.byline, 9.5, MUTED)
    if handout.start:
        pages.ln(3)
        pages.paragraph(handout.start, 11)
    pages.ln(8)
    for entry in handout.entries:
        pages.step(entry)
    if handout.result:
        pages.result(handout.result)
    return bytes(pages.output())


def _scale_picture(jpeg: bytes, room: float) -> tuple[float, float]:
    with Image.open(io.BytesIO(jpeg)) as image:
        scale = min(room / image.width, PICTURE_HEIGHT / image.height, 25.4 / 96)
        return image.width * scale, image.height * scale
