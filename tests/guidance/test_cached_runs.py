"""A socket keeps its run between messages, and must still notice whatever was changed elsewhere."""

import asyncio
import threading
import uuid

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from core import limits
from core.errors import Forbidden, NotFound, Unauthorized
from core.protocol.messages import read_message
from core.screen.text_eraser import Eraser
from guidance.engine.observations import Pressed
from guidance.runs import consumers
from guidance.runs.client import Client
from guidance.runs.consumers import ClientConsumer
from guidance.runs.models import AutomationPermission, Execution
from guidance.runs.services import executions
from guidance.runs.services.permissions import STOPPED
from guidance.runs.services.replay import first_difference
from infra.threads import ThreadPool
from recorder.services.redaction import erase_from
from teams.models import Site, Team
from teams.services.tokens import create_token
from tests.support.builders import create_ticket, form, tickets


class Socket:
    """A consumer without its transport, so that no broadcast reaches it."""

    def __init__(self, editor):
        self.consumer, procedure = ClientConsumer(), editor.publish(editor.draft(create_ticket()))
        self.consumer.token, self.consumer.channel_name = create_token(editor.member, "Laptop"), "socket"
        self.consumer.client, self.site, self.id = Client(["act"], "browser"), procedure.site, None
        self.id = self.send("start", procedure=procedure.pk).execution
        self.sees(tickets())

    def send(self, kind, **fields):
        message = {"type": f"run.{kind}", "id": str(uuid.uuid4()), "execution": self.id} | fields
        return self.consumer._handle(read_message(message))

    def sees(self, screen):
        return self.send("screen", screen=screen.as_json())

    @property
    def stored(self):
        return Execution.objects.get(pk=self.id)


@pytest.fixture
def socket(editor):
    return Socket(editor)


def test_a_step_reads_neither_the_run_nor_its_steps_again(socket):
    with CaptureQueriesContext(connection) as queries:
        socket.send("action", action="click", ref="New ticket")
        assert socket.sees(form()).step.highlight == "Subject"
    reads = " ".join(each["sql"] for each in queries if each["sql"].startswith("SELECT"))
    assert not any(f'_{table}"' in reads for table in ("execution", "step", "logentry", "seenscreen"))
    assert socket.stored.state.index == 1
    assert first_difference(socket.stored) is None


def test_a_message_is_computed_again_after_a_change_from_elsewhere(socket):
    executions.report(socket.stored, Pressed(button="skip", step=0))
    view = socket.sees(form())
    assert (view.skipped, view.step.highlight) == (1, "Subject")
    assert socket.stored.log.count() == view.revision
    assert first_difference(socket.stored) is None


def test_a_repeated_message_is_logged_once(socket):
    for _ in range(2):
        socket.send("action", id="twice", action="click", ref="Reports")
    assert socket.stored.log.filter(message_id="twice").count() == 1


def test_a_cached_run_does_not_write_erased_text_back(socket):
    socket.send("action", action="click", ref="New ticket")
    socket.sees(form("Marigold Finch"))
    assert "Marigold" in str(socket.stored.snapshot)
    erase_from(Execution.objects.all(), Eraser(["Marigold Finch"]), "snapshot")
    socket.send("action", action="click", ref="Cancel")
    assert "Marigold" not in str(socket.stored.snapshot)


@pytest.mark.parametrize(
    ("change", "refusal"),
    [
        (lambda socket, editor: editor.member.tokens.all().delete(), Unauthorized),
        (lambda socket, editor: Site.objects.update(capture=Site.Capture.NEVER), Forbidden),
        (lambda socket, editor: socket.stored.delete(), NotFound),
    ],
    ids=["revoked token", "site never recorded", "deleted run"],
)
def test_the_next_message_is_refused(socket, editor, change, refusal):
    change(socket, editor)
    with pytest.raises(refusal):
        socket.sees(form())


def test_the_stop_switch_holds_the_autopilot_at_the_next_message(socket):
    AutomationPermission.objects.create(
        team=socket.site.team, site=socket.site, feature="autopilot", role="member"
    )
    assert socket.send("press", button="auto", inputs={"subject": "Laptop"}).pilot.act
    Team.objects.update(automation_is_stopped=True)
    pilot = socket.sees(tickets()).pilot
    assert (pilot.status, pilot.reason, pilot.act) == ("held", STOPPED, None)


def test_a_pool_has_time_for_new_work_only_while_a_thread_is_free():
    async def answers():
        pool, release = ThreadPool(1), threading.Event()
        call = asyncio.create_task(pool(release.wait))
        await asyncio.sleep(0)
        while_busy = await pool.wait_until_idle(0.05)
        release.set()
        await call
        return while_busy, await pool.wait_until_idle(30)

    assert asyncio.run(answers()) == (False, True)


def test_a_busy_process_refuses_a_new_run_and_serves_one_under_way(socket, monkeypatch):
    monkeypatch.setattr(consumers, "in_thread", pool := ThreadPool(1))
    monkeypatch.setattr(limits, "RUN_START_SECONDS", 0.05)
    start = {"type": "run.start", "id": "new", "procedure": str(socket.stored.version.procedure_id)}

    async def refusal():
        release = threading.Event()
        call = asyncio.create_task(pool(release.wait))
        await asyncio.sleep(0)
        with pytest.raises(consumers.Overloaded, match="too busy") as raised:
            await socket.consumer._reply(read_message(start), is_slow=False)
        release.set()
        await call
        return raised.value

    assert asyncio.run(refusal()).status == 503
    assert Execution.objects.count() == 1
    assert socket.sees(tickets()).step.highlight
