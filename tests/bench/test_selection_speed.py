"""How the time to select a procedure grows with the library. All of them are on one site, behind one menu."""

import statistics
import time
from random import Random

from core.protocol.inquiries import NewInquiry
from guidance.assist.services import inquiries
from procedures.models import Procedure, Step
from procedures.services import publishing
from teams.services.sites import get_or_create_site
from tests.support.builders import APP, control, did, on, page

ROUNDS = 60
VERBS = ["Add", "Delete", "Change", "Approve", "Export", "Archive", "Merge", "Refund", "Publish", "Move"]
THINGS = ["user", "order", "ticket", "invoice", "customer", "report", "group", "page", "contract", "device"]


def random_word(random):
    return "".join(random.choice("bdfgklmnprstvz") + random.choice("aeiou") for _ in range(4))


def task(number):
    """Return a generated task's title and events."""
    random = Random(number)
    verb, thing, kind = random.choice(VERBS), random.choice(THINGS), random_word(random)
    home, listing, form = (page(path, "Desk") for path in ("/", f"/{thing}s", f"/{thing}s/{kind}"))
    return f"{verb} a {kind} {thing}", [
        did("click", control("link", "Menu", href="/menu"), home),
        did("click", control("link", thing, href=f"/{thing}s"), home),
        did("click", control("link", kind, href=f"/{thing}s/{kind}"), listing),
        *(did("input", control("textbox", name), form) for name in ("Name", random_word(random), "Note")),
        did("click", control("button", "Save"), form),
    ]


def publish(member, site, number):
    (title, events), team = task(number), member.team
    procedure = Procedure.objects.create(team=team, owner=member.user, site=site)
    version = procedure.versions.create(team=team, title=title, number=1)
    Step.objects.bulk_create(
        Step(
            team=team,
            version=version,
            position=position,
            action=event.type,
            instruction=event.element.label,
            site=site,
            target=on(event.element).as_json(),
            preconditions=[{"kind": "url_pattern", "pattern": event.url.removeprefix(APP)}],
        )
        for position, event in enumerate(events)
    )
    publishing.release(procedure, version, member.user)


def milliseconds(member, title, **asked):
    inquiry = inquiries.inquire(member, NewInquiry(session_id="bench", **asked))
    started = time.perf_counter()
    inquiries.answer(inquiry.pk)
    spent = 1000 * (time.perf_counter() - started)
    inquiry.refresh_from_db()
    assert inquiry.findings["selection"]["title"] == title
    return spent


def test_ten_times_the_procedures(editor):
    member, random, medians = editor.member, Random(0), []
    site = get_or_create_site(member.team, APP)
    for numbers in (range(500), range(500, 5000)):
        for number in numbers:
            publish(member, site, number)
        questions, by_actions = [], []
        for title, events in map(task, random.sample(range(numbers.stop), ROUNDS)):
            misspelt = f"how do I {title[:-2]}{title[-1]}{title[-2]}"
            questions.append(milliseconds(member, title, question=misspelt))
            screen = page(events[4].url.removeprefix(APP), "Desk", *(each.element for each in events))
            by_actions.append(milliseconds(member, title, events=events[:4], screen=screen))
        medians.append([statistics.median(each) for each in (questions, by_actions)])
    for name, (small, large) in zip(("A question", "Four actions"), zip(*medians, strict=True), strict=True):
        print(f"\n{name}: {small:.1f} ms among 500, {large:.1f} ms among 5,000; {large / small:.1f} times")
