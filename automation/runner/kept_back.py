"""The requests that a check has kept back, each noted as a method and an address."""

from core.messages import say

# In the place of a method, for a message on a WebSocket.
SOCKET = "SOCKET"


def describe_request(request: str) -> str:
    method, _, address = request.partition(" ")
    return say("a message to {address}", address=address) if method == SOCKET else request
