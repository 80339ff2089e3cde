"""A document's crop and rotation of a picture, applied on import so that hidden parts are not stored."""

import re
from typing import NamedTuple

from bs4.element import Tag
from PIL import Image, ImageDraw, ImageOps


class Crop(NamedTuple):
    left: float = 0
    top: float = 0
    right: float = 0
    bottom: float = 0
    """This and the three above are the fractions cut off at each side."""
    degrees: float = 0
    """Clockwise."""
    is_mirrored: bool = False
    is_flipped: bool = False
    is_oval: bool = False
    uses_exif: bool = False
    """A browser turns a photo upright before it crops it. Word crops the pixels as they are stored."""

    def apply(self, image: Image.Image) -> Image.Image:
        if self.uses_exif:
            ImageOps.exif_transpose(image, in_place=True)
        width, height = image.size
        left = min(round(max(self.left, 0) * width), width - 1)
        top = min(round(max(self.top, 0) * height), height - 1)
        right = round(width - max(self.right, 0) * width)
        bottom = round(height - max(self.bottom, 0) * height)
        image = image.crop((left, top, max(right, left + 1), max(bottom, top + 1)))
        if self.is_oval:
            ImageDraw.Draw(oval := Image.new("1", image.size)).ellipse((0, 0, *image.size), 1)
            image = Image.composite(image.convert("RGBA"), Image.new("RGBA", image.size, "white"), oval)
        image = ImageOps.mirror(image) if self.is_mirrored else image
        image = ImageOps.flip(image) if self.is_flipped else image
        if self.degrees:
            image = image.convert("RGBA").rotate(
                -self.degrees, Image.Resampling.BICUBIC, expand=True, fillcolor="white"
            )
        if self.degrees or self.is_mirrored or self.is_flipped:
            image.info.clear()  # The document has turned it as the photo's own orientation would.
        return image


def read_crop(img: Tag) -> Crop | None:
    """Return the crop that Google Docs makes by moving a picture within a smaller frame."""
    frame, own = _css_lengths(img.parent), _css_lengths(img)
    is_framed = img.parent is not None and re.search(r"overflow:\s*hidden", str(img.parent.get("style")))
    if not (is_framed and all(each.get(side) for each in (frame, own) for side in ("width", "height"))):
        return None
    left, top = -own.get("margin-left", 0) / own["width"], -own.get("margin-top", 0) / own["height"]
    right, bottom = 1 - left - frame["width"] / own["width"], 1 - top - frame["height"] / own["height"]
    is_cropped = max(left, top, right, bottom) > 0.001
    return Crop(left, top, right, bottom, uses_exif=True) if is_cropped else None


def _css_lengths(tag: Tag | None) -> dict[str, float]:
    found = re.findall(r"([\w-]+):\s*(-?\d{1,6}(?:\.\d+)?)px", str(tag.get("style", "")) if tag else "")
    return {name: float(number) for name, number in found}
