"""A builder that collects a written guide's steps and pictures, whatever its format."""

import re
import textwrap
from collections.abc import Callable
from dataclasses import dataclass, field

from core import limits
from core.errors import Invalid, Refusal
from core.language.text import shorten
from procedures.bundles import Bundle, BundledProcedure, BundledStep, BundledVersion, Manifest, picture_path
from procedures.imports.crops import Crop
from recorder.images import FIELD, FORMATS, Picture, decode_data_url, read_picture

TOO_MANY = f"Choose between 1 and {limits.GUIDES_AN_IMPORT:,} guides to import."
# In pixels. No screenshot is this small both ways.
ICON_SIZE = 64
ASIDE = re.compile(
    r"\W{0,4}(?:(tip|tipp|hint|astuce|consejo|提示)|warning|caution|important|alert|attention|danger"
    r"|achtung|warnung|advertencia|警告|注意)(?:”?\s*[:：!]”?|\])\s*(?=\S)",
    re.IGNORECASE,
)

Files = Callable[[str], bytes | None]
"""Returns the content of a picture that was uploaded with the guide, or None."""


def no_files(source: str) -> None:
    return None


class NoGuide(Invalid):
    """An undamaged file that holds no guide. In a zip, such a file is skipped."""


@dataclass
class Guide:
    files: Files
    steps: list[BundledStep] = field(default_factory=list)
    pictures: dict[str, Picture] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    heading: str = ""
    """The heading for the next step."""
    _cache: dict[tuple[str, Crop | None], Picture | None] = field(default_factory=dict)

    def add_text(self, text: str, kind: str = "manual") -> None:
        """Add a step. Text that is too long for one step continues in notes."""
        if aside := ASIDE.match(text):
            kind, text = "tip" if aside[1] else "warning", text[aside.end() :]
        parts = textwrap.wrap(text, limits.INSTRUCTION_CHARS, replace_whitespace=False, expand_tabs=False)
        for part in parts:
            self.steps.append(BundledStep.read({"kind": kind, "instruction": part, "heading": self.heading}))
            kind, self.heading = "note", ""

    def add_picture(self, source: str, crop: Crop | None = None, *, may_be_an_icon: bool = False) -> None:
        name = "A picture" if source.startswith("data:") else f"The picture {shorten(source, 120)}"
        if re.match(r"(https?:)?//", source, re.IGNORECASE):
            self.notes.append(f"{name} is on another server, and was not fetched.")
            return
        try:
            picture = self._load_picture(source, crop)
        except Refusal as refusal:
            self.notes.append(f"{name} was left out. {refusal.message}")
            return
        if picture is None:
            self.notes.append(f"{name} did not come with the guide. Zip them together.")
            return
        if may_be_an_icon and max(picture.width, picture.height) <= ICON_SIZE:
            self.notes.append(f"{name} is an icon within a sentence, and was left out.")
            return
        if not self.steps or self.steps[-1].screenshot or self.heading:
            self.add_text("See the picture.", "note")
        self.pictures[path := picture_path(picture)] = picture
        self.steps[-1] = self.steps[-1].replace(screenshot=path)

    def _load_picture(self, source: str, crop: Crop | None) -> Picture | None:
        """Load and crop a picture, once. A GIF gives its first frame."""
        if (source, crop) not in self._cache:
            is_inline, edit = source.startswith("data:"), crop and crop.apply
            data = (
                decode_data_url(source, "image", limits.IMAGE_BYTES, FIELD)
                if is_inline
                else self.files(source)
            )
            self._cache[source, crop] = None if data is None else read_picture(data, (*FORMATS, "GIF"), edit)
        return self._cache[source, crop]

    def to_bundle(self, title: str, description: str = "") -> Bundle:
        if not self.steps:
            raise NoGuide("There is no text in it.")
        details = {"title": shorten(title, 200), "description": description}
        version = BundledVersion.read({**details, "steps": self.steps})
        manifest = Manifest(procedures=[BundledProcedure(versions=[version])])
        return Bundle(manifest, self.pictures, list(dict.fromkeys(self.notes)))
