"""Redis over TLS, and Chromium's sandbox."""

import os
import subprocess
import sys

import pytest

from tests.support.processes import ROOT, Process, free_port, on_path, run
from tests.support.server import Stepmark
from tests.support.services import succeeds

CONNECT = "from config.celery import app; app.connection_for_write().ensure_connection(max_retries=0)"
SANDBOX = """
from pathlib import Path
from automation.runner.browser import headless_browser
with headless_browser(Path("extension/dist").resolve()) as context:
    context.pages[0].goto("chrome://sandbox")
    print(context.pages[0].locator("#evaluation:not(:empty)").inner_text())
"""


def test_celery_checks_the_certificate_of_redis(tmp_path):
    key, certificate, port = tmp_path / "key.pem", tmp_path / "certificate.pem", free_port()
    names = ["-subj", "/CN=localhost", "-addext", "subjectAltName=DNS:localhost"]
    run(
        "openssl",
        "req",
        "-x509",
        "-newkey",
        "rsa:2048",
        "-nodes",
        "-keyout",
        key,
        "-out",
        certificate,
        *names,
    )
    tls = [
        "--tls-port",
        port,
        "--tls-cert-file",
        certificate,
        "--tls-key-file",
        key,
        "--tls-auth-clients",
        "no",
    ]
    command = [
        on_path("redis-server", "redis-server"),
        "--bind",
        "127.0.0.1",
        "--port",
        0,
        "--save",
        "",
        *tls,
    ]
    with Process(command, tmp_path / "redis.log", cwd=tmp_path) as redis:
        redis.wait_until(lambda: succeeds("redis-cli", "--tls", "--insecure", "-p", port, "ping"))
        trusting = f"?ssl_ca_certs={certificate}"
        addresses = [f"localhost:{port}/0{trusting}", f"localhost:{port}/0", f"127.0.0.1:{port}/0{trusting}"]
        tries = [
            Stepmark(tmp_path, REDIS_URL=f"rediss://{each}").attempt("shell", "-c", CONNECT)
            for each in addresses
        ]
    assert [(each.returncode, "CERTIFICATE_VERIFY_FAILED" in each.stderr) for each in tries] == [
        (0, False),
        (1, True),
        (1, True),
    ]


@pytest.mark.skipif(sys.platform != "linux", reason="Only there does the sandbox depend on the user.")
def test_chromium_has_its_sandbox_for_any_user_but_root():
    another_user = ["unshare", "--map-user=1000", "--map-group=1000"] * (os.geteuid() == 0)
    done = subprocess.run(
        [*another_user, sys.executable, "-c", SANDBOX], cwd=ROOT, capture_output=True, text=True
    )
    assert "You are adequately sandboxed" in done.stdout, done.stderr
