import json
import subprocess
from contextlib import nullcontext

import pytest

from tests.support.no_words import without_words
from tests.support.server import COMMAND

SAVE = {"role": "button", "name": "保存", "rect_px": [10, 20, 80, 30]}
SEARCH = {"target": {"dom": SAVE}, "elements": [{"role": "button", "name": "取消"}, SAVE]}
LINE = json.dumps(SEARCH, ensure_ascii=False)


@pytest.fixture
def resolve(tmp_path, monkeypatch):
    monkeypatch.setenv("STEPMARK_DATA_DIR", str(tmp_path / "data"))

    def resolve(data, *arguments):
        done = subprocess.run([COMMAND, "resolve", *arguments], input=data, capture_output=True)
        assert not list((tmp_path / "data").glob("*.sqlite3"))
        return done.returncode, [json.loads(line) for line in done.stdout.splitlines()], done.stderr.decode()

    return resolve


def test_each_line_gets_an_answer_in_the_shape_that_the_api_gives(resolve, member):
    empty = SEARCH | {"elements": []}
    code, (found, missing), errors = resolve(f"\ufeff{LINE}\r\n\r\n{json.dumps(empty)}".encode())
    assert (code, errors) == (0, "")
    assert (found["status"], found["index"], found["method"]) == ("found", 1, "dom")
    assert (found["rect_px"], found["candidates"][0]["index"]) == ([10, 20, 80, 30], 1)
    assert (missing["status"], missing["index"], missing["candidates"]) == ("missing", None, [])
    assert [member.send("resolve/", each).json() for each in (SEARCH, empty)] == [found, missing]


def test_a_malformed_line_gets_an_error_and_the_rest_go_on(resolve):
    lines = [
        b'{"target": {',
        b"[1]",
        b'{"elements": []}',
        b'{"target": {}, "elements": [{"rect_px": [1, 2, "wide", 4]}]}',
        '{"target": {"dom": {"name": "Löschen"}}, "elements": []}'.encode("cp1252"),
        b"[" * 5000,
        LINE.replace("取消", "\\ud83d\\u0000").encode(),
    ]
    code, (*faults, last), errors = resolve(b"\n".join(lines))
    fields = ["line", "line", "target", "elements[0].rect_px[2]", "line", "line"]
    assert [(each["line"], each["field"]) for each in faults] == list(enumerate(fields, 1))
    assert "not UTF-8" in faults[4]["error"]
    assert (code, last["index"]) == (1, 1)
    (cause,) = errors.splitlines()
    assert "Line 1: This is not valid JSON" in cause
    assert cause.endswith("(6 lines are malformed.)")


@pytest.mark.parametrize("word_lists", [nullcontext, without_words])
def test_a_button_may_write_and_a_plain_link_does_not(resolve, word_lists):
    def search(control, new="Usuń wszystko", then=None, **more):
        target = {"dom": control | {"name": "Usuń"}, "language": then}
        return {"target": target, "elements": [control | {"name": new}], **more}

    button, link = {"role": "button", "attrs": {"id": "usun"}}, {"role": "link", "attrs": {"href": "/kosz"}}
    searches = [
        ("ambiguous", search(button)),
        ("found", search(button, "USUŃ (3)")),
        ("found", search(link)),
        ("ambiguous", search(link, careful=True)),
        ("ambiguous", search({"role": "link", "attrs": {"href": "#", "id": "usun"}})),
        ("ambiguous", search({"role": "link", "attrs": {"href": "/kosz", "form-method": "post"}})),
        ("ambiguous", search({"tag": "div", "attrs": {"id": "usun"}})),
        ("found", search(button, "削除", then="pl", language="ja")),
        ("ambiguous", search(button, "削除", then="pl", language="pl")),
    ]
    with word_lists():
        code, answers, errors = resolve("\n".join(json.dumps(each) for _, each in searches).encode())
    assert (code, errors) == (0, "")
    assert [each["status"] for each in answers] == [status for status, _ in searches]


def test_a_link_whose_address_is_not_given_is_a_plain_one(member):
    elements = [{"role": "link", "name": "Log in"}, {"role": "button", "name": "Sign out"}]
    search = {"target": {"dom": {"role": "link", "name": "Log out"}}, "elements": elements}
    assert member.send("resolve/", search).json()["index"] == 1


def test_it_reads_a_file_that_powershell_saved(resolve, tmp_path):
    (path := tmp_path / "searches.ndjson").write_text(f"{LINE}\r\n", "utf-16")
    assert resolve(b"", path)[1][0]["index"] == 1
    code, _, errors = resolve(b"", tmp_path / "absent")
    assert (code, "No such file" in errors) == (1, True)


def test_the_api_names_the_field_that_is_wrong(member):
    response = member.send("resolve/", SEARCH | {"elements": [{"name": 7}]})
    assert (response.status_code, response.json()["field"]) == (400, "elements[0].name")
