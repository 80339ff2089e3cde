import io
import json
import socket
import stat
import zipfile

import pytest
import requests

from core import limits
from tests.support.builders import click
from tests.support.processes import free_port, wait_for
from tests.support.server import Stepmark


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with Stepmark(tmp_path_factory.mktemp("commands")).migrated() as running:
        running.api = running.add_user("owner@example.com")
        yield running


def cause_of(done):
    assert (done.returncode != 0, done.stdout) == (True, "")
    (line,) = done.stderr.splitlines()
    return line


def test_it_listens_on_loopback_and_keeps_a_private_key(server):
    assert f"Stepmark is at http://127.0.0.1:{server.port}" in server.process.output
    key = server.data / "secret-key"
    assert stat.S_IMODE(key.stat().st_mode) == 0o600
    shown = server.run("shell", "-v0", "-c", "from django.conf import settings; print(settings.SECRET_KEY)")
    assert shown == key.read_text()


def test_a_token_needs_a_team_only_when_there_are_several(server):
    server.run("user", "add", "Two@Example.com", "--team", "Support", "--role", "member")
    assert server.run("token", "create", "two@example.com").startswith("stepmark_")
    server.run("user", "add", "two@example.com", "--team", "Sales", "--role", "editor")
    assert "--team" in cause_of(server.attempt("token", "create", "two@example.com"))


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["token", "create", "nobody@example.com"], "There is no user nobody@example.com"),
        (["user", "add", "nobody", "--team", "A", "--role", "owner"], "is not an e-mail address"),
        (["worker"], "needs REDIS_URL"),
    ],
)
def test_a_failure_is_one_line(server, arguments, cause):
    assert cause in cause_of(server.attempt(*arguments))


def test_a_second_server_says_what_is_in_its_way(server):
    assert "Cannot listen" in cause_of(server.attempt("serve", "--port", str(server.port)))
    assert "already using" in cause_of(server.attempt("serve", "--port", str(free_port())))


def test_a_database_that_is_not_there_is_one_line(tmp_path):
    absent = Stepmark(tmp_path, DATABASE_URL=f"postgres://stepmark@127.0.0.1:{free_port()}/stepmark")
    assert "refused" in cause_of(absent.attempt("serve"))


def test_an_oversized_body_is_refused_before_it_has_all_arrived(server):
    with socket.create_connection(("127.0.0.1", server.port)) as connection:
        head = f"POST /ingest HTTP/1.1\r\nHost: 127.0.0.1\r\nContent-Length: {10 * limits.BODY_BYTES}\r\n\r\n"
        connection.sendall(head.encode() + bytes(limits.BODY_BYTES + 1))
        assert connection.recv(100).startswith(b"HTTP/1.1 413")
    response = server.api.request("POST", "/ingest", data=json.dumps(click(url="x" * limits.BODY_BYTES)))
    assert (response.status_code, response.json()["field"]) == (413, "body")


def test_jobs_outlive_a_killed_server(tmp_path, model):
    model.behave = lambda request: model.closing.wait()
    server = Stepmark(tmp_path, OPENAI_BASE_URL=model.url).migrated().start()
    (api := server.add_user("owner@example.com")).post("/ingest", click())
    wait_for(lambda: model.requests)
    server.process.kill()
    del server.options["env"]["OPENAI_BASE_URL"]

    with server.start():
        (recording,) = api.rows("recordings/")
        summary = wait_for(lambda: api.rows(f"recordings/{recording['id']}/events/")[0]["summary"])
        assert summary == "Click the marked spot on “Tickets”."
        assert requests.get(f"{server.url}/healthz").json() == {"status": "ok"}


def test_doctor_says_what_is_missing_and_fails_only_for_what_is_broken(server, tmp_path):
    assert "OCR is turned off" in server.run("doctor")
    done = Stepmark(tmp_path, REDIS_URL=f"redis://127.0.0.1:{free_port()}/0").migrated().attempt("doctor")
    assert (done.returncode, done.stderr.splitlines()[-1]) == (1, "CommandError: Broken: Queue.")


def test_behind_a_proxy_it_answers_as_its_public_address(tmp_path):
    public = "https://stepmark.example"
    with Stepmark(tmp_path, STEPMARK_URL=public).migrated() as proxied:
        cookies = {"stepmark_session": proxied.add_user("owner@example.com").session}
        headers = {"Host": "stepmark.example", "X-Forwarded-Proto": "https"}
        address = f"{proxied.url}/extension/stepmark-extension.zip"
        extension = zipfile.ZipFile(
            io.BytesIO(requests.get(address, headers=headers, cookies=cookies).content)
        )
        assert json.loads(extension.read("server.json")) == {"origin": public}
        assert f"one-time link: {public}/welcome/" in proxied.process.output
