"""What `tests/test_routes.py` cannot show by asking every route: inheritance, includes and assignments."""

import io
import random
import zipfile
from datetime import timedelta

import pytest
from django.core import mail
from django.test import Client
from django.utils import timezone

from core.errors import Conflict, Forbidden, NotFound
from guidance.runs.services import starting
from portal.mcp.tools import call_tool
from procedures.folder_limits import FolderLimits, hidden_from
from procedures.models import Assignment, Folder, GroupAssignment
from procedures.services import collections, library, publishing, sharing, step_order
from procedures.services.collections import Item
from teams.models import Team
from teams.services import groups
from tests.support.builders import create_ticket
from tests.support.teams import Colleague, work


def put(owner, procedure, folder):
    library.organise(owner.member, procedure, folder=folder, tags=[], owner=None)
    return procedure


@pytest.fixture
def inside(owner):
    return Colleague("editor", name="inside")


@pytest.fixture
def payroll(owner, inside):
    return groups.save_by_hand(owner.member, None, name="Payroll", members=[inside.member])


@pytest.fixture
def folder(owner, payroll):
    Team.objects.update(allows_public_links=True)
    owner.member.team.refresh_from_db()
    library.set_limits(
        owner.member, made := library.save_folder(owner.member, None, "HR"), readers=[payroll], editors=None
    )
    return made


@pytest.fixture
def secret(owner):
    return owner.publish(owner.imported("# Raise Wexford's salary\n\n1. Type Wexford's new pay."))


@pytest.fixture
def includer(owner, secret):
    procedure = owner.imported("# Onboard\n\n1. Say hello.")
    step_order.add_step(owner.member, procedure, kind="procedure", included=secret)
    return owner.publish(procedure)


def test_the_database_and_python_agree_on_any_tree(owner):
    chance, people = random.Random(1), [Colleague("member", name=f"m{each}").member for each in range(6)]
    made = [
        groups.save_by_hand(owner.member, None, name=f"G{at}", members=chance.sample(people, 3))
        for at in range(5)
    ]
    folders = []
    for at in range(40):
        folders.append(library.save_folder(owner.member, None, str(at), chance.choice([None, *folders[:12]])))
        readers, editors = (
            chance.choice([None, None, chance.sample(made, chance.randrange(3))]) for _ in "re"
        )
        library.set_limits(owner.member, folders[-1], readers=readers, editors=editors)
    limits = FolderLimits(owner.member.team_id)
    for person in people:
        assert hidden_from(person) == {each.pk for each in folders if not limits.readers(each.pk, [person])}
        assert 0 < len(hidden_from(person)) < 40


def test_an_editor_cannot_get_round_a_limit(owner, editor, inside, folder, payroll, secret):
    inner = library.save_folder(inside.member, None, "Pay", folder)
    put(owner, secret, inner)
    above = library.save_folder(owner.member, None, "Above")
    library.save_folder(owner.member, folder, "HR", above)
    for attempt in (
        lambda: library.save_folder(inside.member, inner, "Pay", None),
        lambda: library.delete_folder(inside.member, folder),
        lambda: library.delete_folder(editor.member, above),
        lambda: library.ensure_folder(editor.member, "above / hr / New"),
        lambda: put(
            editor, owner.imported("# Mine\n\n1. Go."), library.ensure_folder(editor.member, "Above / HR")
        ),
    ):
        with pytest.raises(Forbidden):
            attempt()
    with pytest.raises(Conflict, match="lose its limits"):
        library.delete_folder(owner.member, folder)
    groups.delete_by_hand(owner.member, payroll)
    assert list(Folder.objects.visible_to(inside.member)) == [above]


def test_an_included_procedure_shows_only_to_its_readers(owner, member, inside, folder, secret, includer):
    collection = collections.save_collection(
        owner.member, None, title="All", items=[Item(secret), Item(includer)]
    )
    links = [
        sharing.create_link(owner.member, each).get_absolute_url() for each in (secret, includer, collection)
    ]
    run = starting.start(member.member, includer.pk, request_id="before")
    put(owner, secret, folder)

    def seen_by(person):
        own = [f"/procedures/{includer.pk}/{each}" for each in ("", "slides/", "article/", "history/")]
        texts = [person.portal.get(each).text for each in (*own, "/procedures/?q=salary", "/runs/")]
        texts.append(str(call_tool(person.member.tokens.get(), "read_procedure", {"id": str(includer.pk)})))
        paths = [
            f"procedures/{includer.pk}/{each}"
            for each in ("", "export/html/", "export/recorder/", "export/bundle/")
        ]
        for path in [*paths, f"collections/{collection.pk}/export/markdown/"]:
            content = person.send(path, method="get").content
            if zipfile.is_zipfile(file := io.BytesIO(content)):
                content = b"".join(map((archive := zipfile.ZipFile(file)).read, archive.namelist()))
            texts.append(content.decode(errors="replace"))
        return sum("Wexford" in each for each in texts)

    assert (seen_by(member), seen_by(inside) >= 6) == (0, True)
    assert member.send(f"executions/{run.pk}/", method="get").status_code == 404
    with pytest.raises(Forbidden, match="includes a procedure that is limited"):
        starting.start(member.member, includer.pk, request_id="after")
    assert len(starting.start(inside.member, includer.pk, request_id="after").steps) == 2
    public = [Client().get(each) for each in (*links, f"{links[2]}{secret.pk}/")]
    assert [(each.status_code, "Wexford" in each.text) for each in public] == [
        (404, False),
        (200, False),
        (200, False),
        (404, False),
    ]


def test_a_refusal_does_not_name_a_hidden_includer(owner, editor, folder, secret, includer):
    put(owner, includer, folder)
    with pytest.raises(Conflict, match="in a limited folder"):
        publishing.delete(editor.member, secret)


def test_questions_offers_and_mcp_find_it_only_for_its_readers(owner, member, inside, folder):
    procedure = put(owner, owner.publish(owner.draft(create_ticket())), folder)
    for person, is_found in ((inside, True), (member, False)):
        asked = person.send("inquiries/", {"session_id": "a", "question": "create a ticket"}).json()
        work()
        token = person.member.tokens.get()
        answers = [person.get(f"inquiries/{asked['id']}/"), person.get("help/")]
        answers.append(call_tool(token, "search_procedures", {"query": "ticket"}))
        assert [str(procedure.pk) in str(each) for each in answers] == [is_found] * 3
    with pytest.raises(NotFound):
        call_tool(token, "read_procedure", {"id": str(procedure.pk)})


def test_editing_a_collection_keeps_the_guides_that_the_editor_cannot_see(
    owner, editor, folder, secret, includer
):
    items = [Item(text="Hello"), Item(put(owner, secret, folder)), Item(includer)]
    path = f"collections/{collections.save_collection(owner.member, None, title='All', items=items).pk}/"
    shown = editor.get(path)
    sent = {"items": [*shown["items"], {"text": "Bye"}]}
    headers = {"If-Match": shown["fingerprint"]}
    assert (
        len(editor.api.patch(f"/api/v1/{path}", sent, "application/json", headers=headers).json()["items"])
        == 3
    )
    assert [each["procedure"] for each in owner.get(path)["items"]] == [
        None,
        str(secret.pk),
        str(includer.pk),
        None,
    ]


def test_whoever_joins_a_group_gets_its_assignments_and_whoever_leaves_loses_them(
    owner, member, inside, payroll, folder, secret, includer, settings
):
    settings.SENDS_MAIL, today = True, timezone.localdate()
    everyone = groups.save_by_hand(owner.member, None, name="Everyone", members=[inside.member])
    collection = collections.save_collection(
        owner.member, None, title="All", items=[Item(put(owner, secret, folder)), Item(includer)]
    )
    for subject in ({"procedure": secret.pk}, {"collection": collection.pk}):
        assert (
            owner.send("group-assignments/", subject | {"group": everyone.pk, "due_on": today}).status_code
            == 201
        )
    GroupAssignment.objects.update(created_at=timezone.now() - timedelta(days=10))

    def change(group, **who):
        groups.change_by_hand(owner.member, group, **{key: [each.member] for key, each in who.items()})
        work()
        own = Assignment.objects.filter(member=member.member).values_list("due_on", flat=True)
        return list(own), [each.total for each in collections.list_open(member.member)]

    assert change(everyone, add=member) == ([], [1])
    assert "Wexford" not in str([each.subject for each in mail.outbox if member.member.user.email in each.to])
    assert change(payroll, add=member) == ([today + timedelta(days=10)], [2])
    assert change(everyone, remove=member) == ([], [])
    assert Assignment.objects.get().member == inside.member


def test_a_guide_is_not_assigned_to_someone_who_cannot_read_it(owner, member, inside, folder, secret):
    refused = owner.send(
        "assignments/", {"procedure": put(owner, secret, folder).pk, "member": member.member.pk}
    )
    assert (refused.status_code, "member@support.example" in refused.text) == (400, True)
    owner.portal.post(f"/procedures/{secret.pk}/assignments/", {"everyone": ""})
    assert {each.member for each in Assignment.objects.all()} == {owner.member, inside.member}


def test_someone_outside_who_records_the_same_task_keeps_their_own(owner, editor, folder):
    earlier, procedure = editor.record(session="earlier"), owner.publish()
    assert editor.finalize(earlier) == [procedure.source]
    owner.send(f"workflows/{procedure.source_id}/", {"name": "Wexford"}, "patch")
    put(owner, procedure, folder)
    (own,) = editor.finalize(editor.record(session="later"))
    assert editor.send("procedures/", {"workflow": own.pk}).status_code == 201
    pages = [
        "/recordings/",
        "/discover/",
        f"/recordings/{earlier.pk}/",
        f"/recordings/{earlier.pk}/timeline/",
    ]
    answers = [
        *map(editor.portal.get, pages),
        editor.api.get("/workflows"),
        editor.api.get("/workflows?session_id=earlier"),
    ]
    answers.append(editor.send("/finalize-session", {"session_id": "earlier"}))
    assert [
        each.request["PATH_INFO"] for each in answers if "Wexford" in each.text or each.status_code != 200
    ] == []


def test_the_first_groups_date_stays_and_a_guide_that_returns_reaches_newcomers(
    owner, member, inside, payroll, secret
):
    other = groups.save_by_hand(owner.member, None, name="Other", members=[inside.member])
    for group, due_on in ((payroll, "2999-01-10"), (other, "2999-03-01")):
        owner.send("group-assignments/", {"group": group.pk, "procedure": secret.pk, "due_on": due_on})
    publishing.archive(owner.member, secret)
    groups.change_by_hand(owner.member, payroll, add=[member.member])
    work()
    publishing.unarchive(owner.member, secret)
    work()
    assert [str(each.due_on) for each in Assignment.objects.all()] == ["2999-01-10"] * 2
