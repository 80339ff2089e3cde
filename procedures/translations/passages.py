"""Passages: the separate texts of a guide, each of which is translated as a whole."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from composer.text.documents import TextDocument
from core import limits
from core.documents import fingerprint_of
from core.errors import Invalid
from core.messages import Message, say
from core.screen.bindings import PLACEHOLDER
from procedures import rich_text
from procedures.models import Step, Version

LINE_CHARS = 200


@dataclass(frozen=True)
class Passage:
    key: str
    place: str
    """What an editor calls it, such as “Step 3”."""
    text: str
    rich: dict[str, Any] | None = None
    most_chars: int = LINE_CHARS
    takes_formatting: bool = False
    step: Step | None = None

    @property
    def digest(self) -> str:
        return fingerprint_of([self.text, self.rich])[:12]

    @property
    def document(self) -> TextDocument:
        return rich_text.from_stored(self.text, self.rich)

    @property
    def is_generated(self) -> bool:
        """Whether Stepmark wrote it, so that it needs no translation."""
        return isinstance(self.text, Message)

    def has_the_placeholders_of(self, text: str) -> bool:
        return _placeholders(text) == _placeholders(self.text)

    def require_fitting(self, text: str) -> None:
        """Refuse a translation that drops or invents an input or a reference, or is too long."""
        own, theirs = _placeholders(self.text), _placeholders(text)
        if missing := sorted(own - theirs):
            fault = say("The translation has to keep {name}.", name=missing[0])
        elif added := sorted(theirs - own):
            fault = say("The original has no {name}.", name=added[0])
        elif len(text) > self.most_chars:
            fault = say("The translation is longer than {limit:,} characters.", limit=self.most_chars)
        else:
            return
        raise Invalid(say("{place}: {fault}", place=self.place, fault=fault))


def passages_of(version: Version, steps: Iterable[Step]) -> list[Passage]:
    """Return the passages that have any text, in the order in which they are read."""
    own = (each for number, step in enumerate(steps, 1) for each in step_passages(step, number))
    return list({each.key: each for each in (*detail_passages(version), *own) if each.text}.values())


def detail_passages(version: Version) -> list[Passage]:
    longest = limits.GUIDE_TEXT_CHARS
    return [
        Passage("title", say("The title"), version.title),
        Passage(
            "description",
            say("The description"),
            version.description,
            version.rich_description,
            longest,
            True,
        ),
        Passage("phrases", say("People may also ask for it as"), version.phrases, most_chars=longest),
    ]


def step_passages(step: Step, number: int) -> Iterator[Passage]:
    yield Passage(f"{step.key}.heading", say("The heading above step {number}", number=number), step.heading)
    place = say("Step {number}", number=number)
    yield Passage(
        f"{step.key}.instruction",
        place,
        step.sentence,
        step.rich_instruction,
        limits.GUIDE_TEXT_CHARS,
        True,
        step,
    )
    for answer in step.options if step.kind == Step.Kind.QUESTION else ():
        yield Passage(answer_key(step, answer), say("An answer in step {number}", number=number), answer)
    place = say("What the picture of step {number} shows", number=number)
    yield Passage(f"{step.key}.alt_text", place, step.alt_text, most_chars=limits.TEXT_CHARS)
    for slot in [*step.bound.uses, *step.bound.placeholders.values()]:
        yield Passage(
            f"value.{slot.key}", say("The name of a value in step {number}", number=number), slot.label
        )


def answer_key(step: Step, answer: str) -> str:
    """An answer is known by its words, so that no translation comes to stand for another one."""
    return f"{step.key}.answer.{fingerprint_of(answer)[:8]}"


def _placeholders(text: str) -> set[str]:
    return set(PLACEHOLDER.findall(text))
