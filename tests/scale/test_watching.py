"""What an operator sees: probes, metrics, the log and `doctor`."""

import errno
import json
import logging
import signal

import requests
from prometheus_client.parser import text_string_to_metric_families

from infra import logs
from tests.support.builders import click
from tests.support.processes import wait_for
from tests.support.server import Stepmark, empty_cluster
from tests.support.services import postgres, redis


def test_probes_metrics_and_doctor_tell_of_each_outage_and_a_worker_finishes_its_job(tmp_path, stack, model):
    database, queue = stack.enter_context(postgres(empty_cluster())), stack.enter_context(redis(tmp_path))
    answer, model.behave = model.behave, lambda request: model.closing.wait() and answer(request)
    settings = {
        "STEPMARK_METRICS_TOKEN": "for-prometheus",
        "STEPMARK_LOG_FORMAT": "json",
        "OPENAI_BASE_URL": model.url,
    }
    server = stack.enter_context(
        Stepmark(tmp_path, DATABASE_URL=database.url, REDIS_URL=queue.url, **settings)
    )
    api = server.add_user("owner@example.com")

    def ask(path, **headers):
        return requests.get(server.url + path, headers={"Host": "10.0.0.7"} | headers)

    def figure(name, **labels):
        families = text_string_to_metric_families(ask("/metrics", Authorization="Bearer for-prometheus").text)
        samples = (each for family in families for each in family.samples)
        return sum(
            each.value for each in samples if each.name == name and labels.items() <= each.labels.items()
        )

    api.post("/ingest", click())
    assert ask("/metrics").status_code == 401
    assert figure("stepmark_request_seconds_count", route="ingest", status="2xx") == 1
    assert figure("stepmark_jobs", queue="model", status="waiting") == 1

    worker = stack.enter_context(server.spawn("worker", "--queues", "model"))
    wait_for(lambda: model.requests)
    worker.child.terminate()
    wait_for(lambda: "Stopping" in worker.output)
    model.closing.set()
    assert worker.child.wait(30) == 0
    assert figure("stepmark_jobs", queue="model", status="running") == 0

    queue.end()
    assert "Redis does not answer" in server.attempt("doctor").stdout
    database.end(signal.SIGINT)
    assert [ask(each).status_code for each in ("/livez", "/healthz")] == [200, 503]
    assert figure("stepmark_request_seconds_count", route="ingest", status="2xx") == 1
    assert api.request("GET", "me/").status_code == 503
    assert "Check DATABASE_URL" in server.attempt("doctor").stdout
    database.start()
    wait_for(lambda: ask("/healthz").ok)
    entries = [json.loads(each) for each in server.process.output.splitlines() if each.startswith("{")]
    assert any(each["logger"] == "infra.outages" for each in entries)


def test_a_full_disk_is_named_and_leaves_no_file(owner, settings, monkeypatch):
    def fsync(file):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr("os.fsync", fsync)
    refused = owner.send("/ingest", click())
    assert (refused.status_code, "No space left" in refused.json()["detail"]) == (503, True)
    assert not [each for each in settings.MEDIA_ROOT.rglob("*") if each.is_file()]
    assert [owner.api.get(each).status_code for each in ("/livez", "/healthz")] == [200, 503]


def test_the_log_has_no_secret(owner, settings):
    secrets = [owner.token, settings.SECRET_KEY, "hunter2", "one-time"]
    message = f"{secrets[0]} {secrets[1]} at postgres://me:hunter2@db/x for /welcome/one-time/"
    record = logging.makeLogRecord({"msg": message, "exc_info": (ValueError, ValueError(message), None)})
    for written in (logs.Text().format(record), logs.Json().format(record)):
        assert ("@db/x" in written, [each for each in secrets if each in written]) == (True, [])


def test_djangos_deployment_check_is_clean_behind_tls(tmp_path):
    server = Stepmark(tmp_path, STEPMARK_URL="https://stepmark.example")
    assert "no issues" in server.run("check", "--deploy", "--fail-level", "WARNING")
