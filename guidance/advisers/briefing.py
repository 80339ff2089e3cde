"""The adviser that tells a hesitating person where to look. It never moves the highlight."""

import re
from collections.abc import Iterator
from functools import partial

from pydantic import Field

from core import limits
from core.documents import Document, Words
from core.errors import Invalid
from core.language.text import fold, shorten
from core.messages import say, series, with_values_changed
from core.protocol.run_view import Briefing
from core.screen.elements import Element, Screen
from core.screen.events import EventType
from core.screen.geometry import Provenance, Rect, centre
from infra.llm.gateway import Question
from recorder.mining.wording import quoted

# Estimates by action, for a step that has not been run yet.
SECONDS: dict[EventType, int] = {"input": 15, "upload": 20, "select": 8, "drag": 8}
DEFAULT_SECONDS = 5
LANDMARKS = {
    "navigation": say("in the menu"),
    "banner": say("in the header"),
    "complementary": say("in the sidebar"),
}
# The ninths of the viewport, by row and column.
PLACES = [
    [say("at the top left"), say("at the top"), say("at the top right")],
    [say("at the left"), say("in the middle"), say("at the right")],
    [say("at the bottom left"), say("at the bottom"), say("at the bottom right")],
]
HINT_CHARS = 200
_QUOTATION = re.compile(r'[“"]([^“”"]+)[”"]')


class Situation(Document):
    instruction: Words
    action: EventType
    step: int
    total: int
    next_instruction: str | None
    page_title: str | None
    control: Element | None
    place: Words | None
    usual_seconds: int | None


class Answer(Document):
    instruction: Words = Field(
        min_length=1, max_length=limits.INSTRUCTION_CHARS, description="The same step, in plainer words."
    )
    hints: list[Words] = Field(max_length=3, description="Short sentences, such as where to look.")
    seconds: int = Field(ge=1, le=3600, description="How long the step is likely to take.")

    @property
    def briefing(self) -> Briefing:
        hints = [with_values_changed(each, partial(shorten, length=HINT_CHARS)) for each in self.hints]
        return Briefing(instruction=self.instruction, hints=hints, seconds=self.seconds)


def describe_position(area: Rect | None, screen: Screen) -> str | None:
    """Describe in words where an area is in the viewport. `area` is in the document's CSS pixels."""
    provenance = screen.provenance or Provenance()
    if not (area and provenance.viewport_size):
        return None
    _, top, _, height = area
    first, last = provenance.scroll[1], provenance.scroll[1] + provenance.viewport_size[1]
    if top >= last or top + height <= first:
        return say("further down the page") if top >= last else say("further up the page")
    area = (area[0], max(top, first), area[2], min(top + height, last) - max(top, first))
    across, down = (
        (at - scrolled) / size
        for at, scrolled, size in zip(centre(area), provenance.scroll, provenance.viewport_size, strict=True)
    )
    row, column = ((share >= 1 / 3) + (share > 2 / 3) for share in (down, across))
    return PLACES[row][column]


def advise(situation: Situation) -> Answer:
    """Return the answer that needs no model."""
    where = series(_location_phrases(situation))
    seconds = situation.usual_seconds or SECONDS.get(situation.action, DEFAULT_SECONDS)
    instruction, most = situation.instruction, limits.INSTRUCTION_CHARS
    return Answer(
        instruction=shorten(instruction, most) if len(instruction) > most else instruction,
        # Translators: The place is one or two phrases such as “at the top” and “in the menu”.
        hints=[say("Look {place}.", place=where)] if where else [],
        seconds=min(seconds, 3600),
    )


def build_question(situation: Situation) -> Question[Answer]:
    data = situation.as_json() | {"draft": advise(situation).model_dump()}
    control = situation.control or Element()
    names = control.name, control.nearby, control.dialog, control.row
    known = fold(" ".join(filter(None, (situation.instruction, situation.page_title, *names))))

    def validate(answer: Answer) -> None:
        for name in _QUOTATION.findall(" ".join([answer.instruction, *answer.hints])):
            if fold(name).rstrip("….,") not in known:
                raise Invalid(f"The data has nothing called “{shorten(name, 60)}”.", field="instruction")

    return Question(
        purpose="advise_guidance",
        instructions=(
            "A person is following steps in a web app, and hesitates over this one, whose control is "
            "highlighted. Help them to find it and do it. Name no other control, and put every name in "
            "quotation marks. A draft answer is given."
        ),
        data=data,
        answer_type=Answer,
        validate=validate,
    )


def _location_phrases(situation: Situation) -> Iterator[str]:
    control = situation.control or Element()
    yield from filter(None, [situation.place])
    if control.dialog:
        yield say("in the dialog {name}", name=quoted(control.dialog))
    elif control.landmark in LANDMARKS:
        yield LANDMARKS[control.landmark]
    elif control.row and control.row != control.label:
        yield say("in the row for {name}", name=quoted(control.row))
    elif control.nearby and control.name:
        yield say("under {text}", text=quoted(control.nearby))
