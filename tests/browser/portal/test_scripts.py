"""Both exported scripts are run against a small app, and the app's data is the judge."""

import subprocess
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

from core.screen.effects import Effect, NativeDialog
from core.screen.elements import Screen
from tests.support.builders import control, did
from tests.support.person import chromium
from tests.support.processes import on_path
from tests.support.tabs import new_tab

PAGE = """<!doctype html><meta charset=utf-8><title>Notatki</title>
<style>button { width: 120px; height: 30px }</style>
<input aria-label=Nazwa id=name><input aria-label=Uwagi id=note onchange="send('/notes/7', this.value)">
<button onclick="confirm(question()) && send('/notes/7/remove', field.value)">Usuń</button>
<form method=post action=/notes/7/archive onsubmit="return confirm(question())">
  <input type=hidden name=all value=1><button>Archiwizuj</button>
</form>
<script>
  const field = document.getElementById("name"), question = () => `Usunąć „${field.value}” (%d)?`;
  const send = (path, body) => fetch(path, {method: "POST", body});
  addEventListener("keydown", (event) => {
    if (!(event.ctrlKey || event.metaKey) || event.key !== (event.shiftKey ? "S" : "s")) return;
    event.preventDefault();
    const request = new XMLHttpRequest();
    request.open("POST", "/notes/7");
    request.send(field.value + (event.shiftKey ? " copy" : ""));
  });
</script>"""
NAME, NOTE = control("textbox", "Nazwa", value=""), control("textbox", "Uwagi", value="")
QUESTION = NativeDialog(kind="confirm", message="Usunąć „Ala” (1)?", accepted=True)
SAVED = Effect(method="POST", pattern="/notes/{id}", status=200, content="json", shape={"ok": "true"})
ARCHIVED = Effect(kind="page", method="POST", pattern="/notes/{id}/archive", status=200, redirect="/")
REMOVE = control("button", "Usuń")
STEPS = {
    "remove": (
        "click",
        REMOVE,
        {
            "effects": [Effect(kind="dialog"), SAVED.replace(pattern="/notes/{id}/remove")],
            "native_dialog": QUESTION,
        },
    ),
    "decline": ("click", REMOVE, {"effects": [], "native_dialog": QUESTION.replace(accepted=False)}),
    "unrecorded remove": ("click", REMOVE, {}),
    "archive": ("click", control("button", "Archiwizuj"), {"effects": [ARCHIVED], "native_dialog": QUESTION}),
    "leave": ("input", NOTE, {"value": "Pilne", "effects": [SAVED.replace(trigger="leaving")]}),
    "unrecorded key": ("key", NAME, {"value": "Ctrl+S"}),
    "prompt": ("click", REMOVE, {"effects": [SAVED], "native_dialog": QUESTION.replace(kind="prompt")}),
    **{key: ("key", NAME, {"value": key, "effects": [SAVED]}) for key in ("Ctrl+S", "Cmd+S", "Ctrl+Shift+S")},
}


class Notes(BaseHTTPRequestHandler):
    def do_GET(self):
        self.answer(200, PAGE % (40 if self.server.fault == "more" else 1), {"Content-Type": "text/html"})

    def do_POST(self):
        body, fault = self.rfile.read(int(self.headers["Content-Length"])).decode(), self.server.fault
        if fault == "500":
            self.answer(500, "Błąd")
        elif fault == "sign-in":
            self.answer(303, "", {"Location": "/logowanie"})
        elif fault == "not ok":
            self.answer(200, '{"ok": false}')
        else:
            self.server.data.append(f"{self.path} {body}")
            is_a_form = self.path.endswith("archive")
            self.answer(*((303, "", {"Location": "/"}) if is_a_form else (200, '{"ok": true}')))

    def answer(self, status, body, headers=None):
        self.send_response(status)
        for name, value in {"Content-Length": len(body.encode()), **(headers or {})}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body.encode())

    def log_message(self, *_):
        pass


@pytest.fixture(scope="module")
def app():
    with ThreadingHTTPServer(("127.0.0.1", 0), Notes) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture(scope="module")
def export(desk, app):
    """Records typing a name and then one more step, and gives that procedure in a format."""
    screen = Screen(url=f"http://127.0.0.1:{app.server_port}/", elements=[NAME, NOTE, REMOVE])
    published = {}

    def exported(name, format):
        if name not in published:
            kind, element, more = STEPS[name]
            typing = did("input", NAME, screen, value="Ala", effects=[])
            (workflow,) = desk.api.record([screen, typing, did(kind, element, screen, **more)])
            published[name] = desk.api.publish(workflow)["id"]
        return desk.api.request("GET", f"procedures/{published[name]}/export/{format}/").content.decode()

    return exported


@pytest.fixture(params=["playwright", "recorder"])
def perform(request, export, regular, tmp_path):
    """Runs an export, and gives its complaint."""

    def replay(name):
        (flow := tmp_path / "flow.json").write_text(export(name, "recorder"))
        command = [on_path("node", "nodejs"), Path(__file__).with_name("replay.mjs"), chromium(), flow, "[]"]
        done = subprocess.run(command, capture_output=True, text=True, check=False)
        return done.stderr if done.returncode else ""

    return (
        replay if request.param == "recorder" else lambda name: run_test(export(name, "playwright"), regular)
    )


def run_test(source, person):
    exec(source, script := {})
    (test,) = (each for name, each in script.items() if name.startswith("test_"))
    with new_tab(person.context) as page:
        try:
            test(page)
        except (AssertionError, pytest.skip.Exception) as error:
            return str(error)
    return ""


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("remove", ["/notes/7/remove Ala"]),
        ("decline", []),
        ("archive", ["/notes/7/archive all=1"]),
        ("leave", ["/notes/7 Pilne"]),
        ("Ctrl+S", ["/notes/7 Ala"]),
        ("Cmd+S", ["/notes/7 Ala"]),
        ("Ctrl+Shift+S", ["/notes/7 Ala copy"]),
        ("unrecorded key", ["/notes/7 Ala"]),
    ],
)
def test_a_script_does_what_was_recorded(app, perform, name, data):
    app.fault, app.data = None, []
    assert (perform(name), app.data) == ("", data)


@pytest.mark.parametrize(
    ("name", "fault", "words"),
    [
        ("remove", "more", "not recorded: Usunąć „Ala” (40)?"),
        ("unrecorded remove", None, "not recorded: Usunąć „Ala” (1)?"),
        ("remove", "500", "with 500"),
        ("remove", "not ok", "ok is not true"),
        ("Ctrl+S", "sign-in", "led to /logowanie"),
        ("archive", "500", "with 500"),
        ("archive", "sign-in", "led to /logowanie"),
        ("unrecorded key", "500", "with 500"),
        ("prompt", None, "needs a person"),
    ],
)
def test_a_script_that_has_done_nothing_fails(app, perform, name, fault, words):
    app.fault, app.data = fault, []
    assert words in perform(name)
    assert app.data == []


def test_a_tests_dialog_may_quote_its_own_value(app, export, regular, monkeypatch):
    app.fault, app.data = None, []
    monkeypatch.setenv("INPUT_NAZWA", "Ola (2)")
    source = export("remove", "playwright")
    assert (run_test(source, regular), app.data) == ("", ["/notes/7/remove Ola (2)"])
    assert source.count("# Changes data. It sent data to the app.") == 1


@pytest.mark.parametrize(
    ("name", "last"), [("remove", ("click", "")), ("Ctrl+Shift+S", ("key", "Ctrl+Shift+S"))]
)
def test_a_flow_with_scripts_is_imported_again(desk, export, name, last):
    file = ("flow.json", export(name, "recorder"))
    (copy,) = desk.api.request("POST", "procedures/import/", files={"files": file}).json()
    steps = desk.api.get(f"procedures/{copy['id']}/")["draft"]["steps"]
    assert [(each["action"], each["value"]) for each in steps] == [("navigate", ""), ("input", ""), last]
