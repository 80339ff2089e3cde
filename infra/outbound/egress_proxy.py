"""A SOCKS 5 proxy (RFC 1928) that keeps a scheduled check's browser out of private networks.

A page controls where its browser connects, through redirects, frames, sockets and DNS rebinding.
So the proxy judges each connection by the IP address that it really goes to.
"""

import selectors
import socket
import socketserver
import struct
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from urllib.parse import urlsplit

from core import limits
from core.errors import Invalid
from infra.outbound.addresses import Unreachable, allowed_addresses

NO_AUTHENTICATION = b"\5\0"
# Chromium gives even a numeric address as a name.
CONNECT_TO_A_NAME = b"\5\1\0\3"
GRANTED, REFUSED = (bytes([5, code, 0, 1, *bytes(6)]) for code in (0, 2))
CHUNK = 65_536


class EgressProxy(socketserver.ThreadingTCPServer):
    daemon_threads = True
    request_queue_size = socket.SOMAXCONN

    def __init__(self, own_server: str) -> None:
        super().__init__(("127.0.0.1", 0), SocksHandler)
        self.url = f"socks5://127.0.0.1:{self.server_address[1]}"
        own = urlsplit(own_server)
        self.own_server = own.hostname, own.port
        self.refusals: dict[str, str] = {}
        """Why the browser could not connect, by host."""

    def connect(self, host: str, port: int) -> socket.socket | None:
        if host.endswith(".invalid"):
            return None  # RFC 6761 reserves this name, so skip the lookup.
        try:
            is_own = (host, port) == self.own_server
            addresses = [host] if is_own else allowed_addresses(host, "CHECK_NETWORKS", field="origin")
        except (Unreachable, Invalid) as cause:
            self.refusals[host] = getattr(cause, "message", str(cause))
            return None
        for address in addresses:
            with suppress(OSError):
                return socket.create_connection((address, port), limits.CHECK_PAGE_SECONDS)
        self.refusals[host] = f"{host} refused the connection."
        return None


class SocksHandler(socketserver.BaseRequestHandler):
    server: EgressProxy

    def handle(self) -> None:
        with suppress(OSError, IndexError, struct.error):  # Either side may hang up at any time.
            self._read(self._read(2)[1])
            self.request.sendall(NO_AUTHENTICATION)
            if self._read(4) != CONNECT_TO_A_NAME:
                return
            host = self._read(self._read(1)[0]).decode(errors="replace")
            remote = self.server.connect(host, *struct.unpack("!H", self._read(2)))
            if remote is None:
                self.request.sendall(REFUSED)
                return
            with remote:
                self.request.sendall(GRANTED)
                _relay(self.request, remote)

    def _read(self, count: int) -> bytes:
        return bytes(self.request.recv(count, socket.MSG_WAITALL))


def _relay(client: socket.socket, remote: socket.socket) -> None:
    with selectors.DefaultSelector() as selector:
        for source, sink in ((client, remote), (remote, client)):
            source.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            selector.register(source, selectors.EVENT_READ, (source, sink))
        while True:
            for key, _ in selector.select():
                source, sink = key.data
                if not (data := source.recv(CHUNK)):
                    return
                sink.sendall(data)


@contextmanager
def open_egress_proxy(own_server: str) -> Iterator[EgressProxy]:
    """Run the proxy during the block. It lets `own_server` through, since the extension talks to it."""
    with EgressProxy(own_server) as proxy:
        threading.Thread(target=proxy.serve_forever, args=[0.05], daemon=True).start()
        try:
            yield proxy
        finally:
            proxy.shutdown()
