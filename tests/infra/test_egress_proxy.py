import socket
import struct

import pytest

from infra.outbound.egress_proxy import open_egress_proxy


@pytest.fixture
def app():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.settimeout(10)
        yield listener


def through(proxy, host, port):
    """The connection, if it was granted."""
    near = socket.create_connection(proxy.server_address, 10)
    near.sendall(b"\5\1\0")
    assert near.recv(2) == b"\5\0"
    near.sendall(b"\5\1\0\3" + bytes([len(host)]) + host.encode() + struct.pack("!H", port))
    return near if near.recv(10)[1] == 0 else near.close()


@pytest.mark.parametrize("host", ["127.0.0.1", "localhost", "2130706433", "::ffff:127.0.0.1"])
def test_a_private_address_is_refused_however_it_is_written(app, settings, host):
    settings.WEBHOOK_NETWORKS = ["127.0.0.1"]
    with open_egress_proxy("http://stepmark.invalid:1") as proxy:
        assert through(proxy, host, app.getsockname()[1]) is None
    assert "STEPMARK_CHECK_NETWORKS" in proxy.refusals[host]


@pytest.mark.parametrize("is_our_own", [False, True])
def test_an_open_network_and_the_server_itself_are_reached(app, settings, is_our_own):
    port, settings.CHECK_NETWORKS = app.getsockname()[1], [] if is_our_own else ["127.0.0.1"]
    own = f"http://127.0.0.1:{port}" if is_our_own else "http://stepmark.invalid:1"
    with open_egress_proxy(own) as proxy, through(proxy, "127.0.0.1", port) as near, app.accept()[0] as far:
        near.sendall(b"there")
        far.sendall(far.recv(5) + b" and back")
        assert near.recv(20) == b"there and back"
