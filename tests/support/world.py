"""A team that has one of everything, and the address of every route for it."""

import base64
import re
import uuid
from types import SimpleNamespace
from urllib.parse import quote

from allauth.mfa.recovery_codes.internal.auth import RecoveryCodes
from allauth.mfa.totp.internal.auth import TOTP, generate_totp_secret
from allauth.usersessions.models import UserSession
from babel import Locale
from django.contrib import admin
from django.contrib.sessions.backends.db import SessionStore
from django.core.files.base import ContentFile
from django.test import Client, override_settings
from django.urls import URLResolver, get_resolver

from automation.batches.services import batches
from automation.calls.models import ServerRun
from automation.calls.services import run_schedules, tools
from automation.schedules.services import schedules
from composer import services as templates
from composer.text.plain import from_plain
from core.protocol.help import Signature
from core.protocol.uploads import Footage
from core.screen.framing import Caption, Markup
from core.screen.lists import ListTarget
from guidance.assist.services import inquiries, pins, requests, screenshot_clients
from guidance.engine.logic_state import Loop, Row, Table
from guidance.repairs.models import Repair
from guidance.runs.services import executions, files, permissions, starting
from infra.jobs.models import Job
from infra.llm.models import ModelCall
from operations.models import Erasure
from procedures.models import GuideImport
from procedures.services import (
    captures,
    collections,
    comments,
    editing,
    group_assignments,
    library,
    logic_steps,
    publishing,
    sharing,
    step_order,
    translating,
)
from procedures.services.collections import Item
from recorder.images import read_picture
from recorder.models import Correction, Import, Redaction
from recorder.services import trash, videos
from teams.models import Activity, GroupRole, Team
from teams.notifications.models import Delivery
from teams.notifications.services import webhooks
from teams.services import groups, one_time_links, sso
from tests.support.builders import clip, create_ticket, image, tickets
from tests.support.processes import free_port
from tests.support.sheets import workbook
from tests.support.tasks import a_task
from tests.support.teams import Colleague
from tests.support.texts import document, output, paragraph, ref, text

PASSWORD = "a long unusual phrase"


def seed_data(owner, words="Ticket", colleague=None):
    """By the part of an address that stands before their id. `words` go wherever a user can write."""
    member, team, unique = owner.member, owner.member.team, uuid.uuid4().hex[:6]
    Team.objects.filter(pk=team.pk).update(allows_public_links=True)
    team.refresh_from_db()
    colleague = colleague or Colleague("editor", team.name, unique)
    procedure = owner.draft(create_ticket(words), unique)
    first, second, _ = procedure.draft.steps.all()
    markup = Markup(
        crop=(0, 0, 300, 180), arrows=[(200, 150, 120, 70)], captions=[Caption(at=(150, 170), text=words)]
    )
    editing.edit_details(member, procedure, title=words, description=words, phrases=words)
    editing.edit_step(member, procedure, first.key, heading=words, instruction=words, markup=markup)
    formatted = document(
        paragraph(text(words, "bold", {"type": "link", "href": f"https://wiki.example/{quote(words)}"}))
    )
    editing.edit_step(member, procedure, second.key, rich_instruction=formatted, alt_text=words)
    for kind in ("question", "tip", "warning", "manual"):
        step_order.add_step(
            member, procedure, kind=kind, after=second.key, instruction=words, options=[words, "0"]
        )
    template = templates.save_template(
        member, None, name=words, outputs=[output(words, words, ref("user.name"))]
    )
    writing = step_order.add_step(member, procedure, kind="compose", template=template)
    last = procedure.draft.steps.last().key
    step_order.add_step(member, procedure, kind="ask", after=last, prompt=writing.writes[0].path)
    captures.add_capture(member, procedure, first.key, label=words, source="heading")
    last = procedure.draft.steps.last().key
    deciding = logic_steps.add(member, procedure, kind="decide", after=last, test="text", text=words)
    reading = logic_steps.add(member, procedure, kind="read", after=deciding.key, name=words)
    pointed = first.parsed_target.replace(in_list=ListTarget(selector="tr", header=[words]))
    procedure.draft.steps.filter(key=reading.key).update(target=pointed.as_json())
    publishing.publish(member, procedure)
    editing.edit_details(member, procedure, description=f"{words} 2")
    publishing.ask_for_review(colleague.member, procedure, note=words)
    folder = library.save_folder(member, None, f"{words} {unique}")
    library.organise(member, procedure, folder=folder, tags=[words[:40], unique], owner=None)
    library.set_favourite(member, procedure, True)
    collection = collections.save_collection(
        member, None, title=words, items=[Item(text=words), Item(procedure)]
    )
    run = starting.start(member, procedure.pk, request_id=unique)
    executions.report_screen(run, tickets())
    loop = Loop(step=0, rows=[Row(name=words, outcome="done")], url="", is_over=True)
    run.state = run.state.replace(
        tables={reading.position: Table(header=[words], rows=[[words]])}, loops={0: loop}
    )
    run.save()
    ServerRun.objects.create(team=team, execution=run, status="ended", reason=words)
    permissions.allow(member, procedure.site, {"schedules": "editor", "calls": "member"})
    tools.allow(member, procedure, role="member")
    run_schedule = run_schedules.save(
        member, None, procedure=procedure, every="never", inputs={"subject": words}
    )
    step, recording = procedure.published.steps.get(key=first.key), procedure.source.sources.get().recording
    repair = Repair.objects.create(
        team=team,
        procedure=procedure,
        step=step,
        key=step.key,
        target=step.target,
        changes=words,
        screenshot=step.screenshot,
    )
    repair.confirmations.create(team=team, execution=run, way="pointed")
    sso.map_group(member, f"{words} {unique}", "member")
    group = groups.save_by_hand(member, None, name=f"{words} {unique}", members=[colleague.member])
    pin = {"kind": "tip", "url": tickets().url, "signature": Signature(tag="a", name=words), "text": words}
    binned = {"procedures": owner.draft(session=f"{unique}-2"), "pins": pins.add_pin(member, **pin)}
    binned["recordings"] = binned["procedures"].source.sources.get().recording
    editing.edit_details(member, binned["procedures"], title=words)
    binned["templates"] = templates.save_template(member, None, name=words, outputs=template.outputs)
    for services, row in zip((publishing, pins, trash, templates), binned.values(), strict=True):
        services.delete(member, row)
    with override_settings(WEBHOOK_NETWORKS=["127.0.0.1"]):
        webhook = webhooks.add_webhook(member, url=f"http://127.0.0.1:{free_port()}/", events=[])
    schedule = schedules.save_schedule(
        member, None, site=procedure.site, origin=f"{unique}.invalid", every="never", secrets={words: words}
    )
    check = schedules.check_now(member, schedule)
    steps = [{"number": 1, "text": words, "outcome": "broken", "has_changed": False}]
    found = {"verdict": "broken", "reason": words, "steps": steps, "kept_back": words}
    check.results.create(team=team, position=0, procedure=procedure, execution=run, **found)
    Job.objects.exclude(status="failed").delete()
    Job.objects.create(team=team, kind="test", subject=run.pk, status="failed", error=words)
    ModelCall.objects.create(team=team, purpose="test", outcome="accepted", milliseconds=1)
    Redaction.objects.create(team=team, author=member.user, region=[0, 0, 1, 1], phrases=0)
    (login := SessionStore()).create()
    footage = Footage.read(clip())
    objects = {
        "clips": recording.clips.create(
            team=team,
            key=footage.id,
            started_at=recording.events.first().occurred_at,
            data=footage.as_json(),
            file=videos.store_file(team.pk, base64.b64decode(clip()["video"].partition(",")[2])),
        ),
        "batches": _batch(member, procedure, words),
        "assignments": sharing.assign(member, procedure, [member, colleague.member])[0],
        "checks": check,
        "collections": collection,
        "enrolments": collections.assign(member, collection, [member, colleague.member])[0],
        "comments": comments.add_comment(colleague.member, procedure, step.key, words),
        "corrections": Correction.objects.create(
            team=team,
            kind="rename",
            words=words,
            before={"workflow": {"id": str(team.pk), "name": words}, "name": words},
        ),
        "deliveries": Delivery.objects.create(
            team=team, webhook=webhook, event="test", data={}, status="failed"
        ),
        "erasures": Erasure.objects.create(
            team=team, author=member.user, kind="text", procedures=[str(procedure.pk)]
        ),
        "guide-imports": _preview(member, step, words),
        "events": recording.events.first(),
        "executions": run,
        "folders": folder,
        "groups": group,
        "group-assignments": group_assignments.assign(member, procedure, group),
        "group-roles": GroupRole.objects.filter(team=team).first(),
        "activity": Activity.objects.filter(team=team).first(),
        "imports": Import.objects.create(team=team, author=member.user, name=words, problem=words),
        "inquiries": inquiries.ensure_session(member, unique),
        "links": sharing.create_link(member, procedure),
        "logins": UserSession.objects.create(user=member.user, ip="127.0.0.1", session_key=login.session_key),
        "members": colleague.member,
        "people": colleague.member,
        "pins": pins.add_pin(member, **pin),
        "procedures": procedure,
        "recordings": recording,
        "repairs": repair,
        "requests": requests.request_procedure(member, f"{words} {unique}"),
        "files": files.store(run, words, ContentFile(b"1")),
        "run-schedules": run_schedule,
        "runs": run,
        "schedules": schedule,
        "screenshots": step.screenshot,
        "sites": procedure.site,
        "steps": step,
        "step-pictures": _translate(member, procedure, step, words),
        "tasks": a_task(member, procedure.site, words),
        "teams": team,
        "templates": template,
        "tokens": member.tokens.first(),
        "uploads": screenshot_clients.upload(member, read_picture(image())),
        "webhooks": webhook,
        "workflows": procedure.source,
    }
    admin.autodiscover()
    for model in admin.site._registry:
        objects[model._meta.model_name] = (
            admin.site._registry[model].get_queryset(SimpleNamespace(member=member)).first()
        )
    return objects | {
        "procedure": procedure,
        "version": procedure.draft,
        "step": procedure.draft.steps.first(),
        "writing": writing,
        "reading": reading,
        "binned": binned,
    }


def _preview(member, step, words):
    """An import that waits to be confirmed. Its one step has the id by which addresses name steps."""
    questions = [
        {"id": "0", "name": words, "chosen": "a", "options": [{"id": "a", "label": words, "steps": 1}]}
    ]
    waiting = GuideImport.objects.create(
        team=member.team, author=member.user, status="preview", questions=questions
    )
    staged = waiting.staged.create(team=member.team, owner=member.user, deleted_at=waiting.created_at)
    staged.draft = staged.versions.create(team=member.team, title=words)
    staged.draft.steps.create(
        pk=step.key,
        team=member.team,
        position=0,
        kind="manual",
        instruction=words,
        screenshot=step.screenshot,
    )
    staged.save()
    waiting.imported = [str(staged.pk)]
    waiting.save()
    return waiting


def _translate(member, procedure, step, words):
    """Return an accepted screenshot. Another one waits."""
    translating.save(member, procedure, "de", {"title": from_plain(words)})
    own = {"team": member.team, "step": step.key, "source": step.control_digest, "target": step.target}
    own |= {"language": "de", "screenshot": step.screenshot}
    procedure.step_pictures.create(**own)
    return procedure.step_pictures.create(**own, is_accepted=True)


def _batch(member, procedure, words):
    """Its row 1 is one to check."""
    permissions.allow(member, procedure.site, {"batches": "member"})
    content = workbook([["Subject", words], ["1"], [words]])
    batch = batches.create(member, procedure, name=words, content=content, locale=Locale("en"))
    batch.rows.filter(number=2).update(number=1, status="unsure", reason=words)
    return batch


def routes(patterns=None, prefix="/", namespace=""):
    """Each one's pattern and name."""
    for entry in patterns or get_resolver().url_patterns:
        route = prefix + str(entry.pattern)
        if isinstance(entry, URLResolver):
            yield from routes(
                entry.url_patterns, route, f"{entry.namespace}:" if entry.namespace else namespace
            )
        else:
            yield route, namespace + entry.name


def addresses(objects):
    """The name of every route, by its address with these objects."""
    step = objects["steps"]
    parts = {"key": step.key, "step": step.key, "image": step.pk, "event": objects["events"].pk}
    parts |= {"name": "stepmark.json", "clip": objects["clips"].pk}
    parts |= {"number": 1, "other": 1, "format": "html", "kind": "html", "variable": "a", "option": 0}
    parts |= {"file": objects["files"].pk, "language": "de", "member": objects["members"].pk}
    parts |= {"path": "Users"}
    invitation = one_time_links.create_link(one_time_links.Purpose.PASSWORD, objects["people"].user)

    def filled(route):
        is_of_the_trash = re.search(r"<uuid:pk>/(restore|purge)/$", route)

        def fill(found):
            if route.startswith("/settings/groups/"):
                return f"groups/{objects['group-roles'].pk}"
            if found[2] in ("pk", "object_id"):
                return f"{found[1]}/{(objects['binned'] if is_of_the_trash else objects)[found[1]].pk}"
            if found[2] in ("format", "kind") and re.match(r"(/api/v1)?/(discover|workflows)/", route):
                return "export/csv"
            if found[1] == "tables":
                return "tables/loop-rows"
            if route.endswith(("/logic/", "/point/", "/point/next/")):
                return f"{found[1]}/{objects['reading'].key}"
            if route.endswith(("/texts/", "/composition/")):
                return f"{found[1]}/{objects['writing'].key}"
            return f"{found[1]}/{objects['links'].secret if found[2] == 'secret' else parts[found[2]]}"

        route = re.sub(r"(?<=/tables/<str:key>/)<slug:\w+>", "csv", route)
        route = re.sub(r"\^?\(\?P<app_label>.*", "procedures/", route)
        return invitation if route.startswith("/welcome/") else re.sub(r"([\w-]+)/<\w+:(\w+)>", fill, route)

    return {filled(route): name for route, name in routes()}


def pages(owner, words="Ticket"):
    """For each address that gives a page, its route's name and a session that sees it."""
    found, user = {}, owner.member.user
    paths, outside = addresses(seed_data(owner, words)), Client()
    user.set_password(PASSWORD)
    user.save()
    clients = [outside, owner.portal, *_with_a_second_factor(Colleague("owner", name="careful").member.user)]
    Team.objects.filter(pk=owner.member.team_id).update(name=words)
    owner.portal.force_login(user)
    owner.portal.post("/account/confirm/", {"password": PASSWORD})
    for path, name in paths.items():
        for client in clients if not path.startswith("/api/v1/") else []:
            if (response := client.get(path)).status_code == 200:
                is_page = "Content-Disposition" not in response and "html" in response["Content-Type"]
                if is_page and "<title>" in response.text[:2000]:
                    found[path] = name, client.session.session_key
                break
    return found


def api(owner):
    """A token, every address, and ids for the fields of bodies."""
    objects = seed_data(owner)
    ids = {name: objects[f"{name}s"].pk for name in ("procedure", "recording", "workflow", "site", "folder")}
    ids |= {"member": objects["members"].pk, "step": objects["steps"].key, "after": objects["steps"].key}
    return owner.token, list(addresses(objects)), {name: str(each) for name, each in ids.items()}


def _with_a_second_factor(user):
    """One who has confirmed who they are, and one who still has to give their code."""
    user.set_password(PASSWORD)
    user.save()
    TOTP.activate(user, generate_totp_secret())
    RecoveryCodes.activate(user)
    confirmed, halfway = Client(), Client()
    confirmed.force_login(user)
    confirmed.post("/account/confirm/", {"password": PASSWORD})
    halfway.post("/sign-in/", {"login": user.email, "password": PASSWORD})
    return confirmed, halfway
