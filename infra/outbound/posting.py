"""Posts webhooks, connecting only to allowed IP addresses."""

from contextlib import closing

import urllib3
from urllib3.util import Url, parse_url

from core import limits
from core.documents import storable_text
from core.errors import Invalid
from core.messages import say
from infra.outbound import addresses
from infra.outbound.addresses import Unreachable


def post(url: str, body: bytes, headers: dict[str, str]) -> tuple[int, str]:
    """Post the body, and return the answer's status and the start of its text. No redirect is followed."""
    parts = _parse(url)
    port = parts.port or (443 if parts.scheme == "https" else 80)
    for address in webhook_addresses(url):
        tls = {"server_hostname": (parts.host or "").strip("[]")} if parts.scheme == "https" else {}
        kind = urllib3.HTTPSConnectionPool if tls else urllib3.HTTPConnectionPool
        try:
            with kind(address, port, timeout=limits.WEBHOOK_SECONDS, retries=False, **tls) as pool:  # type: ignore[arg-type]
                options = {"headers": headers | {"Host": parts.netloc or ""}, "preload_content": False}
                answer = pool.urlopen("POST", parts.request_uri, body, redirect=False, **options)  # type: ignore[arg-type]
                with closing(answer):
                    return answer.status, _read_start(answer)
        except urllib3.exceptions.NewConnectionError:
            continue
        except urllib3.exceptions.SSLError:
            raise Unreachable(say("Its certificate is not trusted, or it does not speak TLS.")) from None
        except urllib3.exceptions.HTTPError:
            raise Unreachable(
                say("It gave no answer in {seconds:.0f} seconds.", seconds=limits.WEBHOOK_SECONDS)
            ) from None
    raise Unreachable(say("It refused the connection."))


def _read_start(answer: urllib3.BaseHTTPResponse) -> str:
    """Read once, so that an endless or dripping answer holds no worker. The status counts without it."""
    try:
        return storable_text(answer.read1(limits.WEBHOOK_ANSWER_BYTES).decode(errors="replace"))
    except urllib3.exceptions.HTTPError:
        return ""


def webhook_addresses(url: str) -> list[str]:
    return addresses.allowed_addresses(_parse(url).host or "", "WEBHOOK_NETWORKS", field="url")


def _parse(url: str) -> Url:
    try:
        parts = parse_url(url)
    except urllib3.exceptions.LocationParseError:
        parts = Url()
    if parts.scheme not in ("http", "https") or not parts.host or parts.auth:
        raise Invalid(say("Give an address such as https://example.com/hook, with no password."), field="url")
    return parts
