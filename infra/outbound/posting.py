"""Posts to an address that a user gave, and so never into a network that the operator has not opened."""

import urllib3
from urllib3.util import Url, parse_url

from core import limits
from core.errors import Invalid
from infra.outbound import addresses
from infra.outbound.addresses import Unreachable


def post(url: str, body: bytes, headers: dict[str, str]) -> int:
    """The answer's status. Redirects are not followed, and the body is not read."""
    parts = _parsed(url)
    for address in addresses_of(url):
        tls = {"server_hostname": (parts.host or "").strip("[]")} if parts.scheme == "https" else {}
        kind = urllib3.HTTPSConnectionPool if tls else urllib3.HTTPConnectionPool
        try:
            with kind(address, _port(parts), timeout=limits.WEBHOOK_SECONDS, retries=False, **tls) as pool:  # type: ignore[arg-type]
                options = {"headers": headers | {"Host": parts.netloc or ""}, "preload_content": False}
                answer = pool.urlopen("POST", parts.request_uri, body, redirect=False, **options)  # type: ignore[arg-type]
                answer.close()
                return answer.status
        except urllib3.exceptions.NewConnectionError:
            continue
        except urllib3.exceptions.SSLError:
            raise Unreachable("Its certificate is not trusted, or it does not speak TLS.") from None
        except urllib3.exceptions.HTTPError:
            raise Unreachable(f"It gave no answer in {limits.WEBHOOK_SECONDS:.0f} seconds.") from None
    raise Unreachable("It refused the connection.")


def addresses_of(url: str) -> list[str]:
    return addresses.addresses_of(_parsed(url).host or "", "WEBHOOK_NETWORKS", field="url")


def _parsed(url: str) -> Url:
    try:
        parts = parse_url(url)
    except urllib3.exceptions.LocationParseError:
        parts = Url()
    if parts.scheme not in ("http", "https") or not parts.host or parts.auth:
        raise Invalid("Give an address such as https://example.com/hook, with no password.", field="url")
    return parts


def _port(parts: Url) -> int:
    return parts.port or (443 if parts.scheme == "https" else 80)
