import io

from fpdf import FPDF
from PIL import Image

from procedures.exports.handout import Entry, Handout, is_right_to_left
from procedures.exports.pictures import FONTS, font_path

TEXT, MUTED, ACCENT, LINE = "#1b1b22", "#5f5f6e", "#5b4bdb", "#c9c9d3"
# In millimetres. Two steps fit on a page.
MARGIN, GUTTER, PICTURE_HEIGHT = 18, 10, 92


class Pages(FPDF):
    def __init__(self, text: str) -> None:
        super().__init__(format="A4")
        needed = FONTS if max(text) > "\u2e7f" else FONTS[:-1]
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

    def paragraph(self, text: str, size: float, colour: str = TEXT, indent: float = 0) -> None:
        self.set_font_size(size)
        self.set_text_color(colour)
        self.set_x(MARGIN + indent)
        text = "".join(char if self._can_show(char) else "\ufffd" for char in text.expandtabs(4))
        align = "R" if is_right_to_left(text) else "L"
        self.multi_cell(0, size * 0.52, text, align=align, new_x="LMARGIN", new_y="NEXT")

    def _can_show(self, char: str) -> bool:
        """Any other would vanish without a trace."""
        return not char.isprintable() or any(
            ord(char) in getattr(font, "cmap", ()) for font in self.fonts.values()
        )

    def step(self, entry: Entry) -> None:
        width, height = _fitted(entry.jpeg, self.epw - GUTTER) if entry.jpeg else (0, 0)
        self.set_font_size(12)
        words = self.get_string_width(entry.instruction) / (self.epw - GUTTER) + entry.instruction.count("\n")
        if self.will_page_break(
            min(6.3 * (int(words) + 1) + 5 * len(entry.notes) + height + 2, self.eph / 2)
            + (12 if entry.heading else 0)
        ):
            self.add_page()
        if entry.heading:
            self.paragraph(entry.heading, 15)
            self.ln(3)
            self.set_font_size(12)
        self.set_text_color(ACCENT)
        self.cell(GUTTER, 12 * 0.52, str(entry.number))
        self.paragraph(entry.instruction, 12, indent=GUTTER)
        for note in entry.notes:
            self.paragraph(note, 9.5, MUTED, GUTTER)
        if entry.jpeg:
            self.ln(2)
            left, description = MARGIN + GUTTER + self.c_margin, f"The page at step {entry.number}"
            self.image(io.BytesIO(entry.jpeg), left, w=width, h=height, alt_text=description)
            self.rect(left, self.y - height, width, height)
        self.ln(7)


def write(handout: Handout) -> bytes:
    texts = [handout.title, handout.description, handout.byline]
    pages = Pages(
        "".join(
            [
                *texts,
                *(text for each in handout.entries for text in (each.heading, each.instruction, *each.notes)),
            ]
        )
    )
    pages.set_title(handout.title)
    pages.add_page()
    pages.paragraph(handout.title, 22)
    if handout.description:
        pages.paragraph(handout.description, 11)
    pages.paragraph(handout.byline, 9.5, MUTED)
    pages.ln(8)
    for entry in handout.entries:
        pages.step(entry)
    return bytes(pages.output())


def _fitted(jpeg: bytes, room: float) -> tuple[float, float]:
    with Image.open(io.BytesIO(jpeg)) as image:
        scale = min(room / image.width, PICTURE_HEIGHT / image.height, 25.4 / 96)
        return image.width * scale, image.height * scale
