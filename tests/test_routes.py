"""Every route, as every kind of person. `access.toml` says who may use each, and a new one fails here."""

import copy
import difflib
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

from automation.calls.models import RunSchedule
from core.protocol.help import Signature
from guidance.assist.models import Pin
from guidance.assist.services import pins, requests
from guidance.repairs.models import Repair
from guidance.runs.services import starting
from infra.jobs.models import Job
from operations.models import Erasure
from procedures.models import (
    Assignment,
    Folder,
    GroupAssignment,
    Procedure,
    PublicLink,
    Review,
    Step,
    StepPicture,
    Translation,
    Version,
)
from procedures.services import library
from recorder.models import Correction, RawWorkflow, Recording, RefinedWorkflow, Screenshot
from recorder.services.screenshots import discard_unused
from teams.models import Site, Team, User
from tests.support.builders import clip, data_url, tickets
from tests.support.teams import Colleague
from tests.support.world import addresses, seed_data

# Each may do whatever those before them may.
PEOPLE = ["anonymous", "outsider", "member", "editor", "owner"]
TABLE = tomllib.loads(Path(__file__).with_name("access.toml").read_text())
LEAST = {(use, name): who for use in TABLE for who, names in TABLE[use].items() for name in names.split()}
BY_TOKEN = re.compile("/(api/v1|scim/|ingest|finalize-session|webhook/|workflows$)")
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


def bodies(objects, member):
    """A form's fields, and what JSON adds, so that a refusal is of the person and not of an empty request."""
    fields = {"procedure": objects["procedure"].pk, "member": member.member.pk, "step": objects["steps"].key}
    fields |= {"workflow": objects["workflows"].pk, "name": "New", "text": "New", "quorum": 2, "kind": "tip"}
    fields |= {"url": "https://desk.example", "origins": ["a.example"], "is_shared": True, "client": "a"}
    fields |= {"title": "New", "collection": objects["collections"].pk, "group": objects["groups"].pk}
    documents = {"region": [0, 0, 1, 1], "signature": {"tag": "a"}, "event": {"type": "other"}}
    documents |= {"screen": {}, "seq": 1, "pressed_at": 1, "released_at": 1, "point": [0, 0]}
    documents |= clip() | {"reason": "None", "remedy": "None", "effects": {}}
    documents |= {"origin": "https://desk.example", "selector": "#a", "screenshot": data_url()}
    return fields, documents | {"provenance": {}, "uploads": [{"effects": {}}]}


def methods(path):
    return ("get", "post", "put", "patch", "delete") if BY_TOKEN.match(path) else ("get", "post")


def test_who_may_use_each_route(owner, editor, member):
    objects, people = seed_data(owner), [None, Colleague("owner", team="Other"), member, editor, owner]
    for person in people[1:]:
        person.member.user.set_password("a long unusual phrase")
        person.member.user.save()
        person.portal.force_login(person.member.user)
    fields, documents = bodies(objects, member)
    found, expected = {}, {}
    for path, name in addresses(objects).items():
        body = fields | documents if BY_TOKEN.match(path) else fields
        for method in methods(path):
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


def limit_everything(owner, objects):
    """Puts the seeded procedures into a folder for a group. Everything that can refer to one does."""
    member, procedure, folder = owner.member, objects["procedure"], objects["folders"]
    Procedure.objects.update(folder=library.save_folder(member, None, "Inner Wexford", folder))
    launcher = {"kind": "launcher", "url": tickets().url, "signature": Signature(tag="a"), "text": "Wexford"}
    pins.add_pin(member, **launcher, procedures=[procedure])
    requests.close(member, objects["requests"], procedure)
    Recording.objects.update(is_shared=True)
    library.set_limits(member, folder, readers=[objects["groups"]], editors=None)


def delete_what_is_limited(objects):
    for rows in (
        Pin.objects.exclude(procedures=None),
        Procedure.objects.exclude(folder=None),
        Folder.objects,
    ):
        rows.all().delete()
    Recording.objects.all().delete()
    RefinedWorkflow.objects.all().delete()
    Correction.objects.exclude(pk=objects["corrections"].pk).delete()
    Job.objects.all().delete()
    objects["requests"].delete()
    objects["guide-imports"].delete()
    discard_unused(Screenshot.objects.all())


def without_what_varies(response):
    text = response.content.decode(errors="replace")
    text = re.sub(r'(csrfmiddlewaretoken|"_form"|csrf-token|X-CSRFToken).*?>', "", text)
    return response.status_code, re.sub(r"\d{4}-\d\d-\d\dT[\d:.]+|(?<=>)[^<>]*(?=</time>)", "", text)


@pytest.mark.parametrize("role", ["member", "editor"])
def test_a_limited_folder_is_to_others_as_if_it_did_not_exist(owner, role):
    """So no title, picture or count from it shows on any route, and no route acts on it."""
    objects, outside = seed_data(owner, "Wexford"), Colleague(role, name="outside")
    procedure, paths = objects["procedure"], addresses(objects)
    outside.send(f"procedures/{procedure.pk}/favourite/", method="put")
    owner.send("assignments/", {"procedure": procedure.pk, "member": outside.member.pk})
    owner.send("enrolments/", {"collection": objects["collections"].pk, "member": outside.member.pk})
    starting.start(outside.member, procedure.pk, request_id="before")
    assert "Wexford" in ask(outside, "/procedures/?q=wexford").text
    limit_everything(owner, objects)
    fields, documents = bodies(objects, outside)
    other = owner.publish(owner.imported("# Open to all\n\n1. Pay."))
    Procedure.objects.filter(pk=other.pk).update(site=procedure.site)
    paths = [*paths, "/procedures/?q=wexford", "/api/v1/procedures/?q=wexford", "/trash/?kind=recordings"]

    def answers():
        for path in paths:
            body = fields | documents if BY_TOKEN.match(path) else fields
            for method in methods(path):
                status, text = without_what_varies(ask(outside, path, method, body))
                is_new_each_time = status in (201, 202) or re.match("/account/two|/extension/|.*/save/", path)
                yield (path, method), (status, "" if is_new_each_time else text)

    limited = dict(answers())
    delete_what_is_limited(objects)
    differences = [
        f"{key}: {limited[key][0]} and {status}\n"
        + "\n".join(list(difflib.unified_diff(limited[key][1].splitlines(), text.splitlines(), n=0))[2:8])
        for key, (status, text) in answers()
        if limited[key] != (status, text) and "so an owner has to delete it" not in limited[key][1]
    ]
    assert not differences, "\n".join(differences)
    assert sum(status == 200 for status, _ in limited.values()) > 90


def test_editors_outside_a_folders_editing_groups_change_nothing_in_it(owner, editor):
    objects = seed_data(owner)
    Procedure.objects.filter(staged_in=None).update(folder=objects["folders"])
    library.set_limits(owner.member, objects["folders"], readers=None, editors=[objects["groups"]])
    fields, documents = bodies(objects, editor)
    own = [Procedure, Version, Step, Folder, Review, Translation, StepPicture, PublicLink, Assignment]
    tables = [each._meta.db_table for each in (*own, GroupAssignment, Repair, RunSchedule, Erasure)]
    tables += [RefinedWorkflow._meta.db_table, RawWorkflow._meta.db_table]
    changes = re.compile(rf'(UPDATE|INSERT INTO|DELETE FROM) "({"|".join(tables)})"')
    changed, statements = set(), []

    def note(execute, sql, *rest):
        statements.append(sql)
        return execute(sql, *rest)

    for path, name in addresses(objects).items():
        for method in methods(path)[1:]:
            statements.clear()
            with connection.execute_wrapper(note):
                answer = ask(editor, path, method, fields | documents if BY_TOKEN.match(path) else fields)
            if answer.status_code < 400 and any(map(changes.match, statements)):
                changed.add(name)
    adding = "procedures:new api:procedure-import- procedures:folders api:folder-list agent:task-save"
    of_other_things = "procedures:collection-delete api:collection-detail api:template-purge trash-purge"
    assert changed == {*adding.split(), "api:task-save", "procedures:import-detail", *of_other_things.split()}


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
