"""A written guide's steps as they are gathered, whatever its format."""

import re
import textwrap
from collections.abc import Callable
from dataclasses import dataclass, field

from core import limits
from core.errors import Invalid, Refusal
from core.language.text import shorten
from procedures.bundles import Bundle, BundledProcedure, BundledStep, BundledVersion, Manifest, path_of
from procedures.imports.crops import Crop
from recorder.images import FIELD, FORMATS, Picture, content_of, read_picture

TOO_MANY = f"Choose between 1 and {limits.GUIDES_AN_IMPORT:,} guides to import."
# In pixels. No screenshot is this small both ways.
ICON_SIZE = 64
ASIDE = re.compile(
    r"\W{0,4}(?:(tip|tipp|hint|astuce|consejo|提示)|warning|caution|important|alert|attention|danger"
    r"|achtung|warnung|advertencia|警告|注意)(?:”?\s*[:：!]”?|\])\s*(?=\S)",
    re.IGNORECASE,
)

Files = Callable[[str], bytes | None]
"""Finds a picture that came along with the guide."""


def no_files(source: str) -> None:
    return None


class NoGuide(Invalid):
    """A sound file with something else in it. In a zip it is passed over."""


@dataclass
class Guide:
    files: Files
    steps: list[BundledStep] = field(default_factory=list)
    pictures: dict[str, Picture] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    heading: str = ""
    """For the next step."""
    _read: dict[tuple[str, Crop | None], Picture | None] = field(default_factory=dict)

    def say(self, text: str, kind: str = "manual") -> None:
        """What is too long for one step goes on in notes."""
        if aside := ASIDE.match(text):
            kind, text = "tip" if aside[1] else "warning", text[aside.end() :]
        for part in textwrap.wrap(
            text, limits.INSTRUCTION_CHARS, replace_whitespace=False, expand_tabs=False
        ):
            self.steps.append(BundledStep.read({"kind": kind, "instruction": part, "heading": self.heading}))
            kind, self.heading = "note", ""

    def show(self, source: str, crop: Crop | None = None, *, may_be_an_icon: bool = False) -> None:
        name = "A picture" if source.startswith("data:") else f"The picture {shorten(source, 120)}"
        if re.match(r"(https?:)?//", source, re.IGNORECASE):
            self.notes.append(f"{name} is on another server, and was not fetched.")
            return
        try:
            picture = self._picture(source, crop)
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
            self.say("See the picture.", "note")
        self.pictures[path := path_of(picture)] = picture
        self.steps[-1] = self.steps[-1].replace(screenshot=path)

    def _picture(self, source: str, crop: Crop | None) -> Picture | None:
        """Of a GIF, its first frame."""
        if (source, crop) not in self._read:
            is_inline = source.startswith("data:")
            content = (
                content_of(source, "image", limits.IMAGE_BYTES, FIELD) if is_inline else self.files(source)
            )
            picture = (
                None
                if content is None
                else read_picture(content, (*FORMATS, "GIF"), crop and crop.applied_to)
            )
            self._read[source, crop] = picture
        return self._read[source, crop]

    def bundle(self, title: str, description: str = "") -> Bundle:
        if not self.steps:
            raise NoGuide("There is no text in it.")
        version = BundledVersion.read(
            {"title": shorten(title, 200), "description": description, "steps": self.steps}
        )
        manifest = Manifest(procedures=[BundledProcedure(versions=[version])])
        return Bundle(manifest, self.pictures, list(dict.fromkeys(self.notes)))
