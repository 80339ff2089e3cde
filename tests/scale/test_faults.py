import random

from tests.support import faults
from tests.support.builders import click
from tests.support.processes import wait_for
from tests.support.server import Stepmark


def test_each_fault_loses_nothing_and_repeats_nothing_and_work_goes_on(playwright, tmp_path):
    kinds = [*faults.KILLS, *faults.OTHERS]
    random.Random(1).shuffle(kinds)
    assert faults.weather(kinds, playwright, tmp_path, seed=1)["events"] > 20


def test_a_model_that_hangs_holds_up_no_other_job_and_its_own_are_done_once_it_answers(tmp_path, model):
    answer, model.behave = model.behave, lambda request: model.closing.wait() and answer(request)
    settings = {"OPENAI_BASE_URL": model.url, "STEPMARK_WORKER_THREADS": "2"}
    with Stepmark(tmp_path, **settings).migrated() as server:
        api = server.add_user("owner@example.com")
        for at in range(10):
            api.post("/ingest", click(at=at))
        wait_for(lambda: len(model.requests) == 2)
        started = api.request("POST", "imports/", data=b'{"type": "click"}').json()
        wait_for(lambda: api.get(f"imports/{started['id']}/")["recording"])
        assert len(model.requests) == 2
        model.closing.set()
        wait_for(lambda: len(model.requests) >= 10)
