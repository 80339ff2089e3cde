"""People and their work, in the test's own process and database."""

from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client

from infra.jobs.models import Job
from infra.jobs.services import run
from procedures.models import Procedure
from recorder.models import Recording
from recorder.services.corrections import separate
from recorder.services.importing import EXPIRE
from teams.services.people import add_member, get_or_create_team
from teams.services.tokens import create_token
from tests.support.builders import create_ticket, uploads


def work():
    """Does the waiting jobs, as a worker would."""
    # That kind puts itself off until its time has come.
    waiting = Job.objects.exclude(status="failed").exclude(kind=EXPIRE.name)
    while job := waiting.order_by("created_at").first():
        assert not job.error
        run(job.pk)


class Colleague:
    def __init__(self, role, team="Support", name=None):
        self.member = add_member(get_or_create_team(team), f"{name or role}@{team}.example", role)
        self.token = create_token(self.member, "Test")
        self.portal = Client()
        self.portal.force_login(self.member.user)
        self.api = Client(headers={"Authorization": f"Bearer {self.token}"})

    def send(self, path, body=None, method="post"):
        path = path if path.startswith("/") else f"/api/v1/{path}"
        return getattr(self.api, method)(path, {} if body is None else body, content_type="application/json")

    def get(self, path):
        response = self.send(path, method="get")
        assert response.status_code == 200, response.content
        return response.json()

    def erase(self, path):
        """Past the trash."""
        assert self.send(path, method="delete").status_code == 204
        assert self.send(f"{path}purge/").status_code == 204

    def record(self, items=None, session="session"):
        recording = self.send("recordings/", {"session_id": session}).json()["id"]
        for route, body in uploads(create_ticket() if items is None else items):
            response = self.send(f"recordings/{recording}/{route}/", body)
            assert response.status_code == 201, response.content
        return Recording.objects.get(pk=recording)

    def finalize(self, recording):
        assert self.send(f"recordings/{recording.pk}/finalize/").status_code == 202
        work()
        return recording.workflows

    def draft(self, items=None, session="session"):
        """Of this recording alone, even if the team has done the task before."""
        (workflow,) = self.finalize(recording := self.record(items, session))
        own = [raw.pk for raw in recording.raw_workflows.all()]
        if workflow.count > len(own):
            workflow = separate(self.member, workflow, own)
            work()
        return Procedure.objects.get(pk=self.send("procedures/", {"workflow": workflow.pk}).json()["id"])

    def imported(self, markdown):
        files = {"files": SimpleUploadedFile("guide.md", markdown.encode())}
        return Procedure.objects.get(pk=self.api.post("/api/v1/procedures/import/", files).json()[0]["id"])

    def publish(self, procedure=None):
        procedure = procedure or self.draft()
        assert self.send(f"procedures/{procedure.pk}/publish/").status_code == 200
        procedure.refresh_from_db()
        return procedure
