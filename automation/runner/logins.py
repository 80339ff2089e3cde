"""Reads a saved login: Playwright's storage state, or a cookie list from DevTools or an extension."""

from typing import TYPE_CHECKING, Annotated, Any, Literal, cast

import pydantic
from pydantic import AliasChoices, BeforeValidator, ConfigDict, Field, model_validator

from core import limits
from core.documents import Document, read_json
from core.errors import Invalid, TooLarge
from core.messages import say

if TYPE_CHECKING:
    from playwright.sync_api import StorageState

_SAME_SITE = {"strict": "Strict", "none": "None", "no_restriction": "None"}
# Chromium refuses a later date. A larger number is in milliseconds.
_YEAR_9999 = 253_402_300_799


class Part(Document):
    """A part of a login whose unknown fields, such as IndexedDB, are passed on to the browser."""

    model_config = ConfigDict(extra="allow", coerce_numbers_to_str=True)


class Cookie(Document):
    model_config = ConfigDict(coerce_numbers_to_str=True)

    name: str
    value: str
    url: str | None = None
    domain: str | None = None
    path: str | None = None
    expires: float | None = Field(None, validation_alias=AliasChoices("expires", "expirationDate", "expiry"))
    httpOnly: bool | None = None
    secure: bool | None = None
    sameSite: Annotated[
        Literal["Strict", "Lax", "None"] | None,
        BeforeValidator(lambda given: _SAME_SITE.get(str(given).lower(), "Lax") if given else None),
    ] = None
    partitionKey: Annotated[
        str | None, BeforeValidator(lambda key: key.get("topLevelSite") if isinstance(key, dict) else key)
    ] = None

    @model_validator(mode="after")
    def _require_domain_or_url(self) -> "Cookie":
        if not (self.domain or self.url):
            raise ValueError(say("A cookie needs a `domain` or a `url`."))
        return self

    def as_playwright_cookie(self) -> dict[str, Any]:
        place = {"url": None, "path": self.path or "/"} if self.domain else {"domain": None, "path": None}
        expires = self.expires if self.expires and self.expires > 0 else -1
        return self.replace(**place, expires=expires / 1000 if expires > _YEAR_9999 else expires).as_json()


class Entry(Part):
    name: str
    value: str


class Storage(Part):
    origin: str
    localStorage: list[Entry] = []


class Login(Document):
    cookies: list[Cookie] = []
    origins: list[Storage] = []


def read_login(content: bytes | str) -> "StorageState":
    if len(content) > limits.LOGIN_BYTES:
        raise TooLarge(
            say("A saved login has at most {size} MB.", size=limits.LOGIN_BYTES // limits.MB), field="login"
        )
    data = read_json(content, field="login")
    try:
        login = Login.model_validate(data if isinstance(data, dict) else {"cookies": data})
    except pydantic.ValidationError as error:
        raise Invalid(Invalid.from_pydantic(error).detail, field="login") from None
    if not (login.cookies or login.origins):
        raise Invalid(say("It has no `cookies` or `origins`, as a saved login has."), field="login")
    cookies = [each.as_playwright_cookie() for each in login.cookies]
    origins = [each.model_dump() for each in login.origins]
    return cast("StorageState", {"cookies": cookies, "origins": origins})
