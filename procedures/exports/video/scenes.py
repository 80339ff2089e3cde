"""What a video shows, one caption at a time."""

import re
import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from html import escape
from itertools import accumulate

from django.utils.translation import gettext as _

from composer.text.plain import to_plain
from infra.languages import words
from procedures.exports.handout import Booklet, Handout
from procedures.models import Step

# The characters and lines that fit under a picture, and on a frame of their own. Wide ones count twice.
CAPTION, SLIDE = (150, 2), (420, 9)
CHARS_A_SECOND, LEAST_SECONDS = 16, 3.0
_WIDE = re.compile("[\u2e80-\ud7af\uff00-\uff60]")


@dataclass(frozen=True)
class Scene:
    text: str
    detail: str = ""
    """The section's heading, or under a title its byline."""
    is_title: bool = False
    number: int | None = None
    pictured: Step | None = None
    continues: bool = False
    """Whether it goes on with the step before, whose text did not fit."""

    @property
    def reading_seconds(self) -> float:
        shot = self.pictured.screenshot if self.pictured and not self.continues else None
        # The view travels down a tall picture.
        travel = min(2.5 * shot.height / shot.width, 20) if shot and shot.height > 1000 else 0
        return max(LEAST_SECONDS, 1.5 + _width(self.text) / CHARS_A_SECOND, travel)


def list_scenes(booklet: Booklet) -> Iterator[Scene]:
    if booklet.is_collection:
        yield Scene(booklet.title, is_title=True)
    for part in booklet.parts:
        if isinstance(part, Handout):
            yield from _guide(part)
        else:
            yield from map(Scene, _split(to_plain(part), *SLIDE))


def _guide(handout: Handout) -> Iterator[Scene]:
    yield Scene(handout.title, handout.byline, is_title=True)
    heading = ""
    for entry in handout.entries:
        heading, pictured = entry.heading or heading, entry.step if entry.step.screenshot else None
        for at, text in enumerate(
            _split(words(entry.step.lead) + entry.step.words, *(CAPTION if pictured else SLIDE))
        ):
            yield Scene(
                text, textwrap.shorten(heading, 90), number=entry.number, pictured=pictured, continues=at > 0
            )
    if handout.result:
        yield Scene(_("The result"), pictured=handout.result)


def _split(text: str, chars: int, lines: int) -> Iterator[str]:
    """Split a text into parts that fit: between lines or sentences if possible, or else between words."""
    part = ""
    for sentence in re.findall(r".*?(?:[.!?] |[。！？\n]|\Z)", text, re.DOTALL):
        width = chars * len(sentence) // max(_width(sentence), 1)
        for piece in textwrap.wrap(sentence, max(width, 1), drop_whitespace=False, replace_whitespace=False):
            rows = sum(
                1 + _width(each) * lines // (chars + 1) for each in (part + piece).rstrip().split("\n")
            )
            if part.strip() and rows > lines:
                yield part.strip("\n ")
                part = ""
            part += piece
    if part.strip():
        yield part.strip("\n ")


def _width(text: str) -> int:
    return len(text) + len(_WIDE.findall(text))


def to_webvtt(scenes: Sequence[Scene], seconds: Sequence[float]) -> str:
    def clock(moment: float) -> str:
        return f"{moment // 3600:02.0f}:{moment % 3600 // 60:02.0f}:{moment % 60:06.3f}"

    times = [clock(round(each, 3)) for each in accumulate(seconds, initial=0)]
    # An empty line would end the cue.
    texts = (re.sub(r"\s*\n\s*", "\n", escape(each.text, quote=False)) for each in scenes)
    cues = (f"{times[at]} --> {times[at + 1]}\n{text}\n" for at, text in enumerate(texts))
    return "\n".join(["WEBVTT\n", *cues])
