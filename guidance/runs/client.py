from collections.abc import Sequence
from dataclasses import dataclass

from core.errors import Invalid
from core.messages import say


@dataclass(frozen=True)
class Client:
    """A connected client, as described by its hello message."""

    capabilities: Sequence[str] = ()
    browser: str | None = None

    def acting_browser(self, *, field: str) -> str:
        if not (self.browser and "act" in self.capabilities):
            raise Invalid(
                say("Name `act` among the capabilities in hello first, and give a `client`."), field=field
            )
        return self.browser
