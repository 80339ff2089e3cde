"""A browser that has not been updated yet still works with this server."""

import json
import zipfile

import pytest
from playwright.sync_api import expect

from tests.support.person import Person, launch
from tests.support.practice import add_customer
from tests.support.processes import ROOT
from tests.support.stage import Stage

RELEASES = sorted(ROOT.glob("tests/released/*/extension.zip"))


@pytest.mark.parametrize("release", RELEASES, ids=lambda each: each.parent.name)
def test_it_records_and_is_guided(release, desk, playwright, practice, tmp_path):
    with zipfile.ZipFile(release) as archive:
        archive.extractall(extension := tmp_path / "extension")
    (extension / "server.json").write_text(json.dumps({"origin": desk.server.url}))
    with launch(playwright, tmp_path / "profile", extension) as context:
        context.add_cookies([desk.cookie])
        person = desk.connect(Person(context))
        stage = Stage(desk, person, None)
        add_customer(person, stage.begin(practice).page, "Maple Street Books")
        assert len(stage.finish()) == 6
        assert all(each["screenshot"] for each in stage.rows)

        add_customer(person, stage.start_run().page, "Ferry and Sons", person.is_shown)
        assert stage.expect_completion() == ["verified"] * 6
        expect(person.panel.get_by_role("alert")).to_have_count(0)
    desk.api.call(
        "DELETE", f"procedures/{stage.procedure['id']}/"
    )  # Other tests look for theirs by this title.
