import re

import pytest
from django.test import Client

from teams.models import Membership, Site, Token, User
from teams.services.one_time_links import create_setup_link
from tests.support.teams import Colleague

PASSWORD = "a long walk by the sea"
OWNER = {"team": "Support", "name": "Owner", "email": "Owner@Example.com", "password": PASSWORD}


def invitation(owner, email, role="member"):
    page = owner.portal.post("/people/", {"email": email, "role": role}, follow=True).text
    return (re.findall(r"/welcome/[\w-]+/", page) or [page])[0]


def test_the_first_link_creates_the_owner_once(db, client):
    first, second = create_setup_link(), create_setup_link()
    assert client.post(first, OWNER).url == "/"
    assert Membership.objects.values_list("user__email", "role").get() == ("owner@example.com", "owner")
    assert [Client().post(link, OWNER).status_code for link in (first, second)] == [404, 404]
    assert create_setup_link() is None


def test_a_weak_password_does_not_spend_the_link(db, client):
    link = create_setup_link()
    assert "too common" in client.post(link, OWNER | {"password": "password"}).text
    assert client.post(link, OWNER).status_code == 302


def test_an_invited_member_chooses_a_password_and_signs_in(owner, client):
    Client().post(invitation(owner, "new@example.com"), {"name": "New", "password": PASSWORD})
    assert client.post("/sign-in/", {"login": "new@example.com", "password": "wrong"}).status_code == 200
    assert client.post("/sign-in/", {"login": "NEW@example.com", "password": PASSWORD}).url == "/"
    assert client.get("/").status_code == 200
    client.post("/sign-out/")
    assert client.get("/").url == "/sign-in/?next=/"


def test_an_owner_gets_no_link_into_another_team(owner):
    stranger = Colleague("owner", team="Other")
    invitation(stranger, "new@example.com")
    assert "open invitation to another team" in invitation(owner, "new@example.com")
    assert "/welcome/" not in invitation(owner, stranger.member.user.email)


def test_only_an_owner_manages_people(editor, member):
    assert editor.portal.post("/people/", {"email": "a@example.com", "role": "owner"}).status_code == 403
    assert editor.portal.post(f"/people/{editor.member.pk}/role/", {"role": "owner"}).status_code == 403
    assert editor.portal.post(f"/people/{member.member.pk}/remove/").status_code == 403


def test_a_team_keeps_its_last_owner(owner):
    assert owner.portal.post(f"/people/{owner.member.pk}/role/", {"role": "member"}).status_code == 409
    assert owner.portal.post(f"/people/{owner.member.pk}/remove/").status_code == 409


def test_a_token_is_stored_as_a_hash_and_can_be_revoked(member):
    secret = re.search(
        r"stepmark_[\w-]{40,}", member.portal.post("/tokens/", {"name": "Script"}, follow=True).text
    )[0]
    client = Client(headers={"Authorization": f"bearer {secret}"})
    assert client.get("/api/v1/me/").json()["role"] == "member"
    assert secret[9:] not in str(list(Token.objects.values()))
    member.portal.post(f"/tokens/{Token.objects.get(name='Script').pk}/revoke/")
    assert client.get("/api/v1/me/").status_code == 401


def test_removing_a_member_ends_their_access_and_keeps_their_work(owner, member):
    member.record()
    owner.portal.post(f"/people/{member.member.pk}/remove/")
    assert member.send("me/", method="get").status_code == 401
    assert member.portal.get("/").status_code == 403
    assert len(owner.get("recordings/")["results"]) == 1
    assert User.objects.count() == 2


@pytest.mark.parametrize(
    "typed",
    [
        "https://a.example\nhttps://*.b.example",
        "\ufeffHTTPS://A.example:443/tickets?x=1\r\n\r\n*.b.example\r\n",
        "a.example; *.b.example, a.example",
    ],
)
def test_a_site_takes_addresses_as_people_paste_them(editor, typed):
    editor.portal.post("/sites/new/", {"name": "Desk", "origins": typed})
    assert Site.objects.get().origins == ["https://a.example", "https://*.b.example"]


def test_a_site_with_procedures_is_kept(editor):
    site = editor.publish().site
    assert editor.send(f"sites/{site.pk}/", method="delete").status_code == 409


def test_inviting_again_gives_a_new_link_and_keeps_the_role(owner):
    links = [invitation(owner, "new@example.com", role) for role in ("editor", "member")]
    assert (len(set(links)), Membership.objects.get(user__email="new@example.com").role) == (2, "editor")


def test_an_owner_who_has_never_signed_in_cannot_be_the_last(owner):
    link, own = invitation(owner, "heir@example.com", "owner"), f"/people/{owner.member.pk}"
    assert [
        owner.portal.post(f"{own}/{each}/", {"role": "member"}).status_code for each in ("role", "remove")
    ] == [409, 409]
    Client().post(link, {"name": "Heir", "password": PASSWORD})
    assert owner.portal.post(f"{own}/role/", {"role": "member"}).status_code == 302


def test_reloading_the_page_of_a_new_token_makes_no_other_and_shows_it_no_more(member):
    page = member.portal.post("/tokens/", {"name": "Script"}, follow=True)
    assert (page.request["REQUEST_METHOD"], "Copy your new token" in page.text) == ("GET", True)
    assert "Copy your new token" not in member.portal.get("/tokens/").text
