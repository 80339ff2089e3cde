"""Walks every route as owner, member, outsider and nobody. A new one is walked too, or fails here."""

import re

import pytest
from django.contrib import admin
from django.urls import URLResolver, get_resolver

from core.jobs.models import Job
from core.llm.models import ModelCall
from core.protocol.help import Signature
from core.teams.models import Token
from guidance.models import Repair
from guidance.services import executions, inquiries, pictures, pins, requests, starting
from recorder.images import read_picture
from recorder.models import Import, Redaction
from tests.support.builders import image, tickets
from tests.support.teams import Colleague

OPEN_TO_ALL = {"/healthz", "/sign-in/", "/api/v1/schema/"}
METHODS = ("get", "post", "put", "patch", "delete")


def routes(patterns=None, prefix="/"):
    for entry in patterns or get_resolver().url_patterns:
        route = prefix + str(entry.pattern)
        yield from routes(entry.url_patterns, route) if isinstance(entry, URLResolver) else [route]


@pytest.fixture
def paths(owner):
    """Every route, filled in with the owner's objects, and whether it names one."""
    procedure = owner.publish()
    owner.send(f"procedures/{procedure.pk}/", {"description": "A draft."}, "patch")
    run = starting.start(owner.member, procedure.pk, request_id="one")
    executions.report_screen(run, tickets())
    team, recording = owner.member.team, procedure.source.sources.get().recording
    Job.objects.create(team=team, kind="test", subject=run.pk, due_at=run.created_at)
    ModelCall.objects.create(team=team, purpose="test", outcome="accepted", milliseconds=1)
    step, event = procedure.published.steps.first(), recording.events.first()
    Redaction.objects.create(team=team, author=owner.member.user, region=[0, 0, 1, 1], phrases=0)
    repair = Repair.objects.create(
        team=team,
        procedure=procedure,
        step=step,
        key=step.key,
        target=step.target,
        screenshot=step.screenshot,
    )
    repair.confirmations.create(team=team, execution=run, way="pointed")
    objects = {
        "pins": pins.add_pin(
            owner.member, kind="tip", url=tickets().url, signature=Signature(tag="a"), text="Subject"
        ),
        "requests": requests.request_procedure(owner.member, "Create tickets in bulk"),
        "inquiries": inquiries.session_of(owner.member, "session"),
        "uploads": pictures.upload(owner.member, read_picture(image())),
        "repairs": repair,
        "procedures": procedure,
        "workflows": procedure.source,
        "recordings": recording,
        "events": event,
        "imports": Import.objects.create(team=team, author=owner.member.user, name="events.ndjson"),
        "screenshots": step.screenshot,
        "steps": step,
        "runs": run,
        "executions": run,
        "sites": procedure.site,
        "teams": team,
        "people": owner.member,
        "tokens": Token.objects.get(membership=owner.member),
    }
    for model in admin.site._registry:
        objects[model._meta.model_name] = model.objects.filter(team=team).first()
    parts = {"key": step.key, "step": step.key, "image": step.pk, "event": event.pk, "number": 1}
    parts |= {"format": "html", "kind": "html"}

    def fill(found):
        name = found[2]
        return f"{found[1]}/{objects[found[1]].pk if name in ('pk', 'object_id') else parts[name]}"

    # Links have their own tests, and the admin's index of an app is made of pages that are walked.
    plain = [route for route in routes() if "<str:secret>" not in route and "(?P" not in route]
    return {re.sub(r"([\w-]+)/<\w+:(\w+)>", fill, route): "<" in route for route in plain}


def ask(person, path, method):
    if re.match("/(api|ingest|finalize-session|webhook|workflows$)", path):
        return person.send(path, method=method)
    return getattr(person.portal, method)(path, follow=path.startswith("/admin/"))


def test_another_teams_objects_are_404(paths):
    outsider = Colleague("owner", team="Other")
    named = [path for path, names_one in paths.items() if names_one]
    assert len(named) > 80
    for path in named:
        statuses = {ask(outsider, path, method).status_code for method in METHODS}
        assert statuses - {405} == {404}, path


def test_no_list_shows_another_teams_objects(paths, owner):
    outsider = Colleague("owner", team="Other")
    for path in (path for path, names_one in paths.items() if not names_one):
        content = ask(outsider, path, "get").content.decode(errors="replace")
        assert not re.search(r"(?i)create ticket|support\.example|desk\.example|Subject", content) or (
            path in ("/api/v1/schema/", "/extension/stepmark-extension.zip")
        ), path


def test_nobody_gets_in_without_signing_in(paths, client):
    for path in paths.keys() - OPEN_TO_ALL:
        for method in METHODS:
            response = getattr(client, method)(path)
            is_sent_to_sign_in = response.get("Location", "").startswith(("/sign-in/", "/admin/login/"))
            only_leads_out = response.status_code == 302 and path in ("/sign-out/", "/admin/logout/")
            assert response.status_code in (401, 405) or is_sent_to_sign_in or only_leads_out, (method, path)


def test_every_page_opens_for_the_owner(paths, owner):
    for path in paths:
        status = ask(owner, path, "get").status_code
        is_read_only = status == 403 and re.search("^/admin/.*/(add|delete)/$", path)
        assert status in (200, 302, 405) or is_read_only, (path, status)


def test_a_member_changes_nothing_of_the_teams(paths, member):
    def everything():
        return {model: list(model.objects.values()) for model in admin.site._registry}

    before = everything()
    for path in (path for path, names_one in paths.items() if names_one and "/switch/" not in path):
        assert {ask(member, path, method).status_code for method in METHODS} <= {200, 403, 404, 405}, path
    assert everything() == before
