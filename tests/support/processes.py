"""Starting real programs, and waiting on conditions."""

import os
import shutil
import socket
import subprocess
import time
from pathlib import Path

import pytest
import requests

ROOT = Path(__file__).resolve().parents[2]


def wait_for(condition, seconds=30, *, pause=time.sleep, explain=lambda: ""):
    """The condition's first true value. It is asked less and less often, since asking takes the processor."""
    began = time.monotonic()
    while not (value := condition()):
        if (waited := time.monotonic() - began) > seconds:
            raise AssertionError(f"Still not so after {seconds} s. {explain()}")
        pause(min(0.05 + waited / 10, 0.5))
    return value


def require(program, advice):
    """A missing program skips a test, except in CI."""
    if not program:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(advice)
    return program


def on_path(name, package):
    return require(shutil.which(name), f"{name} is missing. On Debian: apt install {package}")


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def answers(url):
    try:
        return requests.get(url, timeout=5, allow_redirects=False).status_code < 500
    except requests.RequestException:
        return False


def run(*command, **options):
    done = subprocess.run([str(part) for part in command], capture_output=True, text=True, **options)
    assert done.returncode == 0, f"{command}\n{done.stdout}\n{done.stderr}"
    return done.stdout.strip()


class Process:
    def __init__(self, command, log, **options):
        self.log = Path(log)
        with self.log.open("ab") as output:
            self.child = subprocess.Popen(
                [str(part) for part in command], stdout=output, stderr=subprocess.STDOUT, **options
            )

    @property
    def output(self):
        return self.log.read_text(errors="replace")

    def wait_until(self, ready, seconds=90):
        def is_ready():
            assert self.child.poll() is None, self.output
            return ready()

        try:
            return wait_for(is_ready, seconds, explain=lambda: self.output)
        except AssertionError:
            self.kill()
            raise

    def stop(self):
        self.child.terminate()
        try:
            self.child.wait(20)
        finally:
            self.kill()

    def kill(self):
        self.child.kill()
        self.child.wait()

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self.stop()
