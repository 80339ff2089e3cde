"""Apps that we did not write. Each is installed by name into .cache/apps, and started with no data.

Each comes in an old and a new version. Give both the same `port`, one after the other, to upgrade a site.
A Django app's `seed` is a Python file that adds data before the app starts.
"""

import json
import os
import sys
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock

from tests.support.processes import ROOT, Process, answers, free_port, on_path, run

UV = Path(sys.executable).with_name("uv")
PASSWORD = "admin"
# Older apps import pkg_resources, which later versions of setuptools lack.
PKG_RESOURCES = "setuptools<80"
DJANGO_ADMIN = {
    "3.2": ["django==3.2.*"],
    "5.2": ["django==5.2.*"],
    "unfold": ["django-unfold", "django==5.2.*"],
}
WAGTAIL = {"2.16": ["wagtail==2.16.*", PKG_RESOURCES], "7": ["wagtail==7.*"]}
NOTEBOOK = {"6.5": ["notebook==6.5.*", PKG_RESOURCES], "7": ["notebook==7.*"]}
MLFLOW = {
    "1.20": ["mlflow==1.20.*", "numpy<1.24", "pandas<2", "protobuf<3.21", "sqlalchemy<1.4", PKG_RESOURCES],
    "3.18": ["mlflow==3.18.*"],
}
NODE_RED = {"1.3": "node-red@1.3.7", "4": "node-red@4"}


def installed(package, install):
    folder = ROOT / ".cache/apps" / "".join(filter(str.isalnum, package))
    folder.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(folder.with_suffix(".lock")):
        if not (folder / "ready").exists():
            install(folder)
            (folder / "ready").touch()
    return folder


def from_pypi(package, *companions):
    def install(folder):
        run(UV, "venv", "--clear", "--python", sys.executable, folder)
        run(UV, "pip", "install", "--python", folder, package, *companions)

    return installed(package, install) / "bin"


@contextmanager
def started(command, folder, url, **environment):
    with Process(command, folder / "app.log", cwd=folder, env=os.environ | environment) as process:
        process.wait_until(lambda: answers(url), 180)
        yield url


@contextmanager
def django_admin(folder, version="5.2", port=None, seed=None):
    """The version "unfold" is 5.2 in the skin of django-unfold."""
    programs, port = from_pypi(*DJANGO_ADMIN[version]), port or free_port()
    command = [programs / "python", "-P", Path(__file__).with_name("django_admin.py"), port]
    command += [folder / "admin.sqlite3", "unfold" if version == "unfold" else "stock", *filter(None, [seed])]
    with started(command, folder, f"http://127.0.0.1:{port}/admin/") as url:
        yield url


@contextmanager
def wagtail(folder, version="7", port=None, seed=None):
    programs, port = from_pypi(*WAGTAIL[version]), port or free_port()
    run(programs / "wagtail", "start", "website", folder)
    with (folder / "website/settings/dev.py").open("a") as settings:
        settings.write("WAGTAIL_ENABLE_UPDATE_CHECK = False\nWAGTAIL_GRAVATAR_PROVIDER_URL = None\n")
    manage = [programs / "python", "manage.py"]
    environment = {"DJANGO_SETTINGS_MODULE": "website.settings.dev", "DJANGO_SUPERUSER_PASSWORD": PASSWORD}
    for command in (
        ["migrate"],
        ["createsuperuser", "--noinput", "--username=admin", "--email=admin@example.com"],
        *([["shell", "--command", f"import runpy; runpy.run_path({str(seed)!r})"]] if seed else []),
    ):
        run(*manage, *command, cwd=folder, env=os.environ | environment)
    with started(
        [*manage, "runserver", "--noreload", port], folder, f"http://127.0.0.1:{port}/admin/", **environment
    ) as url:
        yield url


@contextmanager
def notebook(folder, version="7", port=None):
    programs, port = from_pypi(*NOTEBOOK[version]), port or free_port()
    (folder / "work").mkdir(exist_ok=True)
    command = [programs / "jupyter-notebook", "--no-browser", "--allow-root"]
    command += ["--ip=127.0.0.1", f"--port={port}"]
    if version == "6.5":
        command += [f"--NotebookApp.token={PASSWORD}", f"--NotebookApp.notebook_dir={folder / 'work'}"]
    else:
        command += [f"--IdentityProvider.token={PASSWORD}", f"--ServerApp.root_dir={folder / 'work'}"]
        command += ["--LabApp.news_url=None"]
        command += ["--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate"]
    with started(command, folder, f"http://127.0.0.1:{port}/tree", HOME=str(folder)) as url:
        yield url


@contextmanager
def node_red(folder, version="4", port=None):
    package, port = NODE_RED[version], port or free_port()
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


@contextmanager
def mlflow(folder, version="3.18", port=None, seed=None):
    programs, port = from_pypi(*MLFLOW[version]), port or free_port()
    store, artifacts = f"sqlite:///{folder / 'mlflow.sqlite3'}", folder / "mlruns"
    environment = {
        "HOME": str(folder),
        "MLFLOW_TRACKING_URI": store,
        "MLFLOW_DISABLE_TELEMETRY": "true",
        "MLFLOW_MODEL_CATALOG_URI": "",
        "MLFLOW_SERVER_ENABLE_JOB_EXECUTION": "false",
    }
    if seed:
        run(programs / "python", "-P", seed, cwd=folder, env=os.environ | environment)
    if version == "1.20":
        # Its `mlflow server` runs this, but leaves it running when it is stopped.
        command = [programs / "gunicorn", f"--bind=127.0.0.1:{port}", "--threads=8", "mlflow.server:app"]
        environment |= {"_MLFLOW_SERVER_FILE_STORE": store, "_MLFLOW_SERVER_ARTIFACT_ROOT": str(artifacts)}
    else:
        command = [programs / "mlflow", "server", "--host=127.0.0.1", f"--port={port}", "--workers=1"]
        command += [f"--backend-store-uri={store}", f"--default-artifact-root={artifacts}"]
    with started(command, folder, f"http://127.0.0.1:{port}/", **environment) as url:
        yield url


def sign_in_to_wagtail(page, url):
    page.goto(url)
    page.locator("#id_username").fill("admin")
    page.locator("#id_password").fill(PASSWORD)
    page.get_by_role("button", name="Sign in").click()
    page.wait_for_url(url)
