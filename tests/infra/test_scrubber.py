"""The scrubber removes deleted text from an SQLite file that is in use, and changes nothing else."""

import random
import sqlite3
import subprocess
import sys
import time
from contextlib import closing

import pytest

from core import limits
from infra.sqlite import scrubber

NAME = "Zephyrine"


def connect(path):
    database = sqlite3.connect(path, timeout=30, isolation_level=None)
    database.executescript("PRAGMA journal_mode=WAL; PRAGMA secure_delete=ON; PRAGMA synchronous=OFF")
    return closing(database)


def write_and_erase(database):
    """Fill a table in an order that rebalances its pages, then erase the name. Return the table's rows."""
    chance = random.Random(1)
    database.executescript(
        "CREATE TABLE notes (id PRIMARY KEY, title, body); CREATE INDEX t ON notes (title)"
    )
    for at in range(3000):
        database.execute("INSERT INTO notes VALUES (?, ?, '')", [at, f"{chance.random()} {NAME}"])
        # The longest bodies take overflow pages, whose text must not be taken for a page's header.
        body = "\r" * chance.choice([0, 80, 300] * 20 + [9000])
        database.execute("UPDATE notes SET body = ? WHERE id = ?", [body, chance.randint(0, at)])
    database.execute("UPDATE notes SET title = replace(title, ?, '')", [NAME])
    database.execute("PRAGMA wal_checkpoint(TRUNCATE)")
    return {each[0]: each for each in database.execute("SELECT * FROM notes")}


def count_copies(folder):
    """Count in another process, since closing a file here would drop this process's locks on it."""
    found = subprocess.run(["grep", "-rao", NAME, folder], capture_output=True, check=False)
    return found.stdout.count(b"\n")


@pytest.mark.parametrize("auto_vacuum", ["NONE", "INCREMENTAL"])
def test_no_copy_is_left_and_concurrent_writes_are_kept(tmp_path, auto_vacuum):
    path, chance = tmp_path / "notes.sqlite3", random.Random(2)
    with connect(path) as database:
        database.executescript(f"PRAGMA auto_vacuum={auto_vacuum}; VACUUM; PRAGMA wal_autocheckpoint=5")
        rows = write_and_erase(database)
        assert count_copies(tmp_path), "secure_delete alone left nothing, so this test shows nothing"

        def write():
            at, body = chance.randrange(len(rows)), "x" * chance.randrange(400)
            database.execute("UPDATE notes SET body = ? WHERE id = ?", [body, at])
            rows[at] = (*rows[at][:2], body)

        with subprocess.Popen([sys.executable, "-m", scrubber.__name__, path]) as process:
            while process.poll() is None:
                write()
                time.sleep(0.002)
        for _ in range(3000):  # These would write back what the connection had cached.
            write()
        assert (process.returncode, count_copies(tmp_path)) == (0, 0)
        assert database.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
        assert {each[0]: each for each in database.execute("SELECT * FROM notes")} == rows


def test_a_long_reader_is_reported(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "SCRUB_WAIT_SECONDS", 0.1)
    with connect(path := tmp_path / "notes.sqlite3") as writer, connect(path) as reader:
        writer.execute("CREATE TABLE notes (title)")
        reader.execute("BEGIN").execute("SELECT * FROM notes").fetchall()
        writer.execute("INSERT INTO notes VALUES ('new')")
        with pytest.raises(SystemExit, match=str(scrubber.BLOCKED_EXIT_CODE)):
            scrubber.main(str(path))
