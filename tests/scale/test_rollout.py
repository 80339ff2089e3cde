import json
import plistlib
import re
import subprocess

import pytest
import requests
from playwright.sync_api import expect

from operations.management.commands import doctor
from teams.models import ServerKey
from tests.support.person import FLAGS, chromium
from tests.support.processes import ROOT, require, wait_for
from tests.support.server import Stepmark

# Only this browser sees the policy, in a mount namespace of its own.
MANAGED = """#!/bin/sh
exec unshare --map-root-user --mount \\
  sh -c 'mount --bind {folder} /etc/chromium && exec "$0" "$@"' {chromium} "$@"
"""


def test_chromium_installs_the_extension_from_the_policy_and_it_connects(playwright, stack, tmp_path):
    require(
        not subprocess.run(["unshare", "--map-root-user", "--mount", "true"]).returncode, "It needs unshare."
    )
    server = stack.enter_context(Stepmark(tmp_path).migrated())
    api = server.add_user("owner@example.com")
    policy = requests.get(
        f"{server.url}/extension/policies/stepmark.json", cookies={"stepmark_session": api.session}
    )
    (managed := tmp_path / "etc/policies/managed").mkdir(parents=True)
    (managed / "stepmark.json").write_bytes(policy.content)
    # Or else Playwright could not look into an extension that a policy has installed.
    (managed / "test.json").write_text('{"DeveloperToolsAvailability": 1}')
    (program := tmp_path / "chromium").write_text(
        MANAGED.format(folder=tmp_path / "etc", chromium=chromium())
    )
    program.chmod(0o700)
    ignored = ["--disable-extensions", "--disable-background-networking", "--disable-component-update"]
    context = playwright.chromium.launch_persistent_context(
        tmp_path / "profile", executable_path=program, args=FLAGS, ignore_default_args=ignored
    )
    stack.enter_context(context)
    page, (own,) = context.pages[0], policy.json()["ExtensionSettings"]

    def installed():
        return [each for each in context.service_workers if own in each.url]

    (worker,) = wait_for(installed, 90, pause=lambda _: page.wait_for_timeout(200))
    wait_for(lambda: worker.evaluate("chrome.storage.managed.get()") == {"server": server.url})
    context.add_cookies([{"name": "stepmark_session", "value": api.session, "url": server.url}])
    page.goto(f"{server.url}/extension/")
    page.get_by_role("button", name="Connect the extension").click()
    expect(page.get_by_text("Connected", exact=True)).to_be_visible()


@pytest.mark.parametrize("name", ["stepmark.reg", "stepmark.mobileconfig"])
def test_the_other_policies_name_the_same_extension_for_chrome_and_edge(owner, settings, name):
    settings.PUBLIC_URL = "https://stepmark.example"
    (own,) = json.loads(owner.portal.get("/extension/policies/stepmark.json").content)["ExtensionSettings"]
    content = owner.portal.get(f"/extension/policies/{name}").content
    text = (content.decode("utf-16") if name.endswith("reg") else str(plistlib.loads(content))).lower()
    assert text.count("https://stepmark.example/extension/updates.xml") == 2
    assert len(re.findall(rf"(?:chrome|edge)\S*extensions.{own}", text)) >= 2


def test_the_windows_policy_adds_to_a_list_and_leaves_a_companys_own_settings_in_force(owner):
    text = owner.portal.get("/extension/policies/stepmark.reg").content.decode("utf-16")
    entries = re.findall(r'ExtensionInstallForcelist\]\r\n"(\d+)"="[a-p]{32};http', text)
    assert (len(entries), int(entries[0]) > 1000, "ExtensionSettings" in text) == (2, True, False)


def test_the_manual_gives_a_reason_for_each_permission():
    manifest = json.loads((ROOT / "extension/manifest.json").read_text())
    explained = re.findall(r"^\| `(\S+)` \| \w", (ROOT / "docs/admin/extension.md").read_text(), re.MULTILINE)
    assert sorted(explained) == sorted(manifest["permissions"] + manifest["host_permissions"])


def test_after_a_change_of_the_secret_key_doctor_says_so_and_a_new_id_can_be_made(client, db, settings):
    first = client.get("/extension/updates.xml").text
    settings.SECRET_KEY = "another" * 8
    assert "cannot sign the extension" in client.get("/extension/updates.xml").content.decode()
    assert doctor._diagnose_extension()[0] == doctor.BROKEN
    ServerKey.objects.all().delete()
    assert (second := client.get("/extension/updates.xml")).status_code == 200
    assert (second.text != first, doctor._diagnose_extension()[0]) == (True, doctor.OK)
