"""SCIM, with the requests that Entra ID's and Okta's manuals show."""

import pytest
from django.test import Client

from procedures.services import library
from teams.models import Activity, Group, Membership, User
from teams.scim.models import ScimUser
from teams.services import sso, tokens
from tests.support.scim import ENTERPRISE, GROUP, USER, operations, person
from tests.support.teams import Colleague, work


class Provider:
    def __init__(self, token):
        self.client = Client(headers={"Authorization": f"Bearer {token}"}, enforce_csrf_checks=True)

    def send(self, method, path, body=None):
        return getattr(self.client, method)(f"/scim/v2/{path}", body, content_type="application/scim+json")

    def get(self, path, **query):
        response = self.client.get(f"/scim/v2/{path}", query)
        assert response.status_code == 200, response.content
        return response.json()

    def create(self, path, body):
        response = self.send("post", path, body)
        assert response.status_code == 201, response.content
        return response.json()["id"]

    def group(self, name, *members, **more):
        listed = [{"value": str(each)} for each in members]
        return self.create("Groups", {"schemas": [GROUP], "displayName": name, "members": listed, **more})

    def patch(self, path, *changes):
        response = self.send("patch", path, operations(*changes))
        assert response.status_code in (200, 204), response.content
        return response

    def members(self, group):
        return {each["value"] for each in self.get(f"Groups/{group}").get("members", [])}


@pytest.fixture
def provider(owner):
    return Provider(tokens.create_token(owner.member, "Entra ID", is_for_scim=True))


def test_entra_id_creates_finds_and_changes_a_user(provider):
    assert provider.get("Users", filter='userName eq "ann@corp.example"')["totalResults"] == 0
    sent = person("Ann@corp.example", externalId="0a21", roles=[], meta={"resourceType": "User"})
    ann = provider.create("Users?aadOptscim062020", sent | {"schemas": [USER, ENTERPRISE]})
    for wanted in (
        'userName eq "ANN@corp.example"',
        'externalId eq "0a21"',
        'emails[type eq "work"].value eq "ann@corp.example"',
    ):
        assert [each["id"] for each in provider.get("Users", filter=wanted)["Resources"]] == [ann], wanted
    changed = provider.patch(
        f"Users/{ann}",
        {"op": "Replace", "path": 'emails[type eq "work"].value', "value": "ann.lee@corp.example"},
        {"op": "Add", "path": 'roles[primary eq "True"].value', "value": "Admin"},
        {"op": "Add", "path": 'addresses[type eq "work"].locality', "value": "Oslo"},
        {"op": "Remove", "path": "title"},
        {"op": "Replace", "path": "name.familyName", "value": "Lee"},
        {"op": "Add", "path": 'phoneNumbers[type eq "mobile"].value', "value": "555"},
        {"op": "Add", "path": f"{ENTERPRISE}:manager", "value": "2819c223"},
        {"op": "Add", "path": "urn:ietf:params:scim:schemas:extension:Custom:2.0:User:tag", "value": "a"},
        {"op": "replace", "value": {"name.givenName": "Anne", f"{ENTERPRISE}:department": "Payroll"}},
    ).json()
    assert changed["phoneNumbers"] == [{"type": "mobile", "value": "555"}]
    assert (changed[ENTERPRISE]["department"], changed[ENTERPRISE]["manager"]["value"]) == (
        "Payroll",
        "2819c223",
    )
    member = Membership.objects.get(pk=ann)
    assert (member.user.email, member.user.name, member.role) == (
        "ann.lee@corp.example",
        "Anne Lee",
        "member",
    )


@pytest.mark.parametrize(
    "change",
    [
        {"op": "Replace", "path": "active", "value": "False"},
        {"op": "replace", "path": "active", "value": False},
        {"op": "replace", "value": {"active": False}},
    ],
)
def test_deactivating_ends_logins_and_tokens_and_keeps_the_rest(provider, editor, change):
    path, group = f"Users/{editor.member.pk}", provider.group("Payroll", editor.member.pk)
    assert provider.patch(path, change).json()["active"] is False
    assert editor.send("me/", method="get").status_code == 401
    assert editor.portal.get("/").status_code in (302, 403)
    assert (
        provider.get("Users", filter='userName eq "editor@support.example"')["Resources"][0]["active"]
        is False
    )
    provider.patch(path, {"op": "Replace", "path": "active", "value": "True"})
    assert Membership.objects.get(pk=editor.member.pk).role == "editor"
    assert provider.members(group) == {str(editor.member.pk)}
    assert editor.send("me/", method="get").status_code == 401


def test_okta_replaces_a_user_whose_password_is_not_kept(provider):
    sent = person("bo@corp.example", password="1mz050nq", groups=[], locale="en-US", displayName="Bo B")
    sent |= {"schemas": [USER, ENTERPRISE], ENTERPRISE: {"manager": {"value": "00u1", "displayName": "Al"}}}
    bo = provider.create("Users", sent)
    stored = provider.get(f"Users/{bo}") | {"displayName": "Bo Berg", "password": "1mz050nq"}
    assert provider.send("put", f"Users/{bo}", stored).json()["displayName"] == "Bo Berg"
    assert "1mz050nq" not in str(ScimUser.objects.get().attributes)
    assert not User.objects.get(name="Bo Berg").has_usable_password()
    again = provider.send("post", "Users", sent)
    assert (again.status_code, again.json()["scimType"]) == (409, "uniqueness")
    page = provider.get("Users", startIndex=2, count=1)
    assert (page["totalResults"], [each["id"] for each in page["Resources"]]) == (2, [bo])


def test_both_providers_ways_to_change_a_group(provider):
    ann, bo, cy = (provider.create("Users", person(f"{each}@corp.example")) for each in ("ann", "bo", "cy"))
    legacy = "http://schemas.microsoft.com/2006/11/ResourceManagement/ADSCIM/2.0/Group"
    path = "Groups/" + (group := provider.group("Payroll", externalId="8aa1", schemas=[GROUP, legacy]))
    provider.patch(
        path, {"op": "Add", "path": "members", "value": [{"$ref": None, "value": each} for each in (ann, bo)]}
    )
    provider.patch(
        path,
        {"op": "add", "path": "members", "value": [{"value": each, "display": "a"} for each in (bo, cy)]},
    )
    assert provider.members(group) == {ann, bo, cy}
    assert provider.get("Groups", filter=f'id eq "{group}" and members eq "{ann}"')["totalResults"] == 1
    provider.send("patch", path, operations({"op": "Remove", "path": "members", "value": []}))
    provider.patch(path, {"op": "Remove", "path": "members", "value": [{"$ref": None, "value": ann}]})
    for _ in range(2):
        provider.patch(path, {"op": "remove", "path": f'members[value eq "{bo}"]'})
    assert provider.members(group) == {cy}
    provider.patch(path, {"op": "replace", "value": {"id": group, "displayName": "Wages"}})
    (found,) = provider.get("Groups", filter='displayName eq "wages"', excludedAttributes="members")[
        "Resources"
    ]
    assert (found["id"], "members" in found, provider.members(group)) == (group, False, {cy})
    provider.patch(path, {"op": "replace", "path": "members", "value": [{"value": ann}]})
    assert provider.members(group) == {ann}
    assert [provider.send("delete", path).status_code for _ in range(2)] == [204, 404]


def test_a_pushed_group_opens_and_closes_a_folder_at_once(provider, owner, member):
    procedure, folder = owner.publish(), library.save_folder(owner.member, None, "Payroll")
    library.organise(owner.member, procedure, folder=folder, tags=[], owner=None)
    group, own = provider.group("Payroll"), [{"value": str(member.member.pk)}]
    library.set_limits(owner.member, folder, readers=[Group.objects.get()], editors=None)
    owner.send("group-assignments/", {"group": group, "procedure": procedure.pk})
    assert member.get("procedures/")["results"] == []
    provider.patch(f"Groups/{group}", {"op": "add", "path": "members", "value": own})
    assert len(member.get("procedures/")["results"]) == 1
    work()
    assert len(member.get("assignments/")["results"]) == 1
    provider.send("delete", f"Groups/{group}")
    assert member.get("procedures/")["results"] == []


def test_a_groups_role_follows_its_members(provider, owner):
    ann = provider.create("Users", person("ann@corp.example"))
    sso.map_group(owner.member, "Writers", "editor")
    group = provider.group("Writers", ann)
    assert Membership.objects.get(pk=ann).role == "editor"
    provider.patch(f"Groups/{group}", {"op": "remove", "path": "members"})
    assert Membership.objects.get(pk=ann).role == "member"


def test_a_provider_cannot_reach_another_team_or_lock_its_own_out(provider, owner):
    other = Colleague("owner", team="Other")
    assert provider.send("get", f"Users/{other.member.pk}").status_code == 404
    stranger = {"schemas": [GROUP], "displayName": "A", "members": [{"value": str(other.member.pk)}]}
    assert (provider.send("post", "Groups", stranger).status_code, Group.objects.count()) == (400, 0)
    shared = provider.create("Users", person("owner@other.example"))
    provider.patch(
        f"Users/{shared}", {"op": "replace", "path": "emails", "value": [{"value": "me@corp.example"}]}
    )
    provider.patch(f"Users/{shared}", {"op": "replace", "path": "active", "value": False})
    assert other.get("me/")["email"] == "owner@other.example"
    assert provider.send("delete", f"Users/{owner.member.pk}").status_code == 409


def test_who_may_use_it(provider, owner, editor):
    reader = Provider(tokens.create_token(owner.member, "Report", is_read_only=True))
    clients = (Provider("wrong"), Provider(editor.token), reader, Provider(owner.token))
    assert [each.send("get", "Users").status_code for each in clients] == [401, 403, 200, 200]
    assert [each.send("post", "Users", person("a@corp.example")).status_code for each in clients] == [
        401,
        403,
        403,
        201,
    ]
    assert provider.client.get("/api/v1/me/").status_code == 401
    assert Activity.objects.filter(user=None, words__contains="a@corp.example").exists()


@pytest.mark.parametrize(
    ("method", "path", "body", "status"),
    [
        ("post", "Users", "{", 400),
        ("post", "Users", [], 400),
        ("post", "Users", {"schemas": [USER]}, 400),
        ("post", "Users", {"schemas": [USER], "userName": "a" * 600}, 400),
        ("post", "Users", {"schemas": [USER], "userName": "no\0address"}, 201),
        ("post", "Groups", {"schemas": [GROUP], "displayName": " "}, 400),
        ("get", "Users/1", None, 404),
        ("get", "Users?filter=userName eq", None, 400),
        ("get", f"Users?startIndex={10**30}&count=-1", None, 200),
        ("get", "Robots", None, 404),
    ],
)
def test_odd_requests_get_an_answer_of_scim(provider, method, path, body, status):
    response = provider.send(method, path, body)
    assert (response.status_code, response["Content-Type"]) == (status, "application/scim+json")


def test_a_directorys_untidy_values_keep_nobody_out_or_in(provider):
    untidy = {
        "profileUrl": "",
        "phoneNumbers": [{"value": each, "primary": True} for each in "12"],
        ENTERPRISE: {"manager": "abc"},
    }
    lu = provider.create("Users", person("lu@corp.local", schemas=[USER, ENTERPRISE], **untidy))
    assert (
        provider.get("Users", filter=f'id eq "{lu}" and manager eq "abc"', attributes="id")["totalResults"]
        == 1
    )
    provider.patch(
        f"Users/{lu}",
        {"op": "replace", "value": {'emails[type eq "work"].value': "li@corp.example", "title": ""}},
    )
    provider.send(
        "put", f"Users/{lu}", {"schemas": [USER], "userName": "lu#EXT#@corp.example", "active": True}
    )
    assert Membership.objects.get(pk=lu).user.email == "li@corp.example"
    provider.patch(
        f"Users/{lu}",
        {"op": "add", "path": 'emails[type eq "work"].value', "value": "none"},
        {"op": "replace", "path": "active", "value": False},
    )
    assert not Membership.objects.filter(pk=lu).exists()
    provider.group("Two  spaces ")
    assert provider.get("Groups", filter='displayName eq "Two  spaces "')["totalResults"] == 1


def test_an_address_can_be_used_again_without_its_former_rights(provider):
    sam, zed = (provider.create("Users", person(f"{each}@corp.example")) for each in ("sam", "zed"))
    group = provider.group("Payroll", sam, zed)
    provider.patch(
        f"Users/{sam}", {"op": "replace", "value": {"active": "False", "userName": "3f2asam@corp.example"}}
    )
    new = provider.create("Users", person("sam@corp.example"))
    assert provider.members(group) == {zed}
    provider.patch(
        f"Groups/{group}",
        {"op": "add", "path": "members", "value": [{"value": sam}]},
        {"op": "remove", "path": f'members[value eq "{zed}"]'},
    )
    assert provider.members(group) == set()
    provider.send("delete", f"Users/{zed}")
    provider.patch(
        f"Users/{new}", {"op": "replace", "path": "emails", "value": [{"value": "zed@corp.example"}]}
    )
    assert Membership.objects.get(pk=new).user.email == "zed@corp.example"
