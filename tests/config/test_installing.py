"""The package, installed far from the checkout."""

import io
import json
import re
import shutil
import sys
import zipfile
from pathlib import Path

import pytest
import requests

from tests.support.builders import click
from tests.support.processes import ROOT, run
from tests.support.server import Api, Stepmark

UV = Path(sys.executable).with_name("uv")


@pytest.fixture
def repository(tmp_path):
    """What a clone would hold if the working tree were committed."""
    folder = tmp_path / "repository"
    for name in run("git", "ls-files", "--cached", "--others", "--exclude-standard", cwd=ROOT).splitlines():
        if (ROOT / name).exists():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, folder / name)
    identity = ["-c", "user.name=Test", "-c", "user.email=test@example.com"]
    for command in (["init"], ["add", "."], [*identity, "commit", "--no-verify", "--message", "All"]):
        run("git", *command, cwd=folder)
    return folder


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_an_installed_package_serves_and_finalizes(source, repository, tmp_path):
    package = f"git+{repository.as_uri()}"
    if source == "wheel":
        run(UV, "build", "--wheel", "--out-dir", tmp_path / "dist", repository)
        (package,) = (tmp_path / "dist").glob("*.whl")
    run(UV, "venv", "--python", sys.executable, tmp_path / "venv")
    run(
        UV,
        "pip",
        "install",
        "--python",
        tmp_path / "venv",
        "--constraints",
        ROOT / "requirements.lock",
        package,
    )
    shutil.rmtree(repository)

    # With nothing on PATH, there is no Node.
    with (
        Stepmark(tmp_path, tmp_path / "venv/bin/stepmark", PATH="", STEPMARK_OCR="on") as server,
        requests.Session() as browser,
    ):
        link = re.search(r"one-time link: (\S+)", server.process.output)[1]
        browser.get(link)
        owner = {
            "team": "Support",
            "name": "Owner",
            "email": "owner@example.com",
            "password": "a walk by the sea",
        }
        library = browser.post(link, owner | {"csrfmiddlewaretoken": browser.cookies["stepmark_csrf"]})
        assert "No procedures yet" in library.text
        assets = set(
            re.findall(r'"(/static/[\w./]+)', library.text + browser.get(f"{server.url}/admin/").text)
        )
        assert {"/static/portal.js", "/static/admin/css/base.css"} <= assets
        assert {browser.get(server.url + asset).status_code for asset in assets} == {200}

        extension = zipfile.ZipFile(
            io.BytesIO(browser.get(f"{server.url}/extension/stepmark-extension.zip").content)
        )
        assert {"manifest.json", "background.js", "content.js", "panel.html"} <= set(extension.namelist())
        assert json.loads(extension.read("server.json")) == {"origin": server.url}

        api = Api(server.url, server.run("token", "create", "owner@example.com"))
        for at, path in enumerate(["/tickets", "/tickets/new", "/tickets/7"]):
            api.post("/ingest", click(path=path, at=at))
        (workflow,) = api.post("/finalize-session", {"sessionId": "s1"})["refined"]
        assert len(workflow["steps"]) == 3

        # The extra is not installed here.
        assert re.search("missing +OCR +OCR is not installed", server.run("doctor"))
        (recording,) = api.rows("recordings/")
        event = api.rows(f"recordings/{recording['id']}/events/")[0]
        assert "OCR is not installed" in browser.get(f"{server.url}/events/{event['id']}/").text
