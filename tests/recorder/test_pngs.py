import io
import struct
import zlib

import pytest
from PIL import Image

from core.errors import Refusal
from recorder.images import read_picture
from recorder.pngs import is_intact_png

ROWS = (b"\0" + b"rgb" * 4) * 3
PACKED = zlib.compress(ROWS)


def png(*middle):
    chunks = [(b"IHDR", struct.pack(">IIBBBBB", 4, 3, 8, 2, 0, 0, 0)), *middle, (b"IEND", b"")]
    return b"\x89PNG\r\n\x1a\n" + b"".join(
        struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))
        for kind, data in chunks
    )


WHOLE = png((b"IDAT", PACKED[:5]), (b"IDAT", PACKED[5:]))


def test_a_screenshot_needs_no_decoder():
    assert is_intact_png(WHOLE)
    assert Image.open(io.BytesIO(WHOLE)).tobytes() == b"rgb" * 12


def test_nor_does_one_with_a_colour_profile():
    Image.new("RGB", (4, 3)).save(output := io.BytesIO(), "PNG", icc_profile=b"A display's own.")
    assert is_intact_png(output.getvalue())


@pytest.mark.parametrize(
    "content",
    [
        WHOLE[:50],
        png(),
        png((b"IDAT", PACKED[:6])),
        png((b"IDAT", zlib.compress(b"\7" + ROWS[1:]))),
        png((b"IDAT", PACKED[:5]), (b"sRGB", b"\0"), (b"IDAT", PACKED[5:])),
    ],
    ids=["cut short", "no pixels", "half a stream", "unknown filter", "split stream"],
)
def test_a_damaged_one_is_refused(content):
    with pytest.raises(Refusal):
        read_picture(content)


@pytest.mark.parametrize("mode", ["1", "L", "P", "I;16"])
def test_an_unusual_one_is_left_to_the_decoder(mode):
    Image.new(mode, (4, 3)).save(output := io.BytesIO(), "PNG")
    assert not is_intact_png(output.getvalue())
    assert read_picture(output.getvalue()).width == 4
