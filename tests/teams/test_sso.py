"""Against an OpenID Connect provider that we did not write."""

import pytest
import requests
from django.test import Client
from oidc_provider_mock import run_server_in_thread

from core.errors import Forbidden
from teams.models import Membership, Team
from teams.services import sso
from tests.support.teams import Colleague


@pytest.fixture(scope="module")
def provider():
    with run_server_in_thread() as server:
        yield f"http://localhost:{server.server_port}"


@pytest.fixture
def arrive(provider, settings, db):
    app = settings.OIDC_APP | {"client_id": "stepmark", "secret": "secret"}
    app["settings"] = app["settings"] | {"server_url": provider}
    settings.OIDC_URL, settings.SOCIALACCOUNT_PROVIDERS = provider, {"openid_connect": {"APPS": [app]}}

    def sign_in(email, subject=None, **claims):
        requests.put(
            f"{provider}/users/{subject or email}", json={"email": email, "email_verified": True, **claims}
        ).raise_for_status()
        client = Client(headers={"Host": "localhost"})
        there = client.get("/sign-in/sso/").url
        back = requests.post(there, {"sub": subject or email}, allow_redirects=False).headers["Location"]
        client.page = client.get(back, follow=True)
        return client

    return sign_in


def roles(email):
    return {each.team.name: each.role for each in Membership.objects.filter(user__email=email)}


def test_only_someone_who_is_invited_and_verified_gets_in(arrive, member):
    email = member.member.user.email
    assert "is in no team here" in arrive("stranger@example.com").page.text
    assert "no verified e-mail" in arrive(email, email_verified=False).page.text
    assert arrive(email.upper(), "first").get("/").status_code == 200
    assert "already signs in as" in arrive(email, "impostor").page.text


def test_groups_give_roles_and_take_them_away(arrive, owner):
    for group, role in (("desk", "member"), ("leads", "editor")):
        owner.portal.post("/settings/groups/", {"group": group, "role": role})
    for groups, expected in (
        (["desk", "leads"], {"Support": "editor"}),
        ("desk", {"Support": "member"}),
        ([], {}),
    ):
        client = arrive("kim@example.com", groups=groups)
        assert roles("kim@example.com") == expected
        assert (client.get("/").status_code == 200) == bool(expected)


def test_an_owner_makes_it_mandatory_without_locking_themselves_out(arrive, owner, member):
    rule = {"name": "Support", "requires_sso": "on"}
    assert "Sign in that way yourself first" in owner.portal.post("/settings/", rule).text
    arrive(owner.member.user.email).post("/settings/", rule)
    assert Team.objects.get().requires_sso
    for path in ("/", "/procedures/", "/admin/"):
        assert member.portal.get(path, follow=True).status_code == 403
    assert member.send("me/", method="get").status_code == 401
    assert arrive(member.member.user.email).get("/").status_code == 200
    assert Colleague("member", team="Other").portal.get("/").status_code == 200


def test_a_forged_callback_is_refused(arrive, client):
    assert "did not sign you in" in client.get("/sign-in/sso/callback/?code=x&state=y").text


@pytest.mark.parametrize(
    ("claims", "domains", "gets_in"),
    [
        ({}, [], False),
        ({}, ["support.example"], True),
        ({"xms_edov": True}, [], True),
        ({"xms_edov": False}, ["support.example"], False),
    ],
)
def test_an_address_counts_only_if_someone_vouches_for_it(arrive, member, settings, claims, domains, gets_in):
    settings.OIDC_DOMAINS = domains
    client = arrive(member.member.user.email, email_verified=None, **claims)
    assert (client.get("/").status_code == 200) == gets_in


def test_a_verdict_on_one_address_does_not_vouch_for_another(member):
    with pytest.raises(Forbidden, match="no verified"):
        sso.link_user(
            {"email": "own@example.com", "email_verified": True}, {"email": member.member.user.email}
        )


def test_groups_that_were_left_out_for_being_too_many_end_no_role(arrive, owner):
    owner.portal.post("/settings/groups/", {"group": "leads", "role": "editor"})
    arrive("kim@example.com", groups=["leads"])
    user = Membership.objects.get(user__email="kim@example.com").user
    sso.sync_groups_and_roles(user, {"_claim_names": {"groups": "src1"}})
    assert roles("kim@example.com") == {"Support": "editor"}
