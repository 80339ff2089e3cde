"""The client for the server's REST API."""

from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import urllib3

from core.errors import Refusal
from core.messages import say
from desktop.language import language_header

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
        return self._request("GET", path, fields=query)

    def picture(self, path: str) -> bytes:
        """Return the image at a path from the server's root, or no bytes if the request fails."""
        with suppress(urllib3.exceptions.HTTPError):
            response = self._send("GET", path)
            return response.data if response.status == 200 else b""
        return b""

    def post(self, path: str, body: object) -> Any:
        return self._request("POST", path, json=body)

    def get_all(self, path: str, **query: str) -> list[Any]:
        """Return the results of all pages. Behind a proxy `next` may name another origin, so use its path."""
        results = (page := self.get(path, **query))["results"]
        while page["next"]:
            results += (page := self.get(page["next"].partition("/api/v1/")[2]))["results"]
        return list(results)

    def unreachable(self) -> ServerError:
        return ServerError(
            UNREACHABLE, say("{origin} does not answer. Stepmark keeps trying.", origin=self.origin)
        )

    def _send(self, method: str, path: str, **options: Any) -> urllib3.BaseHTTPResponse:
        headers = {"Authorization": f"Bearer {self.token}"} | language_header()
        return _POOL.request(method, self.origin + path, headers=headers, **options)

    def _request(self, method: str, path: str, **options: Any) -> Any:
        try:
            response = self._send(method, f"/api/v1/{path}", **options)
            answer: Any = response.json() if response.status != 204 else None
        except urllib3.exceptions.HTTPError:
            raise self.unreachable() from None
        except ValueError:
            # The answer is not JSON, so a proxy sent it. Only its "too large" is not worth a retry.
            error = (
                ServerError(413, say("It is too large.")) if response.status == 413 else self.unreachable()
            )
            raise error from None
        if response.status >= 300:
            raise ServerError(response.status, str(answer["detail"]))
        return answer
