"""Normalisation of pictures, so that every viewer, export and redaction sees the same pixels."""

from PIL import Image, ImageChops, ImageFilter, ImageOps, ImageStat

from recorder.pngs import is_intact_png

JPEG_END = b"\xff\xd9"
# The segments that describe a JPEG's colours. Any other may hold a location, a comment or a thumbnail.
JPEG_SEGMENTS = (b"JFIF\0", b"ICC_PROFILE\0", b"Adobe")
WEBP_PIXELS = (b"VP8 ", b"VP8L")
# A transparent picture is scaled down to about this size to choose its background.
SAMPLE_SIDE = 1000
LIGHT = 200


def is_normalised(image: Image.Image, content: bytes) -> bool:
    """Whether the file is opaque and holds nothing but its pixels, so that it can be kept byte for byte."""
    if image.mode != "RGB":
        return False
    if image.format == "JPEG":
        is_plain = all(data.startswith(JPEG_SEGMENTS) for _, data in getattr(image, "applist", ()))
        return is_plain and content.find(JPEG_END) == len(content) - len(JPEG_END)
    if image.format == "WEBP":
        return content[12:16] in WEBP_PIXELS and len(content) - int.from_bytes(content[16:20], "little") <= 21
    return image.format == "PNG" and is_intact_png(content)


def normalise(image: Image.Image) -> Image.Image:
    """Return the image upright, opaque and without metadata. `image` is changed in place to save memory."""
    ImageOps.exif_transpose(image, in_place=True)
    if image.mode.startswith("I"):
        image = image.point(lambda shade: shade / 256)  # Converting would clip sixteen bits to white.
    if not image.has_transparency_data:
        plain = image if image.mode == "RGB" else image.convert("RGB")
    else:
        image = image if image.mode == "RGBA" else image.convert("RGBA")
        plain = Image.new("RGB", image.size, _background_for(image))
        plain.paste(image, mask=image)
    plain.info.clear()
    return plain


def _background_for(image: Image.Image) -> str:
    """Choose a background colour that contrasts with what borders on the transparent parts."""
    scale = max(1, max(image.size) // SAMPLE_SIDE)
    size = max(1, image.width // scale), max(1, image.height // scale)
    sample = image.resize(size, Image.Resampling.NEAREST)
    drawn = sample.getchannel("A").point(lambda alpha: 255 * (alpha > 127))
    outline = ImageChops.difference(drawn, drawn.filter(ImageFilter.MinFilter(3)))
    if not outline.getbbox():
        return "white"
    is_light = sample.convert("L").point(lambda shade: int(shade > LIGHT))
    share = ImageStat.Stat(is_light, outline).mean[0]
    return "white" if share < 0.15 else "#24242c" if share > 0.85 else "#8c8c96"
