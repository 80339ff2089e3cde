"""Bytes as text, however Windows or Excel saved them."""

from contextlib import suppress

from charset_normalizer import from_bytes

from core import limits
from core.documents import storable_text
from core.errors import Invalid, TooLarge

# Among all encodings, a short text fits too many.
ENCODINGS = {
    "utf_16": "",
    "cp1252": "",
    "cp1250": "Central European",
    "cp1251": "Cyrillic",
    "cp1256": "Arabic",
    "gb18030": "Chinese",
    "cp932": "Japanese",
}
# Nearly any text is valid in both of these. In the right one, its letters are those of one language.
ALPHABETS = {
    "cp1252": ("àâæçéèêëîïôœùûü", "áéíñóúüªº¿", "áàâãçéêíóôõúªº", "àèéìòù", "äöüßé", "åäöé", "åæøé"),
    "cp1250": ("ąćęłńóśźż", "áčďéěíňóřšťúůýž", "áäčďéíĺľňóôŕšťúýž", "áéíóöőúüű", "ăâîşţ", "čćđšž"),
}


def decoded(content: bytes) -> tuple[str, list[str]]:
    """With a note for the report, if its encoding was a guess."""
    if len(content) > limits.BODY_BYTES:
        raise TooLarge(f"It is larger than {limits.BODY_BYTES // limits.MB} MB.")
    with suppress(UnicodeError):
        # UTF-16 without a BOM may pass for UTF-8, but half of it is NULs.
        if content.count(0) * 4 <= len(content):
            return storable_text(content.decode("utf-8-sig")), []
    if (guess := from_bytes(content, cp_isolation=list(ENCODINGS)).best()) is None:
        raise Invalid("It is not text. Save it as UTF-8.")
    text, encoding = str(guess), guess.encoding
    if encoding in ALPHABETS:
        encoding = min(ALPHABETS, key=lambda each: _strays(content, each))
        text = content.decode(encoding, "replace")
    note = f"It was read as {ENCODINGS.get(encoding)} text. If letters look wrong, save it as UTF-8."
    return storable_text(text), [note] if ENCODINGS.get(encoding) else []


def _strays(content: bytes, encoding: str) -> int:
    """How many of its letters are foreign to the language that fits best."""
    chars = set(content.decode(encoding, "replace").lower())
    letters = {each for each in chars if not each.isascii() and (each.isalnum() or each in "¿\ufffd")}
    return min(len(letters - set(each)) for each in ALPHABETS[encoding])
