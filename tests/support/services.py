"""A PostgreSQL and a Redis of the tests' own, from the installed programs."""

import os
import shutil
import signal
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path

from tests.support.processes import Process, free_port, on_path, require, run


@contextmanager
def postgres():
    installed = [*map(str, sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"))), shutil.which("initdb")]
    initdb = require(next(filter(None, installed), None), "On Debian: apt install postgresql")
    programs, port = Path(initdb).resolve().parent, free_port()
    # It refuses to run as root.
    account = {"user": "nobody"} if os.geteuid() == 0 else {}
    with tempfile.TemporaryDirectory() as folder:
        if account:
            shutil.chown(folder, "nobody")
        data, options = Path(folder, "data"), {"cwd": folder, **account}
        run(initdb, data, "--username=stepmark", "--auth=trust", "--encoding=UTF8", "--no-sync", **options)
        command = [programs / "postgres", "-D", data, "-h", "127.0.0.1", "-p", port, "-k", folder, "-F"]
        with Process(command, Path(folder, "log"), **options) as server:
            probe = [programs / "pg_isready", "--quiet", "--host=127.0.0.1", f"--port={port}"]
            server.wait_until(lambda: subprocess.run(probe).returncode == 0)
            yield f"postgres://stepmark@127.0.0.1:{port}/postgres"
            server.child.send_signal(signal.SIGINT)


@contextmanager
def redis(folder):
    port = free_port()
    command = [on_path("redis-server", "redis-server"), "--bind", "127.0.0.1", "--port", port, "--save", ""]
    with Process(command, folder / "redis.log", cwd=folder) as server:
        server.wait_until(lambda: "Ready to accept" in server.output)
        yield f"redis://127.0.0.1:{port}/0"
