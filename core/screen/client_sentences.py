"""The sentences that a client sends in English, and that the server can put into each reader's language."""

from typing import Annotated

from pydantic import Field, WithJsonSchema

from core.documents import Document
from core.language.text import shorten
from core.messages import Message, say
from core.screen.elements import Text

_REASONS = [
    # Why the autopilot could not act.
    say("I no longer have that secret."),
    say("This tab has gone to another site."),
    say("The page was closed or replaced."),
    say("That page is outside this run’s sites. Go there yourself."),
    say("It was paused."),
    # Translators: In this and the next three, “it” is a control on a page, such as a button.
    say("It keeps moving."),
    say("It is hidden."),
    say("It is switched off."),
    say("Something covers it."),
    say("Something covers its buttons."),
    say("“{value}” may be two dates. Write it as year-month-day."),
    say("The calendar does not offer “{value}”."),
    say("The app asked “{question}”, which it did not ask in the recording. Do this step yourself."),
    say("A script cannot do this step."),
    say("A script cannot drag from one frame to another."),
    say("A script cannot type into this."),
    say("The place to drop it is out of view."),
    say("This is a secret. Type it yourself."),
    say("This is not a field."),
    say("This field does not take “{value}”."),
    say("This field does not take typing."),
    say("The field did not take the value. Enter it yourself."),
    say("Several options are called “{option}”."),
    say("There is no option “{option}”."),
    say("The page keeps changing, so I’m not sure what I would be using."),
    say("This page does not show all that was entered, as it did in the recording."),
    say("I can’t tell that this page is about “{record}”. Check that it is the right one."),
    say("This question is about “{record}”, which is not the one that is meant."),
    say("“{field}” is in another frame, where I can’t compare it. Check it, and do this step yourself."),
    say("A field is in another frame, where I can’t compare it. Check it, and do this step yourself."),
    say("“{field}” holds another value. That is not what was entered."),
    say("A field holds another value. That is not what was entered."),
    # Why a batch has paused.
    say("The browser was closed."),
    say("You started another run or a recording."),
    say("The procedure’s first page did not open."),
]
# Why a recording has a gap. These are shown in brackets, without the full stop that a client sends.
_CAUSES = [
    say("Chrome lets no extension record in its Web Store"),
    say("Chrome lets no extension record on {scheme}:// pages"),
    say("An owner has turned off recording on this site"),
    say("This part of the page is in a frame that may not be recorded"),
    say("The server refused this step: {problem}"),
]
TEMPLATES = [*map(str, _REASONS), *(str(each) if each.endswith("}") else f"{each}." for each in _CAUSES)]
_CAUSE_CHARS = 200


class Sentence(Document):
    """The parts of the English sentence beside it. It is ignored unless they give exactly that sentence."""

    message: Annotated[Text, WithJsonSchema({"type": "string", "enum": TEMPLATES})]
    """A template that the server knows. Any other is ignored."""
    values: dict[str, Text] = Field({}, max_length=10)


def known_parts(text: str | None, sentence: Sentence | None) -> Sentence | None:
    """Return the parts of a text, without anything that the text itself does not show.

    Erasure leaves templates whole, so one that a client has made up is never kept.
    """
    if not (sentence and sentence.message in TEMPLATES):
        return None
    used = {name: each for name, each in sentence.values.items() if f"{{{name}}}" in sentence.message}
    return sentence.replace(values=used) if Message(sentence.message, None, used) == text else None


def as_message(text: str, sentence: Sentence | None = None) -> str:
    """Return a client's text as a message, if it is a known one. One without values needs no `sentence`."""
    if parts := known_parts(text, sentence):
        return Message(parts.message, None, parts.values)
    return Message(text, None, {}) if text in TEMPLATES else text


def as_cause(text: str, sentence: Sentence | None) -> str:
    """Return a gap's cause, short and without its full stop."""
    plain, whole = shorten(text, _CAUSE_CHARS).rstrip("."), as_message(text, sentence)
    if not isinstance(whole, Message):
        return plain
    values = {name: str(each).rstrip(".") for name, each in whole.values.items()}
    cause = Message(whole.template.rstrip("."), None, values)
    return cause if cause == plain else plain
