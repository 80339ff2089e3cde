"""Turns text into speech, by the operator's endpoint."""

from django.conf import settings

from core import limits
from core.errors import Conflict
from core.language.text import shorten
from core.messages import say


def is_configured() -> bool:
    return bool(settings.SPEECH_URL)


def speak(text: str) -> bytes:
    """Return a WAV file, or raise Conflict with the endpoint's own error."""
    import openai  # Its import takes half a second.

    # Local servers need no key, but the SDK does.
    options = {"api_key": settings.SPEECH_KEY or "none", "base_url": settings.SPEECH_URL}
    try:
        with openai.OpenAI(**options, timeout=limits.MODEL_SECONDS) as client:  # type: ignore[arg-type]
            return client.audio.speech.create(
                model=settings.SPEECH_MODEL, voice=settings.SPEECH_VOICE, input=text, response_format="wav"
            ).content
    except openai.OpenAIError as error:
        raise Conflict(say("The speech endpoint failed. {error}", error=shorten(str(error), 300))) from None
