"""Each reader's language and time zone. Django's own translations stand in for Stepmark's."""

from datetime import UTC, date, datetime

import pytest
from bs4 import BeautifulSoup

from core.messages import say
from portal.templatetags.builtins import emphasised
from teams import activity
from teams.languages import ZONE_COOKIE
from teams.models import Activity, User
from teams.notifications.models import Mail
from teams.notifications.services import mail
from tests.support.teams import Colleague

ACCOUNT, ACTIVITY = "/account/", "/settings/activity/"
REQUIRED = "This field is required."
IN_GERMAN, IN_FRENCH = "Dieses Feld ist zwingend erforderlich.", "Ce champ est obligatoire."


def browser(languages):
    return {"headers": {"Accept-Language": languages} if languages else {}}


def choose(person, language="", time_zone=""):
    return person.portal.post(ACCOUNT, {"language": language, "time_zone": time_zone})


@pytest.mark.parametrize(
    ("choice", "header", "language"),
    [
        ("", "de-AT,en;q=0.5", "de"),
        ("", "tlh,fr;q=0.5", "fr"),
        ("", "tlh", "en"),
        ("ja", "de", "ja"),
        ("ja", "", "en"),
        ("", "", "en"),
    ],
)
def test_a_choice_comes_before_the_browser_and_a_program_gets_english(member, choice, header, language):
    choose(member, choice)
    page = member.portal.get("/", **browser(header))
    assert page["Content-Language"] == language
    assert f'<html lang="{language}"' in page.text
    me = member.api.get("/api/v1/me/", **browser(header))
    assert (me["Content-Language"], me.json()["language"]) == (language, language)


def test_the_account_page_offers_each_language_in_its_own_name(member):
    choose(member, "de", "Asia/Tokyo")
    page = BeautifulSoup(member.portal.get(ACCOUNT).text, "html.parser")
    names = {each.text for each in page.select("[name=language] option")}
    assert {"As in your browser", "English", "Deutsch", "日本語"} <= names
    assert [each["value"] for each in page.select("option[selected]")] == ["de", "Asia/Tokyo"]
    assert IN_GERMAN in member.portal.post(ACCOUNT, {"name": ""}, **browser("fr")).text


@pytest.mark.parametrize("choices", [{"language": "tlh"}, {"time_zone": "Mars/Olympus"}])
def test_an_unknown_choice_is_not_saved(member, choices):
    assert "Select a valid choice" in choose(member, **choices).text
    assert User.objects.values_list("language", "time_zone").get(pk=member.member.user_id) == ("", "")


@pytest.mark.parametrize(
    ("choice", "cookie", "shown"),
    [
        ("", "", "1. März 2026 23:30"),
        ("", "Mars/Olympus", "1. März 2026 23:30"),
        ("", "America/New_York", "1. März 2026 18:30"),
        ("Asia/Tokyo", "America/New_York", "2. März 2026 08:30"),
    ],
)
def test_times_are_in_the_chosen_zone_or_else_the_browsers(owner, choice, cookie, shown):
    Activity.objects.update(created_at=datetime(2026, 3, 1, 23, 30, tzinfo=UTC))
    choose(owner, time_zone=choice)
    owner.portal.cookies[ZONE_COOKIE] = cookie
    assert shown in owner.portal.get(ACTIVITY, **browser("de")).text


def test_an_activity_line_is_shown_and_found_in_each_readers_language(owner):
    activity.log(owner.member, activity.Kind.EDITED, say(REQUIRED))
    assert IN_GERMAN in owner.portal.get(ACTIVITY, {"q": "ZWINGEND"}, **browser("de")).text
    assert IN_GERMAN not in owner.portal.get(ACTIVITY, {"q": "message"}, **browser("de")).text
    entry = Activity.objects.get(kind="edited")
    for path in (ACTIVITY, "/admin/teams/activity/", f"/admin/teams/activity/{entry.pk}/change/"):
        page = owner.portal.get(path, **browser("fr")).text
        assert IN_FRENCH in page
        assert REQUIRED not in page


def test_mail_is_in_its_recipients_language(owner, member, settings):
    settings.SENDS_MAIL = True
    choose(owner, "de")
    member.portal.get("/", **browser("fr"))
    for person, sentence, day in [(owner, IN_GERMAN, "1. März 2026"), (member, IN_FRENCH, "1 mars 2026")]:
        person.member.user.refresh_from_db()
        mail.send(person.member, "run", "/", title="Refund", text=say(REQUIRED))
        mail.send(person.member, "assignment", "/", title="Refund", by="Ann", due_on=date(2026, 3, 1))
        bodies = " ".join(Mail.objects.filter(to=person.member).values_list("body", flat=True))
        assert sentence in bodies
        assert day in bodies


def test_an_invitation_to_someone_new_is_in_the_inviters_language(owner, settings, monkeypatch):
    settings.SENDS_MAIL = True
    monkeypatch.setattr(mail, "render_to_string", lambda *_: mail.words(say(REQUIRED)))
    known = Colleague("member", team="Sales")
    choose(known, "fr")
    for email in ("new@example.com", known.member.user.email):
        owner.portal.post("/people/", {"email": email, "role": "member"}, **browser("de"))
    assert dict(Mail.objects.values_list("to__user__email", "subject")) == {
        "new@example.com": IN_GERMAN,
        known.member.user.email: IN_FRENCH,
    }


@pytest.mark.parametrize("quoted", ["“{}”", "„{}“", "«\N{NO-BREAK SPACE}{}\N{NO-BREAK SPACE}»", "「{}」"])
def test_names_are_found_in_each_languages_quotation_marks(quoted):
    instruction = f"{quoted.format('A & B')} → {quoted.format('C')}"
    assert emphasised(instruction) == "<b><bdi>A &amp; B</bdi></b> → <b><bdi>C</bdi></b>"
