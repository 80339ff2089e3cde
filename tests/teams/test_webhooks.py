"""To a receiver on the loopback address, checked by the Standard Webhooks library."""

import threading
from collections import Counter
from http.server import BaseHTTPRequestHandler, HTTPServer
from ipaddress import ip_address

import pytest
from django.urls import reverse
from standardwebhooks import Webhook as Verifier
from standardwebhooks import WebhookVerificationError

from core import limits
from guidance.engine.observations import Tick
from infra.jobs.models import Job
from infra.jobs.services import run
from infra.outbound.addresses import is_allowed
from teams.notifications.models import Delivery, Event, Webhook
from tests.support.builders import SAVE
from tests.support.runs import Run, form_with
from tests.support.teams import work


class Receiver(BaseHTTPRequestHandler):
    def do_POST(self):
        self.server.heard.append((self.rfile.read(int(self.headers["Content-Length"])), dict(self.headers)))
        self.send_response(self.server.status)
        self.send_header("Location", "/elsewhere")
        self.end_headers()
        self.wfile.write(b"<b>No such route</b> \xff\0" * (self.server.status == 500))

    def log_message(self, *arguments):
        pass


@pytest.fixture
def receiver():
    with HTTPServer(("127.0.0.1", 0), Receiver) as server:
        server.heard, server.status, server.url = [], 204, f"http://127.0.0.1:{server.server_port}/hook"
        threading.Thread(target=server.serve_forever, args=[0.02]).start()
        yield server
        server.shutdown()


@pytest.fixture
def webhook(receiver, owner, settings):
    settings.WEBHOOK_NETWORKS = ["127.0.0.0/8"]
    owner.portal.post("/settings/webhooks/", {"url": receiver.url, "events": Event.values})
    return Webhook.objects.get()


def test_publishing_finishing_and_breaking_are_told_and_signed(webhook, receiver, editor, member):
    procedure = editor.publish()
    Run(member, procedure).saves_with(SAVE, colour=None)
    for person in (editor, member):
        stuck = Run(person, procedure)
        stuck.tell(Tick(step=2, phase=stuck.reaches_save(form_with()).phase))
        stuck.says("press", button="stop")
    work()
    told = [Verifier(webhook.secret).verify(*each) for each in receiver.heard]
    assert Counter(each["type"] for each in told) == {Event.PUBLISHED: 1, Event.FINISHED: 3, Event.BROKEN: 1}
    assert {each["data"]["procedure"] for each in told} == {str(procedure.pk)}
    assert (told[1]["data"]["status"], told[1]["data"]["is_verified"]) == ("completed", True)
    body, headers = receiver.heard[0]
    with pytest.raises(WebhookVerificationError):
        Verifier(webhook.secret).verify(body.replace(b"Create", b"Delete"), headers)


def test_a_delivery_is_tried_again_under_one_id_and_follows_no_redirect(webhook, receiver, owner):
    receiver.status = 307
    owner.portal.post(f"/settings/webhooks/{webhook.pk}/test/")
    work()
    delivery = Delivery.objects.get(status="failed")
    assert delivery.outcome == "It answered 307."
    assert len(receiver.heard) == len(limits.WEBHOOK_WAITS) + 1
    receiver.status = 200
    owner.portal.post(reverse("notifications:repeat", args=[delivery.pk]))
    work()
    assert Delivery.objects.get().status == "delivered"
    assert {headers["webhook-id"] for _, headers in receiver.heard} == {str(delivery.pk)}


def test_a_private_address_is_refused_when_added_and_when_sent_to(webhook, receiver, owner, settings):
    settings.WEBHOOK_NETWORKS = []
    for host in ("127.0.0.1", "localhost", "2130706433", "[::ffff:127.0.0.1]"):
        form = {"url": receiver.url.replace("127.0.0.1", host), "events": Event.values}
        assert "is a private address" in owner.portal.post("/settings/webhooks/", form).text
    owner.portal.post(f"/settings/webhooks/{webhook.pk}/test/")
    run(Job.objects.get().pk)
    assert ("private address" in Delivery.objects.get().outcome, receiver.heard) == (True, [])


def test_which_addresses_count_as_private():
    """Nothing is sent."""
    private = ["10.0.0.1", "169.254.0.1", "100.64.0.1", "0.0.0.0", "224.0.0.1", "fd00::1", "64:ff9b::a00:1"]
    judged = [each for each in (*private, "2002:a00:1::", "1.2.3.4") if is_allowed(ip_address(each))]
    assert judged == ["1.2.3.4"]


def test_owners_see_the_answer_and_are_told_once_of_a_webhook_that_keeps_failing(
    webhook, receiver, owner, editor, settings, mailoutbox
):
    receiver.status, settings.SENDS_MAIL = 500, True
    for _ in range(2):
        owner.portal.post(f"/settings/webhooks/{webhook.pk}/test/")
    work()
    page = f"/settings/deliveries/{Delivery.objects.first().pk}/"
    assert "&lt;b&gt;No such route" in owner.portal.get(page).text
    assert [(each.to, each.subject) for each in mailoutbox] == [
        (["owner@support.example"], "The webhook to 127.0.0.1 keeps failing")
    ]
    assert ["Keeps failing" in each.portal.get("/").text for each in (owner, editor)] == [True, False]
    receiver.status, receiver.heard = 200, []
    for _ in range(2):
        owner.portal.post(f"{page}repeat/")
        work()
    assert (len(receiver.heard), "Keeps failing" in owner.portal.get("/").text) == (2, False)
