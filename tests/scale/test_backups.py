import json
import shutil
import sqlite3
import zipfile
from contextlib import closing

import pytest

from tests.config.test_commands import cause_of
from tests.support.company import company
from tests.support.server import Api, Stepmark, empty_cluster
from tests.support.services import s3
from tests.support.typist import recording_all_the_time


def content_of(path):
    """Its rows and files. A JSON column's keys have no order in PostgreSQL."""
    with zipfile.ZipFile(path) as archive:
        entries = {name: archive.read(name) for name in json.loads(archive.read("stepmark.json"))["digests"]}

    def rows(lines):
        return sorted(json.dumps(json.loads(each), sort_keys=True) for each in lines.splitlines())

    return {name: rows(each) if name.startswith("tables/") else each for name, each in entries.items()}


def fresh(tmp_path, name):
    (tmp_path / name).mkdir()
    return Stepmark(tmp_path / name)


@pytest.fixture(scope="module")
def taken(tmp_path_factory):
    """Under load. With its owner's token, and the events that had been acknowledged before it began."""
    folder = tmp_path_factory.mktemp("backup")
    server = Stepmark(folder).migrated()
    token, *_ = server.seeded("api")
    with server, recording_all_the_time(api := Api(server.url, token), folder, pause=0.05) as sent:
        server.process.wait_until(lambda: len(sent) > 10)
        recording = api.rows("recordings/?status=recording")[0]["id"]
        known = api.rows(f"recordings/{recording}/events/")
        updates = api.request("GET", "/extension/updates.xml").text
        server.run("backup", path := folder / "backup.zip")
        assert len(api.rows(f"recordings/{recording}/events/")) > len(known)
    return path, token, recording, known, sent, updates.split('"')[9]


def assert_it_serves(server, taken):
    _, token, recording, known, sent, extension = taken
    api = Api(server.url, token)
    rows = api.rows(f"recordings/{recording}/events/")
    assert [each["event"]["id"] for each in rows] == list(sent)[: len(rows)]
    assert len(rows) >= len(known)
    assert all(api.request("GET", each["screenshot"]).content == sent[each["event"]["id"]] for each in rows)
    assert len(api.rows("procedures/?q=ticket")) == 1
    assert len(extension) == 32
    assert extension in api.request("GET", "/extension/updates.xml").text
    assert server.run("user", "add", "new@example.com", "--team", "Support", "--role", "member")


def test_a_backup_taken_under_load_restores_to_equal_rows_and_files(taken, tmp_path):
    server = fresh(tmp_path, "new")
    server.run("restore", taken[0])
    server.run("backup", again := tmp_path / "again.zip")
    assert content_of(again) == content_of(taken[0])
    with server:
        assert_it_serves(server, taken)
        assert "already using" in cause_of(server.attempt("restore", taken[0], "--overwrite"))
    assert "--overwrite" in cause_of(server.attempt("restore", taken[0]))
    (stray := server.data / "files/screenshots/stray.png").touch()
    server.run("restore", taken[0], "--overwrite")
    assert ("new@example.com" in server.run("dumpdata", "teams.user"), stray.exists()) == (False, False)


def test_a_backup_does_not_hold_its_key_and_loses_nothing_without_it(taken, tmp_path):
    key = taken[0].with_name("backup.zip.key").read_text()
    with zipfile.ZipFile(taken[0]) as archive:
        assert [name for name in archive.namelist() if key.encode() in archive.read(name)] == []
    server = fresh(tmp_path, "new")
    done = server.attempt("restore", shutil.copy(taken[0], tmp_path))
    assert (done.returncode, "stepmark change-key" in done.stderr) == (0, True)
    server.options["env"]["STEPMARK_OLD_SECRET_KEY"] = key
    server.run("change-key")
    with server:
        assert_it_serves(server, taken)


def test_it_moves_to_postgresql_and_s3(taken, tmp_path, stack):
    firm = stack.enter_context(company(tmp_path, empty_cluster(), **stack.enter_context(s3(tmp_path))))
    firm.run("user", "add", "old@example.com", "--team", "Old", "--role", "owner")
    firm.run("restore", taken[0], "--overwrite")
    firm.run("backup", again := tmp_path / "again.zip")
    assert content_of(again) == content_of(taken[0])
    assert_it_serves(firm.open(), taken)
    assert not (firm.data / "files").exists()
    assert "Stop them all" in cause_of(firm.attempt("restore", taken[0], "--overwrite"))
    assert "Traceback" not in firm.log


def rewritten(source, target, change):
    with zipfile.ZipFile(source) as old, zipfile.ZipFile(target, "w") as new:
        for name in old.namelist():
            if (content := change(name, old.read(name))) is not None:
                new.writestr(name, content)


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (lambda name, content: content + b" " if name.startswith("files/") else content, "has changed"),
        (lambda name, content: None if name == "stepmark.json" else content, "is not a backup"),
        (
            lambda name, content: content.replace(b'"migrations":[', b'"migrations":[["teams","9_new"],'),
            "later Stepmark",
        ),
        (None, "cut short"),
    ],
)
def test_a_bad_backup_is_refused_before_anything_is_touched(taken, tmp_path, change, words):
    server, bad = fresh(tmp_path, "new"), tmp_path / "bad.zip"
    rewritten(taken[0], bad, change) if change else bad.write_bytes(taken[0].read_bytes()[:-500])
    assert words in cause_of(server.attempt("restore", bad))
    assert not (server.data / "files").exists()


def test_an_upgrade_keeps_a_copy_and_an_older_program_refuses_newer_data(taken, tmp_path):
    server = fresh(tmp_path, "old")
    shutil.copytree(taken[0].with_name("data"), server.data)
    server.run("migrate", "composer", "0001")
    assert "before-upgrade.sqlite3" in server.attempt("doctor").stderr
    with closing(sqlite3.connect(server.data / "before-upgrade.sqlite3")) as copy:
        assert "offers_data_of" not in [
            each[1] for each in copy.execute("PRAGMA table_info(composer_template)")
        ]
        assert copy.execute("SELECT count(*) FROM recorder_recordedevent").fetchone()[0] > 10
    with closing(sqlite3.connect(server.data / "stepmark.sqlite3")) as database, database:
        database.execute("INSERT INTO django_migrations VALUES (NULL, 'teams', '9_new', '2030-01-01')")
    assert "A later Stepmark has written this database" in cause_of(server.attempt("serve"))


@pytest.mark.parametrize(
    "damage",
    [
        lambda whole: whole[:200_000],
        lambda whole: b"?" * 99 + whole[99:],
    ],
)
def test_a_damaged_database_is_named_and_replaced(taken, tmp_path, damage):
    server = fresh(tmp_path, "damaged")
    shutil.copytree(taken[0].with_name("data"), server.data, ignore=shutil.ignore_patterns("*-wal", "*-shm"))
    database = server.data / "stepmark.sqlite3"
    database.write_bytes(damage(database.read_bytes()))
    assert "restore --overwrite" in server.attempt("doctor").stdout
    assert "Add --overwrite" in cause_of(server.attempt("restore", taken[0]))
    server.run("restore", taken[0], "--overwrite")
    server.run("backup", tmp_path / "again.zip")
    assert content_of(tmp_path / "again.zip") == content_of(taken[0])


def test_a_backup_of_nothing_or_without_its_files_fails(taken, tmp_path):
    server, path = fresh(tmp_path, "mistyped").migrated(), tmp_path / "backup.zip"
    assert "Nobody has an account here" in server.attempt("backup", path).stderr
    assert not path.exists()
    shutil.rmtree(server.data)
    shutil.copytree(taken[0].with_name("data"), server.data, ignore=shutil.ignore_patterns("screenshots"))
    done = server.attempt("backup", path)
    assert (done.returncode, "without these files" in done.stderr, path.exists()) == (1, True, True)
    assert "screenshots that were tried are not in" in server.attempt("doctor").stdout
