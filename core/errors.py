"""The exceptions with which services refuse a request. The portal, API, socket and commands report them."""

import pydantic

from core.messages import say


class Refusal(Exception):
    """A refused request, with a message for the person who made it and an HTTP status."""

    status = 400

    def __init__(self, message: str, *, field: str | None = None) -> None:
        self.detail = say("{field}: {message}", field=field, message=message) if field else message
        super().__init__(self.detail)
        self.message = message
        self.field = field


class Invalid(Refusal):
    @classmethod
    def from_pydantic(cls, error: pydantic.ValidationError, *, within: str = "") -> "Invalid":
        first = error.errors(include_input=False)[0]
        path = within + "".join(f"[{part}]" if isinstance(part, int) else f".{part}" for part in first["loc"])
        own = next(iter(getattr(first.get("ctx", {}).get("error"), "args", ())), None)
        return cls(
            own if isinstance(own, str) else first["msg"].removeprefix("Value error, "),
            field=path.lstrip(".") or "body",
        )


class Unauthorized(Refusal):
    status = 401


class Forbidden(Refusal):
    status = 403


class NotFound(Refusal):
    status = 404


class Conflict(Refusal):
    status = 409


class TooLarge(Refusal):
    status = 413


class Outdated(Conflict):
    """An edit to something that was changed by someone else after the person loaded it."""

    status = 412


class Outage(Refusal):
    """A temporary failure: the same request will work later."""

    status = 503


class RateLimited(Refusal):
    status = 429
