"""Posts to an address that a user gave, and so never into a network that the operator has not opened."""

import socket
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network

import urllib3
from django.conf import settings
from urllib3.util import Url, parse_url

from core import limits
from core.errors import Invalid

# These only wrap an IPv4 address, in their last 32 bits.
WRAPPERS = [ip_network(each) for each in ("::ffff:0:0/96", "64:ff9b::/96", "::/96")]


class Unreachable(Exception):
    pass


def post(url: str, body: bytes, headers: dict[str, str]) -> int:
    """The answer's status. Redirects are not followed, and the body is not read."""
    parts = _parsed(url)
    # To the address that was checked: asked again, the name might lead elsewhere.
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
    parts = _parsed(url)
    try:
        found = socket.getaddrinfo((parts.host or "").strip("[]"), _port(parts), type=socket.SOCK_STREAM)
    except (OSError, UnicodeError):
        raise Unreachable(f"The name {parts.host} is not known.") from None
    addresses = list(dict.fromkeys(str(each[4][0]) for each in found))
    if not (allowed := [each for each in addresses if is_allowed(ip_address(each))]):
        advice = "Whoever runs Stepmark can allow it with STEPMARK_WEBHOOK_NETWORKS."
        raise Invalid(f"{parts.host} is a private address. {advice}", field="url")
    return allowed


def is_allowed(address: IPv4Address | IPv6Address) -> bool:
    if any(address in ip_network(each, strict=False) for each in settings.WEBHOOK_NETWORKS):
        return True
    if isinstance(address, IPv6Address):
        is_wrapped = any(address in each for each in WRAPPERS)
        if inner := IPv4Address(address.packed[-4:]) if is_wrapped else address.sixtofour:
            return is_allowed(inner)
    return address.is_global and not address.is_multicast and not getattr(address, "is_site_local", False)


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
