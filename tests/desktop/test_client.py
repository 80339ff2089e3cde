"""`stepmark desktop` when things go wrong."""

import stat

import pytest
import requests

from core.errors import Refusal
from desktop.settings import Settings
from desktop.sign_in import token_listener
from tests.support import x11
from tests.support.office import Office
from tests.support.server import Stepmark


def test_steps_outlast_the_server_and_the_client_and_a_revoked_token(desk, stack, tmp_path):
    form = stack.enter_context(x11.Workplace("gtk", 1, tmp_path))
    form.place(50, 50)
    me = stack.enter_context(Office(desk.api, tmp_path)).connect()
    assert stat.S_IMODE((me.data / "desktop/settings.json").stat().st_mode) == 0o600
    assert "open already" in Stepmark(tmp_path, **me.environment).attempt("desktop").stderr
    me.record()
    me.click(me.control("Urgent", form.app))
    me.reads("Tick “Urgent”.")
    desk.server.process.kill()
    me.click(me.control("Save", form.app))
    me.reads("2 steps, with 1 waiting on this computer", "does not answer")
    me.snap("desktop-offline")
    me.client.kill()
    me.open()
    me.press("Resume")
    me.click(me.control("Urgent", form.app))
    me.reads("2 waiting")
    me.press("Finish")
    me.reads("It is safe on this computer")
    desk.server.run("shell", "-c", "Token.objects.filter(name__startswith='Desktop: ').delete()")
    desk.server.start()
    me.reads("signed out")
    me.connect()
    desk.api.workflows_of(recording := me.asks_the_portal("Open the recording").split("/")[-2])
    summaries = [each["summary"] for each in desk.events_of(recording)]
    assert summaries == ["Tick “Urgent”.", "Click “Save”.", "Untick “Urgent”."]


def test_only_the_page_that_the_client_opened_can_give_it_a_token():
    tokens = []
    with token_listener("https://stepmark.example", tokens.append) as page:
        query = dict(each.split("=") for each in page.partition("?")[2].split("&"))

        def post(state):
            return requests.post(
                f"http://127.0.0.1:{query['port']}/", {"token": "t", "state": state}, allow_redirects=False
            )

        assert ([post(each).status_code for each in ("", "ä", "0" * 32)], tokens) == ([403] * 3, [])
        assert post(query["state"]).headers["Location"] == "https://stepmark.example/desktop/?connected"
    assert tokens == ["t"]


@pytest.mark.parametrize(
    ("content", "words"),
    [(b"{", "cannot be read"), (b'{"excluded": 1}', "excluded"), (b'{"version": 2}', "later Stepmark")],
)
def test_settings_that_cannot_be_used_are_named_and_left_alone(tmp_path, content, words):
    (tmp_path / "settings.json").write_bytes(content)
    with pytest.raises(Refusal, match=words):
        Settings.load(tmp_path)


def test_settings_saved_by_another_editor_are_read(tmp_path):
    (tmp_path / "settings.json").write_bytes('{\r\n"excluded": ["Schlüssel"]}'.encode("utf-8-sig"))
    assert Settings.load(tmp_path).excluded == ["Schlüssel"]


@pytest.mark.parametrize(
    ("arguments", "environment", "words"),
    [
        ([], {"XDG_SESSION_TYPE": "wayland"}, "Wayland lets no program"),
        (["--server", "a b"], {}, "is not an address"),
    ],
)
def test_it_says_in_one_line_why_it_cannot_start(tmp_path, arguments, environment, words):
    failed = Stepmark(tmp_path, **environment).attempt("desktop", *arguments)
    (line,) = failed.stderr.splitlines()
    assert (failed.returncode, words in line) == (1, True)
