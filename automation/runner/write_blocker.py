"""Blocks a page's unsafe requests, whatever its controls are called: even a field may save itself."""

import json
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from functools import cache
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

from publicsuffixlist import PublicSuffixList

from automation.runner.browser import kill_browser
from automation.runner.kept_back import SOCKET
from core.screen.urls import origin_of

if TYPE_CHECKING:
    from playwright.sync_api import BrowserContext, Request, Route

SAFE_METHODS = ("GET", "HEAD", "OPTIONS")
_QUERY = re.compile(r"\s*(#.*\s*)*(\{|query\b|fragment\b)")
_MUTATION = re.compile(r"\bmutation\b")

# The browser lets nobody intercept what a page sends as it goes away, or from a shared worker. And an app
# may draw itself through a socket, so that stays open until something has been entered.
_SCRIPT = """{
  const { fetch } = window, { send } = WebSocket.prototype;
  navigator.sendBeacon = () => true;
  delete window.fetchLater;
  delete window.SharedWorker;
  window.fetch = async (resource, options) => {
    if (!(options?.keepalive || resource?.keepalive)) return fetch(resource, options);
    return fetch(resource, { ...options, keepalive: false });
  };
  let hasEntered = false;
  for (const type of ["beforeinput", "input", "change"])
    addEventListener(type, () => (hasEntered = true), true);
  WebSocket.prototype.send = function (data) {
    if (hasEntered) void stepmarkMaySend(this.url).then((may) => may && send.call(this, data));
    else send.call(this, data);
  };
}"""


@dataclass
class WriteBlocker:
    own_server: str
    allowed: Sequence[str] = ()
    """Patterns of the paths, or whole addresses, at which the app only reads."""
    kept_back: list[str] = field(default_factory=list)
    """What the app tried to send, as a method and an address."""

    @contextmanager
    def installed_on(self, context: "BrowserContext") -> Iterator[None]:
        """Block writes, then kill the browser: a closing one stops intercepting before pages stop sending."""
        context.route("**/*", self._intercept)
        context.expose_function("stepmarkMaySend", self._may_send)
        context.add_init_script(_SCRIPT)
        try:
            yield
        finally:
            kill_browser(context)

    def covers(self, request: str) -> bool:
        """Whether a request that is known as “POST /orders/{id}” is allowed.

        That has no host and no closing slash. The real request is judged again when it is sent.
        """
        path = request.partition(" ")[2]
        patterns = (each if each.startswith("/") else urlsplit(each).path for each in self.allowed)
        return any(fnmatchcase(path, each) or fnmatchcase(f"{path}/", each) for each in patterns)

    def _intercept(self, route: "Route") -> None:
        request = route.request
        is_ours = origin_of(request.url) == origin_of(self.own_server)
        is_allowed = is_ours or self._allows(request.url)
        if request.method in SAFE_METHODS or is_allowed or _is_graphql_query(request):
            route.continue_()
            return
        if _is_app_request(request):
            self.kept_back.append(f"{request.method} {_bare_url(request.url)}")
        route.abort("aborted")

    def _may_send(self, url: str) -> bool:
        if not (may := self._allows(url)):
            self.kept_back.append(f"{SOCKET} {_bare_url(url)}")
        return may

    def _allows(self, url: str) -> bool:
        path, whole = urlsplit(url).path, _bare_url(url)
        return any(fnmatchcase(path if each.startswith("/") else whole, each) for each in self.allowed)


def _is_graphql_query(request: "Request") -> bool:
    """Whether the request holds only GraphQL queries, which are sent by POST too."""
    try:
        body = json.loads(request.post_data_buffer or b"")
    except (ValueError, RecursionError):
        return False
    operations = body if isinstance(body, list) else [body]
    queries = [each.get("query") if isinstance(each, dict) else None for each in operations]
    reads = (isinstance(each, str) and _QUERY.match(each) and not _MUTATION.search(each) for each in queries)
    return request.method == "POST" and bool(queries) and all(reads)


def _is_app_request(request: "Request") -> bool:
    """Whether the request goes to the app. Third-party analytics have no login, and no step needs them."""
    headers = request.headers
    sender = headers.get("origin") or headers.get("referer") or request.url
    return "authorization" in headers or _domain_of(sender) in ("", _domain_of(request.url))


def _domain_of(url: str) -> str:
    """Return the registrable domain, or the host if it has none."""
    host = urlsplit(url).hostname or ""
    return _suffixes().privatesuffix(host) or host


@cache
def _suffixes() -> PublicSuffixList:
    return PublicSuffixList()


def _bare_url(url: str) -> str:
    """Return the URL without credentials or its query, which may hold a token."""
    parts = urlsplit(url)
    return f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{parts.path}"
