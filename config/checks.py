"""Misconfiguration, found before the server starts."""

from typing import Any

from django.conf import settings
from django.core.checks import Error, register

from core.screen.urls import origin_of


@register()
def check_settings(**kwargs: Any) -> list[Error]:
    errors = []
    if settings.PUBLIC_URL and origin_of(settings.PUBLIC_URL) != settings.PUBLIC_URL.lower():
        hint = "Give the scheme and host alone, such as https://stepmark.example.com."
        errors.append(Error("STEPMARK_URL is not an origin.", hint=hint, id="stepmark.E001"))
    if settings.OPENAI_BASE_URL and not origin_of(settings.OPENAI_BASE_URL):
        hint = "Give the whole address, such as http://localhost:11434/v1."
        errors.append(Error("OPENAI_BASE_URL is not a web address.", hint=hint, id="stepmark.E002"))
    if settings.REDIS_URL and not settings.REDIS_URL.startswith(("redis://", "rediss://")):
        hint = "Give an address such as redis://localhost:6379/0."
        errors.append(Error("REDIS_URL is not a Redis address.", hint=hint, id="stepmark.E003"))
    return errors
