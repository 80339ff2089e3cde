"""Composing messages, and finding one within another without reading its words."""

from collections.abc import Sequence

from core.messages import Message, say


def in_quotes(text: str) -> str:
    return say("“{text}”", text=text)


def with_full_stop(sentence: str) -> str:
    return say("{sentence}.", sentence=sentence)


def glued(pieces: Sequence[str], glue: str = "") -> str:
    """Join pieces in the same way in every language, and keep those that are messages."""
    if not any(isinstance(each, Message) for each in pieces):
        return glue.join(pieces)
    values = {str(at): each for at, each in enumerate(pieces)}
    return Message(glue.join(f"{{{name}}}" for name in values), None, values)


def includes(text: object, part: Message) -> bool:
    """Whether a message is `part`, or has it among its values. A message's template is its code."""
    if not isinstance(text, Message):
        return text == part  # Earlier releases stored plain text.
    return text.template == part.template or any(includes(each, part) for each in text.values.values())
