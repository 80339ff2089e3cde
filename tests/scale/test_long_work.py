"""An import and an erasure outlive their server, and leave nothing half done or behind."""

import sqlite3
from contextlib import closing

import requests

from tests.support.processes import wait_for
from tests.support.server import DATABASE, Stepmark

GUIDES = 300
MARKER = "Zephyrine Quoll"


def count(server, table):
    with closing(sqlite3.connect(server.data / DATABASE)) as database:
        return database.execute(f"SELECT count(*) FROM {table}").fetchone()[0]


def restart(server):
    server.process.kill()
    server.start()


def test_both_are_killed_half_way_and_end_whole(tmp_path):
    rows = "".join(f"Guide {at} for {MARKER},Write to {MARKER}.\n" for at in range(GUIDES))
    with Stepmark(tmp_path).migrated() as server:
        api = server.add_user("owner@example.com")
        cookies, check = (
            {"stepmark_session": api.session, "stepmark_csrf": "c" * 32},
            {"csrfmiddlewaretoken": "c" * 32},
        )
        files = {"files": ("guides.csv", f"Title,Instruction\n{rows}")}
        page = requests.post(f"{server.url}/procedures/import/", check, files=files, cookies=cookies).url
        wait_for(lambda: count(server, "procedures_procedure") > 20, 120)
        assert (api.rows("procedures/"), api.rows("procedures/trash/")) == ([], [])
        restart(server)
        wait_for(lambda: f"Imported {GUIDES} procedures" in requests.get(page, cookies=cookies).text, 240)
        assert count(server, "procedures_procedure") == GUIDES

        (server.data / "before-upgrade.sqlite3").write_text(MARKER)
        page = api.submit("/settings/data/text/", text=MARKER, erase="").url
        wait_for(lambda: count(server, "procedures_version WHERE title LIKE '%•••'"), 120)
        restart(server)
        wait_for(lambda: "It has been erased" in requests.get(page, cookies=cookies).text, 240)
        files = [each for each in server.data.rglob("*") if each.is_file()]
        assert [each.name for each in files if b"zephyrine" in each.read_bytes().lower()] == []
