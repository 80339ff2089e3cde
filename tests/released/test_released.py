"""What each release stored still opens, and what it promised still holds."""

import json
import zipfile
from contextlib import ExitStack
from pathlib import Path

import pytest
import requests

from tests.released.surface import breaking_changes, current_surface
from tests.support.server import Stepmark
from tests.support.services import postgres, redis

each_release = pytest.mark.parametrize(
    "release", sorted(Path(__file__).parent.glob("[0-9]*")), ids=lambda each: each.name
)


@each_release
def test_no_route_message_field_or_option_has_gone_or_demands_more(release):
    assert breaking_changes((release / "surface.txt").read_text().splitlines(), current_surface()) == []


@pytest.fixture(params=["sqlite", "postgresql"])
def server(request, tmp_path):
    """Yield a Stepmark with an empty database, not yet started."""
    with ExitStack() as stack:
        environment = {}
        if request.param == "postgresql":
            environment["DATABASE_URL"] = stack.enter_context(postgres()).url
            environment["REDIS_URL"] = stack.enter_context(redis(tmp_path)).url
        yield Stepmark(tmp_path, **environment)


@each_release
def test_its_backup_and_its_bundle_open_whole(release, server, tmp_path):
    server.run("restore", release / "backup.zip")
    server.run("backup", tmp_path / "now.zip")
    with zipfile.ZipFile(release / "backup.zip") as then, zipfile.ZipFile(tmp_path / "now.zip") as now:
        for name in json.loads(then.read("stepmark.json"))["digests"]:
            if name.startswith("tables/"):
                assert now.read(name).count(b"\n") >= then.read(name).count(b"\n"), name
            elif name.startswith("keys/"):
                assert (tmp_path / "now.zip.key").read_bytes() == then.read(name)
            else:
                assert now.read(name) == then.read(name)
        clear = [
            json.loads(then.read(f"tables/{each}.ndjson"))["secret"]
            for each in ("procedures_publiclink", "outbound_webhook")
        ]
        stored = [
            *map(now.read, now.namelist()),
            *(each.read_bytes() for each in server.data.glob("*.sqlite3*")),
        ]
        assert [each for each in clear if each.encode() in b"".join(stored)] == []
        webhook = json.loads(then.read("tables/outbound_webhook.ndjson"))["id"]
    with server:
        api = server.add_user("owner@support.example")
        assert requests.get(f"{server.url}/shared/{clear[0]}/").ok
        page = requests.get(
            f"{server.url}/settings/webhooks/{webhook}/", cookies={"stepmark_session": api.session}
        )
        assert clear[1] in page.text
        addresses = (release / "addresses.txt").read_text().splitlines()
        assert [each for each in addresses if not api.request("GET", each).ok] == []
        runs = [each["id"] for each in api.rows("executions/")]
        assert runs
        for each in runs:
            server.run("replay", each)
        (original,) = api.rows("procedures/?published=true")
        copy = api.get(f"procedures/{server.run('import', release / 'bundle.zip', '--team', 'Support')}/")
        steps = [each["published"]["steps"] for each in (copy, api.get(f"procedures/{original['id']}/"))]
        imported, exported = ([(step["instruction"], step["target"]) for step in each] for each in steps)
        assert imported == exported
