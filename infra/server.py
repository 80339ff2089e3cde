"""The web server, with the worker inside it when there is no Redis."""

import asyncio
import gc
import signal
import socket
import sys
import warnings
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager

import uvicorn
from django.conf import settings
from django.db import connection
from django.utils.module_loading import import_string
from filelock import FileLock, Timeout

from core import limits
from core.errors import Conflict
from infra import channel_layer
from infra.jobs.services import release_leases
from infra.jobs.worker import worker_in_background

LOCK = settings.DATA_DIR / "server.lock"
ADDRESS = settings.ADDRESS_FILE


def listen(host: str, port: int) -> socket.socket:
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except (OSError, OverflowError) as error:
        cause = str(getattr(error, "strerror", error)).partition(" (")[0]
        raise Conflict(f"Cannot listen on {host}:{port}: {cause}. Choose another with --port.") from None


def listener_url(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    host = {"0.0.0.0": "127.0.0.1", "::": "[::1]", "::1": "[::1]"}.get(host, host)
    return f"http://{host}:{port}"


def require_build() -> None:
    if not (settings.EXTENSION_DIR / "manifest.json").exists():
        raise Conflict("The extension and the portal's styles are not built. Run `make build`.")


def serve(listener: socket.socket, on_start: Callable[[str], None]) -> None:
    """Serve until a signal stops it. `on_start` gets the portal's URL once the data folder is locked."""
    require_build()
    if (host := listener.getsockname()[0]) not in ("0.0.0.0", "::"):
        settings.ALLOWED_HOSTS.append(host)
    elif not settings.PUBLIC_URL:
        sys.stderr.write("Set STEPMARK_URL to the address that others will use; other names are refused.\n")
    # uvicorn passes the signal on once it has stopped, and by default that would skip all cleaning up.
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    # Static files and screenshots are small enough to be read whole.
    warnings.filterwarnings("ignore", "StreamingHttpResponse must consume synchronous iterators")
    with ExitStack() as stack:
        if settings.EMBEDDED:
            stack.enter_context(lock_data_folder())
        ADDRESS.write_text(listener_url(listener))
        if settings.EMBEDDED:
            release_leases()
            stack.enter_context(worker_in_background())
        settings.OWN_URL = settings.PUBLIC_URL or listener_url(listener)
        on_start(settings.OWN_URL)
        connection.close()
        run(web_server(), listener)


def lock_data_folder() -> AbstractContextManager[object]:
    try:
        return FileLock(LOCK, timeout=1).acquire()  # A command may hold it briefly, to detect a server.
    except Timeout:
        raise Conflict(f"Another Stepmark server is already using {settings.DATA_DIR}.") from None


@contextmanager
def exclusive_access() -> Iterator[None]:
    """Lock the data for the block, and refuse if a server or a worker is running."""
    others = "datname = current_database() AND application_name LIKE 'stepmark %%' AND application_name <> %s"
    with lock_data_folder():
        if connection.vendor == "postgresql":
            with connection.cursor() as cursor:
                cursor.execute(f"SELECT 1 FROM pg_stat_activity WHERE {others}", [settings.PROCESS_NAME])
                if cursor.fetchone():
                    raise Conflict("A server or a worker is using the database. Stop them all first.")
        yield


def web_server() -> uvicorn.Server:
    config = uvicorn.Config(
        import_string(settings.ASGI_APPLICATION),
        lifespan="off",
        log_config=None,
        access_log=False,  # Paths hold one-time links.
        ws_max_size=limits.SOCKET_MESSAGE_BYTES,
        ws_per_message_deflate=False,  # Its buffers would be most of a socket's memory.
        timeout_graceful_shutdown=5,
    )
    return uvicorn.Server(config)


def run(server: uvicorn.Server, listener: socket.socket) -> None:
    async def serving() -> None:
        channel_layer.server_loop = asyncio.get_running_loop()
        await server.serve(sockets=[listener])

    gc.freeze()  # A full collection would otherwise walk every module, and stall a run for 0.1 s.
    with asyncio.Runner(loop_factory=server.config.get_loop_factory()) as runner:
        runner.run(serving())
