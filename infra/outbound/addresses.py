"""Decides which IP addresses the server may connect to on a user's behalf."""

import socket
from collections.abc import Sequence
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network

from django.conf import settings

from core.errors import Invalid
from core.messages import say

# These only wrap an IPv4 address, in their last 32 bits.
WRAPPERS = [ip_network(each) for each in ("::ffff:0:0/96", "64:ff9b::/96", "::/96")]


class Unreachable(Exception):
    def __init__(self, message: str) -> None:
        super().__init__(message)
        self.message = message


def allowed_addresses(host: str, setting: str, *, field: str) -> list[str]:
    """Return the host's IP addresses that are public or in a network that `setting` lists.

    Connect to these, not to the name: a second lookup could give another address.
    """
    try:
        found = socket.getaddrinfo(host.strip("[]"), None, type=socket.SOCK_STREAM)
    except (OSError, UnicodeError, ValueError):
        raise Unreachable(say("The name {host} is not known.", host=host)) from None
    addresses, networks = dict.fromkeys(str(each[4][0]) for each in found), getattr(settings, setting)
    if not (allowed := [each for each in addresses if is_allowed(ip_address(each), networks)]):
        problem = say(
            "{host} is a private address. Whoever runs Stepmark can allow it with {setting}.",
            host=host,
            setting=f"STEPMARK_{setting}",
        )
        raise Invalid(problem, field=field)
    return allowed


def is_allowed(address: IPv4Address | IPv6Address, networks: Sequence[str] = ()) -> bool:
    if any(address in ip_network(each, strict=False) for each in networks):
        return True
    if isinstance(address, IPv6Address):
        is_wrapped = any(address in each for each in WRAPPERS)
        if inner := IPv4Address(address.packed[-4:]) if is_wrapped else address.sixtofour:
            return is_allowed(inner, networks)
    return address.is_global and not address.is_multicast and not getattr(address, "is_site_local", False)
