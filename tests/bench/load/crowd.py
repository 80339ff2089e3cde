"""Simulates many people on sockets, each guided through the same task again and again."""

import asyncio
import json
import random
import time
import uuid
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
from websockets.asyncio.client import connect

from tests.support.builders import control, create_ticket, form, tickets

# With the task's own, about as many controls as a page of an admin has.
REST = [
    control("link", f"Section {name}", href=f"/{name}", rect=(0, 30 * at, 99, 20))
    for at, name in enumerate(a + b for a in "abcdefghij" for b in "klmnopqrst")
]


def with_other_controls(screen):
    return screen.replace(elements=[*screen.elements, *REST]).as_json()


FIRST = with_other_controls(tickets())
STEPS = [
    ("click", "New ticket", with_other_controls(form())),
    ("input", "Subject", with_other_controls(form("Laptop"))),
    ("click", "Save", with_other_controls(tickets("Laptop"))),
]


@dataclass
class Tally:
    """The times and errors of steps. A step lasts from its action until the next step is shown."""

    seconds: list = field(default_factory=list)
    errors: list = field(default_factory=list)
    starts: list = field(default_factory=list)
    """The seconds from asking for a run until its first step is shown."""
    refused: int = 0
    """The runs that the server was too busy to start. Their people wait as long as a run takes."""

    def ms(self, percentile):
        return 1000 * float(np.percentile(self.seconds, percentile))

    def __str__(self):
        times = f"p50 {self.ms(50):.0f} ms, p99 {self.ms(99):.0f} ms"
        runs = f"{self.refused} runs refused, p99 of a start {np.percentile(self.starts, 99):.2f} s"
        return f"{len(self.seconds)} steps, {times}, {len(self.errors)} errors, {runs}"


def memory_of(process):
    """Return the resident memory in kilobytes."""
    return int(Path(f"/proc/{process.child.pid}/status").read_text().partition("VmRSS:")[2].split()[0])


async def open_socket(api):
    socket = await connect(f"ws{api.url[4:]}/ws/v1/client/", proxy=None, open_timeout=60, ping_interval=None)
    await socket.send(json.dumps({"type": "hello", "protocol": 1, "token": api.token}))
    assert json.loads(await socket.recv())["type"] == "welcome"
    return socket


async def ask(socket, kind, **fields):
    await socket.send(json.dumps({"type": kind, "id": (own := str(uuid.uuid4())), **fields}))
    async with asyncio.timeout(60):
        while (answer := json.loads(await socket.recv())).get("reply_to") != own:
            pass
    assert answer["type"] == "run.view" or (kind, answer["status"]) == ("run.start", 503), answer
    return answer


async def simulate_person(api, procedure, pace, until, tally):
    await asyncio.sleep(random.uniform(0, len(STEPS) * pace))
    async with await open_socket(api) as socket:
        while True:
            began = time.perf_counter()
            if (started := await ask(socket, "run.start", procedure=procedure))["type"] == "error":
                tally.refused += 1
                await asyncio.sleep(len(STEPS) * pace)
                if time.monotonic() > until:
                    return
                continue
            run = {"execution": started["execution"]}
            await ask(socket, "run.screen", screen=FIRST, **run)
            tally.starts.append(time.perf_counter() - began)
            for number, (action, ref, screen) in enumerate(STEPS, 1):
                await asyncio.sleep(pace * random.uniform(0.9, 1.1))
                if time.monotonic() > until:
                    return
                began = time.perf_counter()
                await ask(socket, "run.action", action=action, ref=ref, **run)
                view = await ask(socket, "run.screen", screen=screen, **run)
                tally.seconds.append(time.perf_counter() - began)
                assert view["status"] == "completed" if number == len(STEPS) else view["step"]["highlight"]


def run_guided(api, procedure, people, pace, seconds):
    async def everyone():
        tally, until = Tally(), time.monotonic() + seconds
        ends = await asyncio.gather(
            *(simulate_person(api, procedure, pace, until, tally) for _ in range(people)),
            return_exceptions=True,
        )
        tally.errors += filter(None, ends)
        return tally

    return asyncio.run(everyone())


def add_owner_and_procedure(server):
    api = server.add_user("owner@example.com")
    procedure = api.publish(api.record(create_ticket())[0])["id"]
    run_guided(api, procedure, 1, 0.02, 2)
    return api, procedure
