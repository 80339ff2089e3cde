"""Every route, as every kind of person. `access.toml` says who may use each, and a new one fails here."""

import copy
import re
import tomllib
from http.cookies import SimpleCookie
from pathlib import Path

import pytest
from bs4 import BeautifulSoup
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection, transaction
from django.test import Client
from django.test.utils import CaptureQueriesContext

from teams.models import Site, Team, User
from tests.support.builders import clip, data_url
from tests.support.teams import Colleague
from tests.support.world import addresses, seed_data

# Each may do whatever those before them may.
PEOPLE = ["anonymous", "outsider", "member", "editor", "owner"]
TABLE = tomllib.loads(Path(__file__).with_name("access.toml").read_text())
LEAST = {(use, name): who for use in TABLE for who, names in TABLE[use].items() for name in names.split()}
BY_TOKEN = re.compile("/(api/v1|ingest|finalize-session|webhook/|workflows$)")
HOSTILE = """<script>x</script><i id=x>"'{{7}}**b**=A1"""
# One for all, since each new one lists the static files.
CLIENT = Client()


def ask(person, path, method="get", body=None):
    """Leaves no trace."""
    CLIENT.cookies = copy.deepcopy(person.portal.cookies) if person else SimpleCookie()
    options = {"data": body} if method != "get" else {}
    if BY_TOKEN.match(path):
        options["headers"] = {"Authorization": f"Bearer {person.token}"} if person else {}
        if path.endswith("procedures/import/"):
            options["data"] = {"files": SimpleUploadedFile("guide.md", b"1. Pay.")}
        else:
            options["content_type"] = "application/json"
    with transaction.atomic():
        response = getattr(CLIENT, method)(path, **options)
        transaction.set_rollback(True)
    return response


def is_refused(response):
    is_sent_away = response.get("Location", "").startswith(("/sign-in/?next", "/admin/login/"))
    return is_sent_away or response.status_code in (401, 403, 404)


def least_for(use, name):
    if not name.startswith("admin:") or (use, name) in LEAST:
        return LEAST.get((use, name))
    if name.endswith(("_add", "_delete")):
        return "nobody"
    if name.endswith("_change") and use == "change":
        return "editor" if re.search("_(site|version|step|template)_", name) else "nobody"
    return "editor"


def test_who_may_use_each_route(owner, editor, member):
    objects, people = seed_data(owner), [None, Colleague("owner", team="Other"), member, editor, owner]
    for person in people[1:]:
        person.member.user.set_password("a long unusual phrase")
        person.member.user.save()
        person.portal.force_login(person.member.user)
    # So that a refusal is of the person, and not of an empty request.
    fields = {"procedure": objects["procedure"].pk, "member": member.member.pk, "step": objects["steps"].key}
    fields |= {"workflow": objects["workflows"].pk, "name": "New", "text": "New", "quorum": 2, "kind": "tip"}
    fields |= {"url": "https://desk.example", "origins": ["a.example"], "is_shared": True, "client": "a"}
    fields |= {"title": "New", "collection": objects["collections"].pk}
    documents = {"region": [0, 0, 1, 1], "signature": {"tag": "a"}, "event": {"type": "other"}}
    documents |= {"screen": {}, "seq": 1, "pressed_at": 1, "released_at": 1, "point": [0, 0]}
    documents |= clip() | {"reason": "None", "remedy": "None", "effects": {}}
    documents |= {
        "origin": "https://desk.example",
        "selector": "#a",
        "screenshot": data_url(),
        "provenance": {},
        "uploads": [{"effects": {}}],
    }
    found, expected = {}, {}
    for path, name in addresses(objects).items():
        body = fields | documents if BY_TOKEN.match(path) else fields
        for method in ("get", "post", "put", "patch", "delete") if BY_TOKEN.match(path) else ("get", "post"):
            use = "read" if method == "get" else "change"
            if (last := ask(owner, path, method, body)).status_code == 405:
                continue
            answers = [*(ask(person, path, method, body) for person in people[:-1]), last]
            admitted = [who for who, answer in zip(PEOPLE, answers, strict=True) if not is_refused(answer)]
            least = LEAST.get((use, f"{name}/{method}")) or least_for(use, name)
            found[use, name, method, path] = admitted
            expected[use, name, method, path] = allowed(least, path, use == "change")
            if "outsider" not in admitted and "editor" in admitted and not name.startswith("admin:"):
                assert answers[1].status_code == 404, f"{path} tells another team that it exists."
    wrong = [
        f"{key} admits {each}, and not {expected[key]}"
        for key, each in found.items()
        if each != expected[key]
    ]
    assert not wrong, "\n".join(wrong)
    assert {(use, name.partition("/")[0]) for use, name in LEAST} <= {key[:2] for key in found}


def allowed(least, path, is_change):
    if least is None:
        return "This route is not in access.toml."
    people = PEOPLE[PEOPLE.index(least) :] if least != "nobody" else []
    # A new procedure names its workflow in the body.
    names_one = re.search(r"/[\da-f-]{36}/|/\d+/", path) or (is_change and path == "/api/v1/procedures/")
    return people if names_one or not people or "outsider" in people else ["outsider", *people]


def test_no_list_shows_another_teams_objects(owner):
    outsider = Colleague("owner", team="Other")
    for path in addresses(seed_data(owner, "Wexford")):
        if not path.startswith(("/shared/", "/welcome/")):
            content = ask(outsider, path).content.decode(errors="replace")
            assert not re.search(r"(?i)wexford|support\.example|desk\.example", content), path


def test_what_users_write_stays_text_on_every_page(owner):
    objects, pages = seed_data(owner, HOSTILE), 0
    User.objects.update(name=HOSTILE)
    Team.objects.update(name=HOSTILE)
    Site.objects.update(name=HOSTILE)
    for path in addresses(objects):
        response = ask(owner, path)
        if response.get("Content-Type", "").startswith("text/html"):
            page = BeautifulSoup(response.content.decode(), "html.parser")
            assert not page.select("i#x, script:not([src], [type='application/json'])"), path
            pages += HOSTILE in page.get_text()
    assert pages > 100


@pytest.mark.parametrize("role", ["owner", "member"])
def test_no_list_takes_more_queries_as_it_grows(owner, role):
    reader = owner if role == "owner" else Colleague("member")

    def counts():
        for path in paths:
            with CaptureQueriesContext(connection) as queries:
                ask(reader, path)
            yield path, len(queries)

    paths = addresses(objects := seed_data(owner))
    grow(owner, reader, objects)
    before = dict(counts())
    for _ in range(2):
        grow(owner, reader, objects)
    assert {path: (before[path], count) for path, count in counts() if count > before[path]} == {}


def grow(owner, reader, objects):
    """More of everything, in the team and in its first procedure."""
    more, procedure = seed_data(owner), objects["procedure"]
    for each in (more["procedure"], procedure):
        owner.send("assignments/", {"procedure": each.pk, "member": reader.member.pk})
        owner.send("assignments/", {"procedure": each.pk, "member": more["people"].pk})
        owner.send("links/", {"procedure": each.pk})
        reader.send(
            "comments/", {"procedure": each.pk, "step": each.current.steps.first().key, "text": "Why?"}
        )
        reader.send(f"procedures/{each.pk}/favourite/", method="put")
    owner.send(f"recordings/{more['recordings'].pk}/", {"is_shared": True}, "patch")
    owner.send(f"procedures/{procedure.pk}/steps/{objects['steps'].key}/duplicate/")
    owner.publish(procedure)
    owner.send(f"procedures/{procedure.pk}/steps/{objects['steps'].key}/duplicate/")
