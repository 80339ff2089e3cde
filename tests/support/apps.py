"""Apps that we did not write. Each is installed by name into .cache/apps, and started with no data."""

import json
import os
import sys
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock

from tests.support.processes import ROOT, Process, answers, free_port, on_path, run

UV = Path(sys.executable).with_name("uv")
PASSWORD = "admin"


def installed(package, install):
    folder = ROOT / ".cache/apps" / "".join(filter(str.isalnum, package))
    folder.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(folder.with_suffix(".lock")):
        if not (folder / "ready").exists():
            install(folder)
            (folder / "ready").touch()
    return folder


def from_pypi(package):
    def install(folder):
        run(UV, "venv", "--clear", "--python", sys.executable, folder)
        run(UV, "pip", "install", "--python", folder, package)

    return installed(package, install) / "bin"


@contextmanager
def started(command, folder, url, **environment):
    with Process(command, folder / "app.log", cwd=folder, env=os.environ | environment) as process:
        process.wait_until(lambda: answers(url), 180)
        yield url


@contextmanager
def wagtail(folder):
    programs, port = from_pypi("wagtail==7.*"), free_port()
    run(programs / "wagtail", "start", "website", folder)
    with (folder / "website/settings/dev.py").open("a") as settings:
        settings.write("WAGTAIL_ENABLE_UPDATE_CHECK = False\nWAGTAIL_GRAVATAR_PROVIDER_URL = None\n")
    manage = [programs / "python", "manage.py"]
    environment = {"DJANGO_SETTINGS_MODULE": "website.settings.dev", "DJANGO_SUPERUSER_PASSWORD": PASSWORD}
    for command in (
        ["migrate"],
        ["createsuperuser", "--noinput", "--username=admin", "--email=admin@example.com"],
    ):
        run(*manage, *command, cwd=folder, env=os.environ | environment)
    with started(
        [*manage, "runserver", "--noreload", port], folder, f"http://127.0.0.1:{port}/admin/", **environment
    ) as url:
        yield url


@contextmanager
def notebook(folder):
    programs, port = from_pypi("notebook==7.*"), free_port()
    (folder / "work").mkdir()
    command = [
        programs / "jupyter-notebook",
        "--no-browser",
        "--allow-root",
        "--ip=127.0.0.1",
        f"--port={port}",
    ]
    command += [
        f"--IdentityProvider.token={PASSWORD}",
        f"--ServerApp.root_dir={folder / 'work'}",
        "--LabApp.news_url=None",
    ]
    command += ["--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate"]
    with started(command, folder, f"http://127.0.0.1:{port}/tree", HOME=str(folder)) as url:
        yield url


@contextmanager
def node_red(folder):
    package, port = "node-red@4", free_port()
    home = installed(package, lambda into: run(on_path("npm", "npm"), "install", "--prefix", into, package))
    settings = {
        "uiHost": "127.0.0.1",
        "uiPort": port,
        "flowFile": "flows.json",
        "telemetry": {"enabled": False, "updateNotification": False},
        "editorTheme": {"tours": False, "palette": {"catalogues": []}},
    }
    (folder / "settings.cjs").write_text(f"module.exports = {json.dumps(settings)};")
    command = [
        home / "node_modules/.bin/node-red",
        "--userDir",
        folder,
        "--settings",
        folder / "settings.cjs",
    ]
    with started(command, folder, f"http://127.0.0.1:{port}/") as url:
        yield url


def sign_in_to_wagtail(page, url):
    page.goto(url)
    page.get_by_label("Username").fill("admin")
    page.get_by_label("Password").fill(PASSWORD)
    page.get_by_role("button", name="Sign in").click()
    page.wait_for_url(url)
