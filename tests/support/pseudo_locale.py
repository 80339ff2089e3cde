"""A made-up translation of every message, and what shows that a page was not ready for it."""

import re
import string

from babel.messages import Catalog
from babel.messages.pofile import write_po

from tests.support.catalogs import KEPT, forms, messages_in
from tests.support.overlay import read_overlay
from tests.support.processes import ROOT

# It is written from right to left, and Django has its own texts in it.
LANGUAGE = "he"
ACCENTED = str.maketrans(string.ascii_letters, "áƀçðéƒĝĥíĵķļɱñóþǫŕšţúṽŵẋýžÁƁÇÐÉƑĜĤÍĴĶĻṀÑÓÞǪŔŠŢÚṼŴẊÝŽ")
GROWTH = 0.4
# The mark gives a text the direction that a Hebrew one would have.
OPENING, CLOSING = "\N{RIGHT-TO-LEFT MARK}⟦", "⟧"
KEPT_OR_WORD = re.compile(rf"{KEPT.pattern}|(?P<word>[A-Za-z]+)")

NAMES = "Stepmark|Chrome|Windows|macOS|Linux"
FORMATS = "CSV|DOM|HTML|JSON|PDF|XES|XLIFF|Markdown|Word|Excel|PowerPoint|SCORM|MP4|GIF"
ADDRESS = r"\S+@\S+|\w+://\S+|(?<!\S)/\S+|[\w-]+(?:\.[\w-]+)+\S*"
ID = r"(?=[a-f-]*\d)[\da-f-]{6,}|[a-f]{6}"
CODE = r'^\[?\{".*|\w+=\w+'
TIME_ZONE = r"UTC|^[A-Z]\w+/[A-Z][\w/ +-]+$"
LANGUAGES = "English|Deutsch|Español|Français"
ALLOWED = re.compile(rf"{CODE}|\b(?:{TIME_ZONE})\b|{ADDRESS}|\b(?:{ID}|{NAMES}|{FORMATS}|{LANGUAGES})\b")
# A button of ours is not excused by the app's having one of the same name.
COMMON_BUTTONS = ("Save", "Cancel")

READ_PAGE = (ROOT / "tests/support/pseudo_locale.js").read_text().partition("export default ")[2]


def pseudo(text):
    """The text with accented letters, longer and in brackets. Its values and tags stay."""

    def lengthened(found):
        if not (word := found["word"]):
            return found[0]
        return (word + word[::-1][: round(len(word) * GROWTH)].lower()).translate(ACCENTED)

    changed = KEPT_OR_WORD.sub(lengthened, text)
    return text if changed == text else re.sub(r"(?s)\S(.*\S)?", rf"{OPENING}\g<0>{CLOSING}", changed)


def write_catalogs(folder):
    (place := folder / LANGUAGE / "LC_MESSAGES").mkdir(parents=True)
    for source in (ROOT / "locale/de/LC_MESSAGES").glob("*.po"):
        catalog = Catalog(LANGUAGE, fuzzy=False)
        for message in messages_in(source):
            texts = [pseudo(each) for each in forms(message.id)]
            translation = texts + texts[-1:] * (catalog.num_plurals - 2) if message.pluralizable else texts[0]
            catalog.add(message.id, translation, context=message.context)
        with (place / source.name).open("wb") as file:
            write_po(file, catalog, width=0)


def faults_in(page, labels=(), *, of_card=False):
    """What is untranslated or cut off in a page, or in Stepmark's card in it. `labels` are an app's own."""
    read = read_overlay(page, READ_PAGE) if of_card else page.evaluate(f"() => ({READ_PAGE}).call(document)")
    assert read["texts"], "There is nothing to read."
    untranslated = [text for text, is_button in read["texts"] if _has_english(text, labels, is_button)]
    return {f"Untranslated: {each}" for each in untranslated} | {f"Cut off: {each}" for each in read["cut"]}


def _has_english(text, labels, is_button):
    if is_button and text in COMMON_BUTTONS:
        return True
    own = "|".join(sorted(map(re.escape, labels), key=len, reverse=True))
    return re.search("[A-Za-z]{2}", re.sub(rf"(?i)\b({own})\b", "", ALLOWED.sub("", text)))
