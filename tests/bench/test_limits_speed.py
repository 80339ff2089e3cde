"""What folder limits add to the library and to search, for a member of many groups."""

import json
import re
import statistics
import time

import pytest
import requests

from tests.bench.test_search_speed import FILL, ROUNDS, guide, queries
from tests.support.server import deployed

PROCEDURES, FOLDERS, GROUPS, OWN_GROUPS = 10_000, 500, 100, 50
ARRANGE = f"""
from random import Random
from django.db import connection
from procedures.models import Folder, Procedure
from teams.models import Group, Membership
random, member, folders = Random(1), Membership.objects.get(user__email="member@example.com"), []
Membership.objects.filter(pk=member.pk).update(role="member")
groups = [Group.objects.create(team=member.team, name=str(each)) for each in range({GROUPS})]
member.groups.set(groups[:{OWN_GROUPS}])
ids = list(Procedure.objects.values_list("pk", flat=True))
for at in range({FOLDERS}):
    parent = random.choice(folders[: at // 5]) if at >= 20 else None
    folders.append(folder := Folder.objects.create(team=member.team, name=str(at), parent=parent))
    # Every tenth is closed to the member, and with it all inside.
    own = random.sample(groups[:{OWN_GROUPS}], at % 10 != 9)
    folder.readers.set(own + random.sample(groups[{OWN_GROUPS}:], 2))
    Procedure.objects.filter(pk__in=ids[at::{FOLDERS}]).update(folder=folder)
if connection.vendor == "postgresql":
    connection.cursor().execute("VACUUM ANALYZE")
"""
SWITCH = "from procedures.models import Folder; Folder.objects.update(limits_reading={})"


@pytest.mark.parametrize("mode", ["embedded", "scaled"])
def test_limits_cost_at_most_half_as_much_again(tmp_path, mode):
    """One library is asked without limits and with them in turn, twice."""
    with deployed(tmp_path, mode) as server:
        server.add_user("owner@example.com")
        (tmp_path / "guides.json").write_text(json.dumps(list(map(guide, range(PROCEDURES)))))
        server.run("shell", "-v0", "-c", FILL.format(path=str(tmp_path / "guides.json")))
        session = requests.Session()
        session.cookies["stepmark_session"] = server.add_user("member@example.com").session
        server.run("shell", "-v0", "-c", ARRANGE)
        asked, times, pages = {"The library": [""] * ROUNDS} | queries(PROCEDURES), {}, {}
        for is_limited in (False, True, True, False):
            server.run("shell", "-v0", "-c", SWITCH.format(is_limited))
            pages[is_limited] = re.search(
                r"Page 1 of ([\d,]+)", session.get(f"{server.url}/procedures/").text
            )[1]
            for name, words in asked.items():
                for each in words[: ROUNDS // 2]:
                    headers, started = {"HX-Request": "true"} if each else {}, time.perf_counter()
                    session.get(
                        f"{server.url}/procedures/", params={"q": each}, headers=headers
                    ).raise_for_status()
                    times.setdefault((name, is_limited), []).append(1000 * (time.perf_counter() - started))
    print(f"\n{mode}. The member has {pages[True]} of {pages[False]} pages.", end="")
    ratios = []
    for name in asked:
        without, limited = (statistics.median(times[name, each]) for each in (False, True))
        print(
            f"\n{mode}. {name}: {without:.0f} → {limited:.0f} ms; {limited / without:.2f} times",
            end="",
        )
        ratios.append(limited / without)
    assert pages[True] != pages[False]
    assert max(ratios) <= 1.5
