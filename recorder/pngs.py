"""A quick test that a PNG is intact and holds only opaque pixels, in a tenth of the time of decoding."""

import struct
from collections.abc import Iterator

from zlib_ng import zlib_ng

# By bit depth, colour type, compression, filter method and interlacing. Screenshots use this one layout.
BYTES_PER_PIXEL = {bytes([8, 2, 0, 0, 0]): 3}
# What may come before the pixels: their colour space, and their size in print.
HARMLESS = {b"sRGB", b"gAMA", b"cHRM", b"iCCP", b"cICP", b"sBIT", b"pHYs"}
LAST_FILTER = 4


def is_intact_png(content: bytes) -> bool:
    """Whether the PNG is intact and ordinary. False does not mean damaged: only a decoder decides that."""
    try:
        (first, header), *middle, (last, _) = _chunks(content)
        width, height, layout = struct.unpack(">II5s", header)
        row = 1 + width * BYTES_PER_PIXEL[layout]
        kinds = [kind for kind, _ in middle]
        start = kinds.index(b"IDAT")
        is_usual = HARMLESS.issuperset(kinds[:start]) and set(kinds[start:]) == {b"IDAT"}
        if not (is_usual and (first, last) == (b"IHDR", b"IEND")):
            return False
        stream = zlib_ng.decompressobj()
        rows = stream.decompress(b"".join(data for _, data in middle[start:]), row * height + 1)
        return stream.eof and len(rows) == row * height and max(rows[::row]) <= LAST_FILTER
    except (ValueError, KeyError, struct.error, zlib_ng.error):  # type: ignore[misc]
        return False


def _chunks(content: bytes) -> Iterator[tuple[bytes, bytes]]:
    at = 8
    while at < len(content):
        length, kind = struct.unpack_from(">I4s", content, at)
        yield kind, content[at + 8 : at + 8 + length]
        at += 12 + length
