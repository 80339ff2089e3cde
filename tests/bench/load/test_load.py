"""One server process under load from loopback. The clients share its machine."""

import asyncio
import io
import json
import sqlite3
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path
from statistics import median

import requests
from PIL import Image

from tests.bench.load.crowd import Tally, add_owner_and_procedure, memory_of, open_socket, run_guided
from tests.support.builders import click, data_url
from tests.support.processes import ROOT, Process, answers, free_port
from tests.support.server import deployed


def test_idle_sockets(tmp_path):
    with deployed(tmp_path, "embedded") as server:
        api, _ = add_owner_and_procedure(server)

        async def hold():
            before, sockets = memory_of(server.process), []
            for wanted in (2000, 10_000):
                while len(sockets) < wanted:
                    sockets += await asyncio.gather(*(open_socket(api) for _ in range(50)))
                each = (memory_of(server.process) - before) / wanted
                await sockets[0].send('{"type": "ping"}')
                assert json.loads(await sockets[0].recv()) == {"type": "pong"}
                print(f"\n{wanted} idle sockets: {each:.0f} KB each")
                assert each < 100

        asyncio.run(hold())


def test_ingest_beside_a_bare_view(tmp_path):
    page, pictures = Image.open(ROOT / "operations/demo/sample/4.jpg").convert("RGB"), []
    for at in range(600):
        page.putpixel((0, 0), (at % 256, at // 256, 0))
        page.save(output := io.BytesIO(), "PNG", compress_level=3)
        pictures.append(data_url(output.getvalue()))

    def rate_of(url, token):
        tally = Tally()

        def record(client):
            with requests.Session() as session:
                for at in range(client, len(pictures), 4):
                    body, began = (
                        click(f"client {client}", at=at) | {"screenshot": pictures[at]},
                        time.perf_counter(),
                    )
                    session.post(
                        f"{url}/ingest", json=body, headers={"Authorization": f"Bearer {token}"}
                    ).raise_for_status()
                    tally.seconds.append(time.perf_counter() - began)

        began = time.perf_counter()
        with ThreadPoolExecutor(4) as clients:
            list(clients.map(record, range(4)))
        rate = len(pictures) / (time.perf_counter() - began)
        print(f"\n{rate:.0f} a second, p50 {tally.ms(50):.0f} ms, p99 {tally.ms(99):.0f} ms")
        return rate

    port = free_port()
    with Process(
        [sys.executable, Path(__file__).with_name("bare.py"), port], tmp_path / "bare.log", cwd=tmp_path
    ) as bare:
        bare.wait_until(lambda: answers(f"http://127.0.0.1:{port}/"))
        theirs = rate_of(f"http://127.0.0.1:{port}", "")
    with deployed(tmp_path, "embedded") as server:
        ours = rate_of(server.url, server.add_user("owner@example.com").token)
        size = len(pictures[0]) * 3 // 4096
        print(f"{ours / theirs:.0%} of that, at {size} KB each; {memory_of(server.process) // 1024} MB")


def copy_rows(database, table, count, where="1", **changes):
    """Insert copies of a row. `changes` are SQL expressions, in which `n` numbers the copies."""
    columns = [each[1] for each in database.execute(f"PRAGMA table_info({table})")]
    values = ", ".join(
        ({"id": "lower(hex(randomblob(16)))"} | changes).get(each, f'old."{each}"') for each in columns
    )
    numbers = f"WITH RECURSIVE copies(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM copies WHERE n < {count})"
    database.execute(f"{numbers} INSERT INTO {table} SELECT {values} FROM {where}")


def test_portal_pages_with_a_million_events(tmp_path):
    with deployed(tmp_path, "embedded") as server:
        api, procedure = add_owner_and_procedure(server)
        (recording,) = api.rows("recordings/")
        own = f"/recordings/{recording['id']}/"
        pages = [
            "/",
            "/recordings/",
            own,
            f"{own}timeline/",
            "/discover/",
            "/procedures/",
            f"/procedures/{procedure}/",
            "/runs/",
        ]
        times = {}
        for total, more in ((100_000, 100_000), (1_000_000, 900_000)):
            with closing(sqlite3.connect(server.data / "stepmark.sqlite3", timeout=60)) as database, database:
                first = "(SELECT * FROM {} ORDER BY rowid LIMIT 1) old, copies"
                name = f"'{total} ' || n"
                copy_rows(
                    database,
                    "recorder_recording",
                    more // 100,
                    first.format("recorder_recording"),
                    session_id=name,
                    event_count="100",
                )
                new = first.format("recorder_recordedevent")
                new += f", recorder_recording new WHERE new.session_id LIKE '{total} %'"
                copy_rows(
                    database, "recorder_recordedevent", 100, new, recording_id="new.id", key="n", seq="n"
                )
                assert database.execute("SELECT count(*) FROM recorder_recordedevent").fetchone() == (
                    total + 3,
                )
            times[total] = {each: [] for each in pages}
            for page in pages * 21:
                answer = requests.get(server.url + page, cookies={"stepmark_session": api.session})
                answer.raise_for_status()
                times[total][page].append(answer.elapsed.total_seconds() * 1000)
        for page in pages:
            few, many = (median(each[page]) for each in times.values())
            print(f"\n{page[:14]:14} {few:.0f} ms, then {many:.0f} ms: {many / few:.1f}×", end="")


def test_a_guided_step_while_model_jobs_wait(tmp_path, model):
    with deployed(tmp_path, "embedded", OPENAI_BASE_URL=model.url) as server:
        api, procedure = add_owner_and_procedure(server)
        idle, answer = run_guided(api, procedure, 1, 0.1, 15), model.behave
        model.behave = lambda request: (model.closing.wait(5), answer(request))[1]
        for at in range(1200):
            api.post("/ingest", click(at=at))
        busy = run_guided(api, procedure, 1, 0.1, 15)
        waiting = int(server.run("shell", "-v0", "-c", "print(Job.objects.filter(queue='model').count())"))
        print(f"\nidle: {idle}\nwith {waiting} model jobs: {busy}: {busy.ms(50) / idle.ms(50):.1f}× at p50")
        model.closing.set()
        assert waiting >= 1000
