"""Faults at random moments, while one client records and the extension does a batch of writes."""

import random
import re
import time
from collections import Counter
from contextlib import ExitStack

from tests.support.autopilot_driver import AutopilotDriver
from tests.support.company import company
from tests.support.desk import Desk
from tests.support.processes import wait_for
from tests.support.shop import Shop
from tests.support.typist import recording_all_the_time

KILLS = ["kill_a_server", "kill_a_worker", "kill_redis"]
OTHERS = ["restart_postgres", "empty_redis", "cut_the_sockets", "fill_the_disk"]
ROWS = 3000


def weather(faults, playwright, folder, seed):
    """Fails unless nothing was lost or done twice, and work went on by itself. Gives what was counted."""
    chance = random.Random(seed)
    with ExitStack() as stack:
        firm, shop = stack.enter_context(company(folder)).open(), stack.enter_context(Shop())
        desk = Desk(firm)
        person = desk.open_browser(playwright, folder / "profile")
        stack.enter_context(person.context)
        procedure, autopilot = shop.record(desk, desk.connect(person)), AutopilotDriver(desk, person)
        autopilot.allow(procedure, autopilot="member", batches="member")
        autopilot.opens_batch(
            procedure, "Customer,Note\n" + "".join(f"Ann Lee,Row {at}\n" for at in range(ROWS))
        )
        autopilot.starts_batch(re.compile(r"Start [\d,]+ rows"))
        autopilot.reads("Shall I do it?")
        person.press_in_panel("Yes, for all rows")
        typist = firm.add_user("typist@example.com")

        def pause(most):
            autopilot.panel.wait_for_timeout(chance.uniform(0.2, most) * 1000)

        with recording_all_the_time(typist, folder) as sent:
            for fault in faults:
                pause(2)
                getattr(firm, fault)(chance.randrange(2), lambda: pause(1.5))
            so_far = len(shop.writes)
            person.wait_for(
                lambda: len(shop.writes) > so_far + 1, autopilot.panel.locator("main").inner_text, 120
            )
        (batch,) = desk.api.rows("batches/")
        desk.api.post(f"batches/{batch['id']}/stop/")

        (recording,) = typist.rows("recordings/?author=typist@example.com")
        rows = desk.events_of(recording["id"])
        assert [each["event"]["id"] for each in rows] == list(sent)
        assert all(
            typist.request("GET", each["screenshot"]).content == sent[each["event"]["id"]] for each in rows
        )
        notes = [each["note"] for each in shop.writes]
        assert notes == [f"Row {at}" for at in range(len(notes))]
        jobs = "print(Job.objects.exclude(kind='operations.expire').count())"
        wait_for(lambda: firm.run("shell", "-v0", "-c", jobs) == "0", 120, pause=lambda _: time.sleep(3))
        return {"faults": Counter(faults), "events": len(sent), "writes": len(notes), "log": firm.log}
