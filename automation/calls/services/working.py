"""The process that drives one run on the server, under the rules of scheduled checks."""

import os
import signal
import sys
import tempfile
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from urllib.parse import urlsplit
from uuid import UUID

from django.db import connection
from django.utils import timezone

from automation.calls.models import ServerRun
from automation.calls.services import server_runs
from automation.runner import command_options, headless
from automation.schedules.services.schedules import setup_for
from core.errors import Forbidden, Refusal
from core.messages import say, sentences
from guidance.runs.services import files
from infra import outages
from infra.outbound.egress_proxy import open_egress_proxy

HEARTBEAT_SECONDS = 3


def work(run_id: UUID, attempt: int) -> None:
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(128 + signal.SIGTERM))
    run = ServerRun.objects.get(pk=run_id, attempt=attempt)
    try:
        with _heartbeat(run):
            outcome, blocked = _drive(run)
    except Refusal as refusal:
        reason = refusal.message
    else:
        if outcome.ending.kind == "needs_approval":
            server_runs.wait_for_approval(run)
            return
        reason = sentences(outcome.shortfall, blocked) if outcome.shortfall else ""
    if server_runs.working(run).exists():
        server_runs.end(run, reason)


def _drive(run: ServerRun) -> tuple[headless.Outcome, str]:
    """Return the outcome, and why the server did not let the browser reach the app, if it did not."""
    execution = run.execution
    if (member := server_runs.member_of(run)) is None:
        raise Forbidden(say("Whoever started it is no longer in this team."))
    login = server_runs.login_for(execution.version.procedure, execution.origin)
    with (
        command_options.ensure_server() as server,
        open_egress_proxy(server) as proxy,
        tempfile.TemporaryDirectory(prefix="stepmark-") as folder,
    ):
        setup = setup_for(login, server) if login else headless.Setup(server, secrets={})
        setup = replace(setup, approves=run.approves, proxy=proxy.url)
        paths = {}
        for each in execution.files.exclude(input=""):
            paths[each.input] = path = Path(folder, str(each.pk), each.name)
            path.parent.mkdir()
            path.write_bytes(files.read(each))
        rules = {"approved": run.approved, "secrets_stay_on": execution.origin, "stops_the_run": False}
        outcome = headless.drive(member, execution, setup, files=paths, **rules)
    return outcome, proxy.refusals.get(urlsplit(execution.origin).hostname or "", "")


@contextmanager
def _heartbeat(run: ServerRun) -> Iterator[None]:
    """Report that this process is alive, and end it once the run has ended or has another."""
    done = threading.Event()

    def beat() -> None:
        while not done.wait(HEARTBEAT_SECONDS):
            with suppress(*outages.CAUSES):
                if not server_runs.working(run).update(seen_at=timezone.now()):
                    os.kill(os.getpid(), signal.SIGTERM)
                    break
            connection.close()

    threading.Thread(target=beat, daemon=True).start()
    try:
        yield
    finally:
        done.set()
