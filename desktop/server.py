"""The server's API."""

from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import urllib3

from core.errors import Refusal

_POOL = urllib3.PoolManager(retries=False, timeout=urllib3.Timeout(connect=5, read=60))
UNREACHABLE, UNAUTHORIZED = 0, 401


class ServerError(Refusal):
    def __init__(self, status: int, message: str) -> None:
        super().__init__(message)
        self.status = status


@dataclass(frozen=True)
class Server:
    origin: str
    token: str

    def get(self, path: str, **query: str) -> Any:
        return self._ask("GET", path, fields=query)

    def picture(self, path: str) -> bytes:
        """`path` is from the server's root. Empty if it cannot be had."""
        with suppress(urllib3.exceptions.HTTPError):
            response = _POOL.request(
                "GET", self.origin + path, headers={"Authorization": f"Bearer {self.token}"}
            )
            return response.data if response.status == 200 else b""
        return b""

    def post(self, path: str, body: object) -> Any:
        return self._ask("POST", path, json=body)

    def rows(self, path: str, **query: str) -> list[Any]:
        """Behind a proxy, the address of the next page may name another origin."""
        rows = (page := self.get(path, **query))["results"]
        while page["next"]:
            rows += (page := self.get(page["next"].partition("/api/v1/")[2]))["results"]
        return list(rows)

    def unreachable(self) -> ServerError:
        return ServerError(UNREACHABLE, f"{self.origin} does not answer. Stepmark keeps trying.")

    def _ask(self, method: str, path: str, **options: Any) -> Any:
        headers = {"Authorization": f"Bearer {self.token}"}
        try:
            response = _POOL.request(method, f"{self.origin}/api/v1/{path}", headers=headers, **options)
            answer: Any = response.json() if response.status != 204 else None
        except urllib3.exceptions.HTTPError:
            raise self.unreachable() from None
        except ValueError:
            # A proxy answered in its place. Only its word on the size is final.
            raise (
                ServerError(413, "It is too large.") if response.status == 413 else self.unreachable()
            ) from None
        if response.status >= 300:
            raise ServerError(response.status, str(answer["detail"]))
        return answer
