from ipaddress import ip_network
from typing import Any

from django.conf import settings
from django.core.checks import Error

from core.screen.urls import origin_of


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
    if settings.SENDS_MAIL and not settings.PUBLIC_URL:
        hint = "Set STEPMARK_URL to the address at which people reach this server."
        errors.append(Error("E-mails cannot link to the portal.", hint=hint, id="stepmark.E004"))
    if settings.OIDC_URL and not (origin_of(settings.OIDC_URL) and settings.OIDC_APP["client_id"]):
        hint = "Give the issuer's whole address in STEPMARK_OIDC_URL, and STEPMARK_OIDC_CLIENT_ID."
        errors.append(Error("Single sign-on is half set up.", hint=hint, id="stepmark.E005"))
    for name in ("WEBHOOK_NETWORKS", "CHECK_NETWORKS"):
        for network in getattr(settings, name):
            try:
                ip_network(network, strict=False)
            except ValueError:
                hint = f"Give addresses or networks in STEPMARK_{name}, such as 10.1.0.0/16."
                errors.append(Error(f"“{network}” is not a network.", hint=hint, id="stepmark.E006"))
    return errors
