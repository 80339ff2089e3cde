"""The time and memory that a video of 20 steps takes, from the request to the file."""

import io
import time
from pathlib import Path

import av
import pytest

from tests.support.server import deployed

STEPS, MOST_MB = 20, 500
SEED = """
from operations.demo.seed import publish_sample
from teams.models import Membership
publish_sample(Membership.objects.get(), "http://practice.invalid")
"""


@pytest.fixture(scope="module")
def guide(tmp_path_factory):
    """The demo's recorded guide, with its steps repeated."""
    with deployed(tmp_path_factory.mktemp("video"), "embedded") as server:
        api = server.add_user("owner@example.com")
        server.run("shell", "-v0", "-c", SEED)
        path = f"procedures/{api.rows('procedures/')[0]['id']}/"
        steps = api.get(path)["published"]["steps"]
        for at in range(STEPS - len(steps)):
            api.post(f"{path}steps/{steps[at % len(steps)]['id']}/duplicate/")
        yield server, api, path


@pytest.mark.parametrize("format", ["mp4", "gif"])
def test_a_video_is_made_in_less_time_than_it_plays(guide, format):
    server, api, path = guide
    began = time.perf_counter()
    while (answer := api.request("GET", f"{path}draft/export/{format}/")).status_code == 202:
        time.sleep(1)
    spent = time.perf_counter() - began
    status = Path(f"/proc/{server.process.child.pid}/status").read_text()
    peak = int(status.partition("VmHWM:")[2].split()[0]) / 1024
    with av.open(io.BytesIO(answer.content)) as video:
        seconds = max(each.time for each in video.decode(video=0))
    print(f"\n{format}: plays {seconds:.0f} s, made in {spent:.0f} s; the server’s peak is {peak:.0f} MB")
    assert spent < seconds
    assert peak <= MOST_MB
