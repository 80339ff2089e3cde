"""`stepmark run`, as an operator calls it. No owner has allowed anything."""

import json

import pytest

from tests.support.server import Stepmark
from tests.support.shop import VALUES, WRITTEN, Shop

INPUTS = [f"--input={key}={value}" for key, value in VALUES.items()]


@pytest.fixture(scope="module")
def procedure(desk, regular, open_shop):
    return open_shop.record(desk, regular, "pin")


@pytest.fixture
def run(desk, procedure, shop, monkeypatch):
    shop.reset("pin")
    monkeypatch.setitem(desk.server.options["env"], "STEPMARK_SECRET_PIN", "tulip-9042")
    return lambda *more: desk.server.attempt("run", procedure["id"], *INPUTS, *more)


def test_it_runs_on_another_origin_with_a_saved_login_and_a_secret_that_is_stored_nowhere(
    run, desk, shop, tmp_path
):
    cookie = {"name": "session", "value": "valid", "domain": "127.0.0.1", "path": "/"}
    (login := tmp_path / "login.json").write_text(json.dumps({"cookies": [cookie]}), encoding="utf-8-sig")
    with Shop() as staging:
        staging.reset("pin", "locked")
        done = run("--yes", "--json", f"--origin={staging.url}", f"--login={login}")
        assert (done.returncode, staging.writes) == (0, [WRITTEN | {"pin": "tulip-9042"}]), done.stderr
    assert json.loads(done.stdout)["outcomes"] == ["verified"] * 6
    assert shop.writes == []
    assert not [
        each for each in desk.server.data.rglob("*") if each.is_file() and b"tulip-9042" in each.read_bytes()
    ]


def test_without_yes_it_stops_before_the_write(run, shop):
    done = run()
    assert (done.returncode, done.stdout, shop.writes) == (1, "", [])
    assert done.stderr.splitlines()[-1] == (
        "stepmark: Stopped before step 6 of 6, Click “Save”: it needs approval. Give --yes to approve it."
    )


@pytest.mark.parametrize(
    ("fault", "code", "words"), [("silent", 4, "does not say"), ("locked", 1, "asks for a sign-in")]
)
def test_what_is_not_verified_is_a_failure_with_its_cause(run, shop, fault, code, words):
    shop.reset("pin", fault)
    done = run("--yes", "--timeout=6")
    assert done.returncode == code
    assert words in done.stderr.splitlines()[-1]


@pytest.mark.parametrize(
    ("option", "words"),
    [
        ("--input=colour=red", "Its inputs are: customer, note, pin."),
        ("--input=pin=1", "Set STEPMARK_SECRET_PIN."),
        ("--login=nowhere.json", "Cannot read nowhere.json"),
    ],
)
def test_a_bad_option_is_named(run, option, words):
    done = run(option)
    assert done.returncode == 1
    assert words in done.stderr


def test_an_imported_flow_runs_with_no_server(shop, tmp_path):
    steps = [
        {"type": "navigate", "url": f"{shop.url}/customers"},
        {"type": "click", "selectors": [["aria/Cy Diaz"]], "offsetX": 1, "offsetY": 1},
        {"type": "change", "selectors": [["aria/Note"]], "value": "From a flow"},
        {"type": "keyDown", "key": "Enter"},
        {"type": "keyUp", "key": "Enter"},
        {"type": "waitForElement", "selectors": [["text/was saved"]]},
    ]
    (flow := tmp_path / "flow.json").write_text(json.dumps({"title": "Note", "steps": steps}))
    alone = Stepmark(tmp_path).migrated()
    alone.run("user", "add", "ops@example.com", "--team=Ops", "--role=owner")
    done = alone.attempt("run", alone.run("import", flow, "--team=Ops").strip(), "--yes")
    assert (done.returncode, done.stdout) == (0, "“Note” is done, and every step was verified.\n"), (
        done.stderr
    )
    assert shop.writes == [{"customer": "Cy Diaz", "note": "From a flow", "plan": "Free", "pin": ""}]
