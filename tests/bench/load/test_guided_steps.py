"""What a guided step costs, and how many people one process guides. The clients share its machine."""

import asyncio
import socket
import sys
import time
from pathlib import Path
from types import SimpleNamespace

import pytest

from tests.bench.load.crowd import (
    FIRST,
    STEPS,
    add_owner_and_procedure,
    ask,
    memory_of,
    open_socket,
    run_guided,
)
from tests.support.processes import Process, free_port
from tests.support.server import Stepmark, deployed, empty_cluster
from tests.support.services import postgres, redis

ROUNDS, RUNS = 4, 25
# Long enough for whatever the server does after it has answered.
REST_SECONDS = 0.02
# These are a little worse than the figures in docs/benchmarks.md.
MOST_TIMES_THE_FLOOR = 9
PEOPLE, MOST_P99_MS = 200, 250


def cpu_ms(pid):
    """Return a process's CPU time from its Linux CPU clock."""
    return 1000 * time.clock_gettime(~pid << 3 | 2)


async def cost_of_steps(api, procedure, pids):
    """Return the CPU time that the processes spend on a step. A run's end counts, and its start does not."""
    spent = 0
    async with await open_socket(api) as client:
        for _ in range(RUNS):
            run = {"execution": (await ask(client, "run.start", procedure=procedure))["execution"]}
            await ask(client, "run.screen", screen=FIRST, **run)
            await asyncio.sleep(REST_SECONDS)
            began = sum(map(cpu_ms, pids()))
            for action, ref, screen in STEPS:
                await ask(client, "run.action", action=action, ref=ref, **run)
                view = await ask(client, "run.screen", screen=screen, **run)
                await asyncio.sleep(REST_SECONDS)
            spent += sum(map(cpu_ms, pids())) - began
            assert view["status"] == "completed"
    return spent / RUNS / len(STEPS)


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def test_cpu_for_a_step_beside_the_floor(tmp_path):
    command = [sys.executable, Path(__file__).with_name("bare_socket.py"), port := free_port()]
    floor = SimpleNamespace(url=f"http://127.0.0.1:{port}", token="")
    with (
        Process(command, tmp_path / "bare.log", cwd=tmp_path) as bare,
        deployed(tmp_path, "embedded") as server,
    ):
        bare.wait_until(lambda: is_listening(port))
        api, procedure = add_owner_and_procedure(server)
        ours = theirs = 0
        for _ in range(ROUNDS):
            theirs += asyncio.run(cost_of_steps(floor, "", lambda: [bare.child.pid])) / ROUNDS
            ours += asyncio.run(cost_of_steps(api, procedure, lambda: [server.process.child.pid])) / ROUNDS
    print(f"\nA step takes {ours:.1f} ms of CPU, and the floor {theirs:.2f} ms: {ours / theirs:.1f}×")
    assert ours <= MOST_TIMES_THE_FLOOR * theirs


def test_cpu_for_a_step_on_postgresql_and_redis(tmp_path):
    def with_children(service):
        pid = service.process.child.pid
        return lambda: [pid, *map(int, Path(f"/proc/{pid}/task/{pid}/children").read_text().split())]

    with postgres(empty_cluster()) as database, redis(tmp_path) as broker:
        server = Stepmark(tmp_path, DATABASE_URL=database.url, REDIS_URL=broker.url)
        with server.spawn("worker"), server:
            api, procedure = add_owner_and_procedure(server)
            for name, service in {"The server": server, "PostgreSQL": database, "Redis": broker}.items():
                spent = asyncio.run(cost_of_steps(api, procedure, with_children(service)))
                print(f"\n{name}: {spent:.2f} ms of CPU for a step", end="")


@pytest.mark.parametrize("mode", ["embedded", "scaled"])
def test_guided_runs_at_once(tmp_path, mode):
    with deployed(tmp_path, mode) as server:
        api, procedure = add_owner_and_procedure(server)
        for people in (200, 300, 400, 1000):
            tally = run_guided(api, procedure, people, 5, 40)
            print(f"\n{mode}, {people} people: {tally}; {memory_of(server.process) // 1024} MB", end="")
            assert not tally.errors
            if mode == "embedded" and people == PEOPLE:
                assert (tally.ms(99) <= MOST_P99_MS, tally.refused) == (True, 0)
