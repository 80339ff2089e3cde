"""How the time of a search grows with the library, from the request to the drawn list, in both modes."""

import json
import statistics
import time
from contextlib import ExitStack
from itertools import accumulate
from random import Random

import pytest
import requests

from tests.support.server import deployed

ROUNDS = 40
FILL = """
import json
from django.db import connection, transaction
from teams.models import Membership
from procedures.models import Procedure, Step
from procedures.services import publishing
member = Membership.objects.get()
with transaction.atomic():
    for title, steps in json.load(open({path!r})):
        procedure = Procedure.objects.create(team=member.team, owner=member.user)
        version = procedure.versions.create(team=member.team, title=title, number=1)
        Step.objects.bulk_create(
            Step(team=member.team, version=version, position=at, kind="manual", instruction=words)
            for at, words in enumerate(steps)
        )
        publishing.release(procedure, version, member.user)
if connection.vendor == "postgresql":
    connection.cursor().execute("VACUUM ANALYZE")  # As autovacuum would within a minute.
"""
# Made-up words, whose frequency falls with their rank as in a real language.
WORDS = [
    "".join(Random(n + k).choice("bdfgklmnprtvz") + "aeiou"[(n // 5**k) % 5] for k in range(5))
    for n in range(3000)
]
WEIGHTS = list(accumulate(1 / rank for rank in range(1, len(WORDS) + 1)))


def guide(number):
    random = Random(number)
    title, *steps = (" ".join(random.choices(WORDS, cum_weights=WEIGHTS, k=4)) for _ in range(9))
    return title, [f"Click {each}." for each in steps]


def queries(count):
    titles = [guide(number)[0] for number in Random(0).sample(range(count), ROUNDS)]
    return {
        "A title": titles,
        "A word": [each.split()[0] for each in titles],
        "Two letters": [each[:2] for each in titles],
        "A word that all have": ["click"] * ROUNDS,
        "A title with a typo": list(map(with_a_typo, titles)),
        "A word with a typo": [with_a_typo(each.split()[0]) for each in titles],
    }


def with_a_typo(query):
    """One of the four kinds of typo, anywhere in the first word."""
    at = (random := Random(query)).randrange(8)
    start, (letter, following), end = query[:at], query[at : at + 2], query[at + 2 :]
    return (
        start + random.choice([following, following + letter, f"x{following}", f"x{letter}{following}"]) + end
    )


def milliseconds(session, url, query):
    started = time.perf_counter()
    answer = session.get(f"{url}/procedures/", params={"q": query}, headers={"HX-Request": "true"})
    spent = 1000 * (time.perf_counter() - started)
    assert "Guide me" in answer.text
    return spent


@pytest.mark.parametrize("mode", ["embedded", "scaled"])
def test_ten_times_the_procedures(tmp_path_factory, mode):
    """The two libraries are asked in turn, so that a busy moment slows both."""
    with ExitStack() as stack:
        libraries = []
        for count in (1000, 10_000):
            server = stack.enter_context(deployed(folder := tmp_path_factory.mktemp("search"), mode))
            session = requests.Session()
            session.cookies["stepmark_session"] = server.add_user("owner@example.com").session
            (folder / "guides.json").write_text(json.dumps(list(map(guide, range(count)))))
            server.run("shell", "-v0", "-c", FILL.format(path=str(folder / "guides.json")))
            libraries.append((session, server.url))
        medians = {}
        for name, asked in queries(1000).items():
            times = [[milliseconds(*each, query) for each in libraries] for query in asked]
            small, large = map(statistics.median, zip(*times, strict=True))
            sizes = f"{small:.0f} ms among 1,000, {large:.0f} among 10,000"
            print(f"\n{mode}. {name}: {sizes}; {large / small:.1f} times", end="")
            medians[name] = large
        for name in ("A title", "A word"):
            assert medians[f"{name} with a typo"] <= 2 * medians[name]
