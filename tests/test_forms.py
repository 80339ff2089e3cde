"""Every form of every page reaches the team that the page showed, and is safe to send twice."""

import copy

import pytest
from bs4 import BeautifulSoup
from django.apps import apps
from django.db import transaction

from teams.models import Team
from teams.services.people import add_member
from tests.support.teams import Colleague
from tests.support.world import addresses, seed_data

# What a person would type, where any words will not do.
TYPED = {"email": "new@example.com", "origins": "new.example", "url": "http://127.0.0.1:9/"}
# Their work is to end the session, or to leave the team.
LEAVING = ("/sign-out/", "/admin/logout/")


def fields_of(form):
    fields = {}
    for each in form.select("input[name], textarea[name], select[name]"):
        kind = each.get("type")
        if each.name == "select":
            options = each.select("option[selected]") or each.select("option:not([value=''])")
            value = options[0].get("value") if options else ""
        else:
            value = each.get("value", "on" if kind == "checkbox" else each.get_text().removeprefix("\n"))
        if kind not in ("file", "submit") and (kind not in ("checkbox", "radio") or each.has_attr("checked")):
            value = value or (TYPED.get(each["name"], "New") if each.has_attr("required") else "")
            fields.setdefault(each["name"], []).append(value)
    return fields


def pages_of(person, objects):
    for path in addresses(objects):
        if not path.startswith(("/api/", "/shared/", "/welcome/", "/sign-in/")) and "/export" not in path:
            response = person.portal.get(path)
            if response.status_code == 200 and response.get("Content-Type", "").startswith("text/html"):
                yield path, response, BeautifulSoup(response.text, "html.parser")


def rows():
    ours = (each for each in apps.get_models() if hasattr(each, "team"))
    return {each.__name__: each._base_manager.count() for each in ours}


def test_each_form_reaches_its_pages_team_once(owner, settings):
    settings.WEBHOOK_NETWORKS = ["127.0.0.1"]
    objects, other = seed_data(owner), Colleague("owner", team="Other").member.team
    add_member(other, owner.member.user.email, "owner")
    forms = {}
    for path, response, page in pages_of(owner, objects):
        assert "no-store" in response["Cache-Control"], path
        if page.title and "<html" in response.text and page.select("[hx-post], [hx-get]"):
            assert page.select_one("meta[name=stepmark-team]")["content"] == str(owner.member.team_id), path
        for form in page.select("form[method=post], form[hx-post]:has([name=_form])"):
            for action in {
                form.get("hx-post") or form.get("action") or path,
                *(each["formaction"] for each in form.select("[formaction]")),
            }:
                forms.setdefault(
                    action, (fields_of(form), {"HX-Request": "true"} if form.get("hx-post") else {})
                )
    owner.portal.post(f"/teams/{other.pk}/switch/", {"_team": owner.member.team_id})
    assert owner.portal.get("/").wsgi_request.member.team == other
    cookies, creating = copy.deepcopy(owner.portal.cookies), 0
    for action, (fields, headers) in forms.items():
        if action not in LEAVING and "/export/" not in action:
            with transaction.atomic():
                owner.portal.cookies, before = copy.deepcopy(cookies), rows()
                assert (
                    owner.portal.post(action, fields, headers=headers).wsgi_request.member == owner.member
                ), action
                if (once := rows()) != before:
                    owner.portal.post(action, fields, headers=headers)
                    assert rows() == once, action
                    creating += 1
                transaction.set_rollback(True)
    assert (len(forms) > 70, creating > 25) == (True, True), (len(forms), creating)


@pytest.mark.parametrize(
    ("named", "status", "names"),
    [
        ("own", 302, ["New", "Other"]),
        ("none", 409, ["Other", "Support"]),
        ("alien", 403, ["Other", "Support"]),
    ],
)
def test_a_request_names_its_team_or_is_refused(owner, named, status, names):
    other, alien = (Colleague("owner", team=each).member.team for each in ("Other", "Alien"))
    add_member(other, owner.member.user.email, "owner")
    owner.portal.cookies["stepmark_team"] = str(other.pk)
    team = {"own": owner.member.team_id, "none": "", "alien": alien.pk}[named]
    assert (
        owner.portal.post("/settings/", {"name": "New"}, headers={"X-Stepmark-Team": str(team)}).status_code
        == status
    )
    assert sorted(Team.objects.exclude(pk=alien.pk).values_list("name", flat=True)) == names
