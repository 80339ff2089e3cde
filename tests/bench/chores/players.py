"""The three ways to perform a task: by hand, `stepmark run` and @puppeteer/replay."""

import json
import subprocess
import time
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from core.screen.urls import origin_of
from tests.bench.chores.tasks import App
from tests.support.person import FLAGS, Person, chromium
from tests.support.processes import ROOT, on_path
from tests.support.stage import Actor, Stage

REPLAY = ROOT / "tests/browser/portal/replay.mjs"
# As long as replay.mjs gives the peer.
STEP_SECONDS = 30
# For a request that was still on its way when the browser closed.
AFTERMATH_SECONDS = 0.5


@dataclass
class Site:
    """One version of an app, running. `login` is a Playwright storage state."""

    app: App
    version: str
    folder: Path
    url: str

    @property
    def login(self):
        return self.folder / "login.json"

    @property
    def cookies(self):
        return json.loads(self.login.read_text())["cookies"]

    def data(self):
        return self.app.read(self.folder, self.url)

    def attempt(self, task, play):
        """Play the task from the seeded data, and judge the run by the app's data alone."""
        self.app.restore(self.folder, self.url)
        before = self.data()
        result = play() or Result()
        time.sleep(AFTERMATH_SECONDS)
        result.is_finished, result.wrong_writes = task.judge(before, self.data())
        return result


@dataclass
class Result:
    claims_success: bool = True
    seconds: float | None = None
    command_seconds: float | None = None
    says: str = ""
    is_finished: bool = False
    wrong_writes: list | None = None

    @property
    def is_false_success(self):
        return self.claims_success and not self.is_finished

    @property
    def is_right(self):
        return self.is_finished and not self.wrong_writes

    @property
    def verdict(self):
        if self.wrong_writes or self.is_false_success:
            return "WRONG WRITE" if self.wrong_writes else "FALSE SUCCESS"
        return "stopped" if not self.is_finished else "finished" if self.claims_success else "unconfirmed"


@contextmanager
def plain_page(playwright, **options):
    with playwright.chromium.launch(executable_path=chromium(), args=FLAGS) as browser:
        yield browser.new_context(**options).new_page()


@contextmanager
def opened(playwright, app, version, folder):
    with app.serve(folder, version) as url:
        site = Site(app, version, folder, url)
        with plain_page(playwright) as page:
            app.sign_in(page, url)
            page.context.storage_state(path=site.login)
        app.keep(folder)
        yield site


def by_hand(playwright, site, task):
    with plain_page(playwright, storage_state=site.login, viewport={"width": 1280, "height": 720}) as page:
        page.goto(site.url)
        page.locator(site.app.ready).first.wait_for()
        task.perform(Actor(Person(page.context), is_guided=False), site.version)


def record(desk, playwright, site, task, profile):
    """Record the task, publish it as it was mined, and return the procedure's id."""

    def perform():
        person.page = person.context.new_page()
        person.page.goto(site.url)
        person.page.locator(site.app.ready).first.wait_for()
        person.start_recording()
        person.glance()
        task.perform(Actor(person, is_guided=False), site.version)
        person.glance()
        stage.finish()

    person = desk.open_browser(playwright, profile)
    with person.context:
        stage = Stage(desk, desk.connect(person), port=None)
        person.context.add_cookies(site.cookies)
        assert site.attempt(task, perform).is_right
    return desk.api.publish(max(stage.workflows, key=lambda each: len(each["steps"])))["id"]


def _timed(*command, **options):
    began = time.perf_counter()
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, timeout=600, **options)
    return done, Result(done.returncode == 0, command_seconds=time.perf_counter() - began)


def _entered(steps, key):
    """Return what was typed or chosen for an input in the recording. The peer's flow holds the same."""
    for step in steps:
        binding = step["binding"]
        if key in (
            binding.get("enters", {}).get("key"),
            binding.get("record", {}).get("slot", {}).get("key"),
        ):
            return step["example"]
    raise KeyError(key)


def stepmark(desk, site, task, procedure):
    version, server = desk.api.get(f"procedures/{procedure}/")["published"], desk.server
    command = [server.command, "run", procedure, "--yes", "--json", f"--timeout={STEP_SECONDS}"]
    command += ["--origin", origin_of(site.url), *(["--login", site.login] if site.cookies else [])]
    environment = dict(server.options["env"])
    for slot in version["inputs"]:
        if slot.get("kind") == "secret":
            environment[f"STEPMARK_SECRET_{slot['key'].upper()}"] = task.withheld
        else:
            value = _entered(version["steps"], slot["key"]) or task.withheld
            command += ["--input", f"{slot['key']}={value}"]
    done, result = _timed(*command, env=environment)
    assert done.stdout, done.stderr
    report = json.loads(done.stdout)
    result.seconds, result.says = report["seconds"], f"{report['outcomes']} {report['reason']}"
    return result


def puppeteer(desk, site, task, procedure):
    """Replay the exported flow, after putting in the secrets and the origin as its user would."""
    path = site.folder / "flow.json"
    desk.server.run("export", procedure, "--format", "recorder", "--output", path)
    text = path.read_text()
    recorded = next(each["url"] for each in json.loads(text)["steps"] if "url" in each)
    flow = json.loads(text.replace(origin_of(recorded), origin_of(site.url)))
    for step in flow["steps"]:
        if step["type"] == "change" and not step["value"]:
            step["value"] = task.withheld
    path.write_text(json.dumps(flow))
    cookies = [{key: each[key] for key in ("name", "value", "domain")} for each in site.cookies]
    done, result = _timed(on_path("node", "nodejs"), REPLAY, chromium(), path, json.dumps(cookies))
    result.seconds = float(done.stdout) if result.claims_success else None
    result.says = next((line for line in done.stderr.splitlines() if "Error: " in line), done.stderr)
    return result
