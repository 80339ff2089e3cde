"""Rate limits, the second factor, devices and tokens."""

import re
import time
from types import SimpleNamespace

import pyotp
import pytest
from django.core.management import call_command
from django.test import Client

from teams.services import one_time_links
from teams.services.tokens import create_token

PASSWORD = "a long unusual phrase"
FIREFOX = "Mozilla/5.0 (Windows NT 10.0; rv:130.0) Gecko/20100101 Firefox/130.0"


@pytest.fixture
def user(member):
    member.member.user.set_password(PASSWORD)
    member.member.user.save()
    return member.member.user


def sign_in(user, password=PASSWORD):
    client = Client(headers={"User-Agent": FIREFOX})
    client.page = client.post("/sign-in/", {"login": user.email, "password": password}, follow=True).text
    return client


def is_in(client):
    return client.get("/").status_code == 200


@pytest.fixture
def phone(user):
    client = sign_in(user)
    assert client.get("/account/two-factor/").url.startswith("/account/confirm/")
    client.post("/account/confirm/", {"password": PASSWORD})
    phone = pyotp.TOTP(re.search(r"[A-Z2-7]{32}", client.get("/account/two-factor/").text)[0])
    codes = client.post("/account/two-factor/", {"code": phone.now()}, follow=True).text
    phone.recovery_code = re.search(r"\b\d{8}\b", codes.split("<main")[1])[0]
    return phone


def test_guessing_a_password_is_stopped(user):
    for _ in range(5):
        sign_in(user, "wrong")
    assert "Too many failed" in (client := sign_in(user)).page
    assert not is_in(client)


def test_a_password_needs_the_second_factor_and_each_code_works_once(user, phone):
    for code in (phone.at(time.time() + 30), phone.recovery_code):
        for is_first in (True, False):
            client = sign_in(user)
            assert not is_in(client)
            client.post("/sign-in/code/", {"code": code})
            assert is_in(client) == is_first


def test_a_reset_link_does_not_get_past_the_second_factor(user, phone, client):
    link = one_time_links.create_link(one_time_links.Purpose.RESET, user)
    assert client.post(link, {"name": "Me", "password": PASSWORD}).url == "/sign-in/code/"
    assert not is_in(client)
    call_command("user", "reset-2fa", user.email)
    assert is_in(sign_in(user))


def test_a_login_is_ended_from_another_device(user):
    lost, here = sign_in(user), sign_in(user)
    page = here.get("/account/").text
    assert page.count("Firefox on Windows") >= 2
    here.post(re.search(r"/logins/\d+/end/", page)[0])
    assert (is_in(lost), is_in(here)) == (False, True)


def test_changing_the_password_ends_the_other_logins(user):
    other, here, new = sign_in(user), sign_in(user), "another unusual phrase"
    fields = {"oldpassword": PASSWORD, "password1": new, "password2": new}
    page = here.post("/account/password/", fields, follow=True).text
    assert (page.count("Firefox on Windows"), "This browser" in page, is_in(other)) == (1, True, False)


def test_a_removed_member_is_out_at_once_and_their_work_stays(owner, editor):
    procedure, user = editor.publish(), editor.member.user
    user.set_password(PASSWORD)
    user.save()
    assert is_in(client := sign_in(user))
    owner.portal.post(f"/people/{editor.member.pk}/remove/")
    assert (client.get("/").status_code, editor.send("me/", method="get").status_code) == (302, 401)
    assert owner.get(f"procedures/{procedure.pk}/")["owner"] == editor.member.user.email


def test_a_read_only_token_only_reads(editor):
    path = f"procedures/{editor.publish().pk}/"
    editor.api = Client(
        headers={"Authorization": f"Bearer {create_token(editor.member, 'BI', is_read_only=True)}"}
    )
    assert editor.get(path)["version"] == 1
    for address, method in ((path, "delete"), (path, "patch"), ("/ingest", "post"), ("executions/", "post")):
        assert "only read" in editor.send(address, method=method).json()["detail"]


def test_each_token_is_throttled_alone(editor, member, settings, monkeypatch):
    settings.API_REQUESTS_A_MINUTE = 2
    monkeypatch.setattr("infra.api.throttling.time", SimpleNamespace(time=lambda: 75))
    answers = [editor.send("me/", method="get") for _ in range(3)]
    assert ([each.status_code for each in answers], answers[2]["Retry-After"]) == ([200, 200, 429], "45")
    assert member.get("me/")
