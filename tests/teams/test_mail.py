"""Through a real SMTP server."""

import re
from email import message_from_bytes, policy

import pytest
from aiosmtpd.controller import Controller
from django.test import Client

from infra.jobs.models import Job
from infra.jobs.services import run
from teams.notifications.models import Mail
from tests.support.processes import free_port
from tests.support.teams import Colleague, work

PASSWORD = "a long unusual phrase"


class Mailbox(list):
    async def handle_DATA(self, server, session, envelope):
        self.append(message_from_bytes(envelope.content, policy=policy.default))
        return "250 OK"

    def collect(self):
        self.clear()
        work()
        return [(each["To"].split("@")[0], each["Subject"].strip()) for each in self]

    def link(self):
        return re.search(r"https://guides\.example(\S+)", self[-1].get_content())[1]


@pytest.fixture
def mailbox(settings):
    box, port = Mailbox(), free_port()
    settings.EMAIL_BACKEND = "django.core.mail.backends.smtp.EmailBackend"
    settings.EMAIL_HOST, settings.EMAIL_PORT, settings.SENDS_MAIL = "127.0.0.1", port, True
    settings.PUBLIC_URL = "https://guides.example"
    server = Controller(box, "127.0.0.1", port)
    server.start()
    yield box
    server.stop()


def test_an_invitation_and_a_reset_each_bring_a_link_that_works_once(owner, mailbox, client):
    owner.portal.post("/people/", {"email": "new@example.com", "role": "member"})
    assert mailbox.collect() == [("new", "owner@support.example invited you to Support on Stepmark")]
    elsewhere = Client()
    elsewhere.post(mailbox.link(), {"name": "New", "password": "the first password"})
    assert elsewhere.get("/").status_code == 200

    answers = [
        client.post("/sign-in/reset/", {"email": each}) for each in ("NEW@example.com", "no@example.com")
    ]
    assert len({re.sub('content="\\w{64}"', "", each.text) for each in answers}) == 1
    assert mailbox.collect() == [("new", "Choose a new password for Stepmark")]
    assert client.post(mailbox.link(), {"name": "New", "password": PASSWORD}).url == "/"
    assert (Client().get(mailbox.link()).status_code, elsewhere.get("/").status_code) == (404, 302)
    assert not Mail.objects.exists()
    asking = [Client().post("/sign-in/reset/", {"email": "new@example.com"}).status_code for _ in range(3)]
    assert asking == [200, 200, 429]


def test_people_hear_of_reviews_assignments_and_comments(editor, owner, member, mailbox):
    procedure = editor.draft()
    path, title = f"procedures/{procedure.pk}/", "Zoë & <co>"
    editor.member.user.name = "Kim\r\nBcc: thief@example.com"
    editor.member.user.save()
    editor.send(path, {"title": title}, "patch")
    editor.send(f"{path}review/")
    assert mailbox.collect() == [("owner", f"Please review “{title}”")]
    owner.send(f"{path}verdict/", {"is_approved": True})
    step = editor.publish(procedure).published.steps.first().key
    editor.send("assignments/", {"procedure": procedure.pk, "member": member.member.pk})
    for person in (member, editor):
        person.send("comments/", {"procedure": procedure.pk, "step": step, "text": "Why?"})
    assert mailbox.collect() == [
        ("editor", f"owner@support.example approved “{title}”"),
        ("member", f"Please complete “{title}”"),
        ("editor", f"member@support.example commented on “{title}”"),
        ("member", f"Kim Bcc: thief@example.com commented on “{title}”"),
    ]
    assert member.portal.get(mailbox.link()).status_code == 200


def test_an_invitation_does_not_depend_on_the_mail_server(mailbox, settings, db):
    settings.EMAIL_PORT = free_port()
    page = Colleague("owner").portal.post(
        "/people/", {"email": "new@example.com", "role": "member"}, follow=True
    )
    assert "/welcome/" in page.text
    run(Job.objects.get().pk)
    assert "ConnectionRefused" in Job.objects.get(status="waiting").error
