"""Stepmark as its users run it: a command, with a data folder of its own."""

import hashlib
import json
import os
import shutil
import signal
import subprocess
import sys
import tempfile
import uuid
from contextlib import ExitStack, contextmanager
from functools import cache
from pathlib import Path
from urllib.parse import urljoin

import requests
from filelock import FileLock

from tests.support.builders import uploads
from tests.support.processes import ROOT, Process, answers, free_port, run, wait_for
from tests.support.services import postgres, postgres_programs, redis

COMMAND = Path(sys.executable).with_name("stepmark")
DATABASE = "stepmark.sqlite3"
SIGN_IN = """
from django.test import Client
from teams.services import people, tokens
member, client = people.add_member(people.get_or_create_team({team!r}), {email!r}, "owner"), Client()
client.force_login(member.user)
print(tokens.create_token(member, "Test"), client.cookies["stepmark_session"].value)
"""
SEED_DATA = """
import json, sys
sys.path.append({root!r})
from django.conf import settings
from tests.support import teams, world
settings.ALLOWED_HOSTS.append("testserver")
print(json.dumps(world.{answer}(teams.Colleague("owner"), *{arguments!r})))
"""


class Stepmark:
    def __init__(self, folder, command=COMMAND, **environment):
        self.folder, self.command, self.port = folder, command, free_port()
        self.data, self.url = folder / "data", f"http://127.0.0.1:{self.port}"
        self.options = {
            "cwd": folder,
            "env": os.environ | {"STEPMARK_DATA_DIR": str(self.data)} | environment,
        }
        self.process = None

    def migrated(self):
        """With its SQLite tables in place, since making them takes longer than most tests do."""
        if not self.data.exists():
            self.data.mkdir(mode=0o700, parents=True)
            (self.data / DATABASE).write_bytes(empty_database())
        return self

    def run(self, *arguments):
        return run(self.command, *arguments, **self.options)

    def attempt(self, *arguments):
        return subprocess.run([self.command, *arguments], capture_output=True, text=True, **self.options)

    def spawn(self, *arguments):
        return Process([self.command, *arguments], self.folder / f"{arguments[0]}.log", **self.options)

    def start(self, command="serve", *arguments):
        self.process = self.spawn(command, "--port", self.port, *arguments)
        self.process.wait_until(lambda: answers(f"{self.url}/healthz"))
        return self

    def add_user(self, email, team="Support"):
        """An owner, with a token and a portal session."""
        return Api(self.url, *self.run("shell", "-v0", "-c", SIGN_IN.format(email=email, team=team)).split())

    def seeded(self, answer, *arguments):
        """Adds a team with one of everything. `answer` names the function in `world` that does so."""
        script = SEED_DATA.format(root=str(ROOT), answer=answer, arguments=arguments)
        return json.loads(self.run("shell", "-v0", "-c", script))

    def __enter__(self):
        return self if self.process else self.start()

    def __exit__(self, *error):
        self.process.stop()
        assert "Traceback" not in self.process.output, self.process.output


def migrated_once(name, migrate):
    """What `migrate(folder)` gives. All processes share it, until a migration or a library changes."""
    migrations = [*ROOT.glob("[a-z]*/migrations/*.py"), *ROOT.glob("[a-z]*/*/migrations/*.py")]
    sources = sorted([ROOT / "requirements.lock", *migrations])
    digest = hashlib.sha256(b"".join(each.read_bytes() for each in sources)).hexdigest()[:16]
    (kept := ROOT / f".cache/databases/{digest}-{name}").parent.mkdir(parents=True, exist_ok=True)
    with FileLock(f"{kept}.lock"), tempfile.TemporaryDirectory(dir=kept.parent) as folder:
        if not kept.exists():
            migrate(Path(folder)).replace(kept)
    return kept


@cache
def empty_database():
    """The bytes of an SQLite file with the tables in place."""

    def migrate(folder):
        (first := Stepmark(folder)).run("migrate")
        return first.data / DATABASE

    return migrated_once("sqlite", migrate).read_bytes()


@cache
def empty_cluster():
    """A PostgreSQL data folder with the tables in place."""

    def migrate(folder):
        with postgres() as database:
            Stepmark(folder, DATABASE_URL=database.url).run("migrate")
            database.end(signal.SIGINT)
            return shutil.copytree(database.data, folder / "cluster")

    # A data folder opens only in the version that made it.
    version = run(postgres_programs() / "postgres", "--version").split()[2]
    return migrated_once(f"postgresql-{version}", migrate)


@contextmanager
def deployed(folder, mode, **environment):
    """`embedded`, or `scaled`: on PostgreSQL and Redis, with a separate worker."""
    with ExitStack() as stack:
        if mode == "scaled":
            environment["DATABASE_URL"] = stack.enter_context(postgres(empty_cluster())).url
            environment["REDIS_URL"] = stack.enter_context(redis(folder)).url
        server = Stepmark(folder, **environment)
        if mode == "embedded":
            server.migrated()
        server.worker = worker = stack.enter_context(server.spawn("worker")) if mode == "scaled" else None
        yield stack.enter_context(server)
        assert not worker or "Traceback" not in worker.output, worker.output


class Api:
    """Paths are relative to /api/v1/."""

    def __init__(self, url, token, session=None):
        self.url, self.token, self.session = url, token, session

    def request(self, method, path, timeout=60, **options):
        headers = {"Authorization": f"Bearer {self.token}"}
        return requests.request(
            method, urljoin(f"{self.url}/api/v1/", path), headers=headers, timeout=timeout, **options
        )

    def call(self, method, path, body=None):
        response = self.request(method, path, json=body)
        assert response.ok, f"{method} {path}: {response.status_code} {response.text}"
        return response.json() if response.content else None

    def get(self, path):
        return self.call("GET", path)

    def post(self, path, body=None):
        return self.call("POST", path, body or {})

    def submit(self, path, **fields):
        """A form of the portal."""
        check = "c" * 32
        cookies = {"stepmark_session": self.session, "stepmark_csrf": check}
        response = requests.post(self.url + path, fields | {"csrfmiddlewaretoken": check}, cookies=cookies)
        assert response.ok, response.text
        return response

    def rows(self, path):
        page = self.get(path)
        return page["results"] + (self.rows(page["next"]) if page["next"] else [])

    def record(self, items):
        recording = self.post("recordings/", {"session_id": str(uuid.uuid4())})["id"]
        for route, body in uploads(items):
            self.post(f"recordings/{recording}/{route}/", body)
        self.post(f"recordings/{recording}/finalize/")
        return self.workflows_of(recording)

    def workflows_of(self, recording, alone=True):
        """Tests share a team, so by default they are kept apart from what other tests recorded."""
        wait_for(lambda: self.get(f"recordings/{recording}/")["status"] == "finalized", 120)
        raws = self.rows(f"recordings/{recording}/raw-workflows/")
        found = [self.get(f"workflows/{each}/") for each in dict.fromkeys(raw["workflow"] for raw in raws)]
        for at, workflow in enumerate(found):
            own = [raw["id"] for raw in raws if raw["workflow"] == workflow["id"]]
            if alone and workflow["count"] > len(own):
                found[at] = self.post(f"workflows/{workflow['id']}/separate/", {"sources": own})
        return found

    def publish(self, workflow):
        procedure = self.post("procedures/", {"workflow": workflow["id"]})
        self.post(f"procedures/{procedure['id']}/publish/")
        return self.get(f"procedures/{procedure['id']}/")
