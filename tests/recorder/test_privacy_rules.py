import pytest

from recorder.models import Recording
from teams.models import Site
from tests.support.builders import APP, click


@pytest.fixture
def site(editor):
    return editor.send("sites/", {"name": "Desk", "origins": [APP]}).json()["id"]


def test_only_an_owner_sets_the_rules_or_takes_an_address_from_them(owner, editor, site):
    assert editor.send(f"sites/{site}/privacy/", {"capture": "never"}, "patch").status_code == 403
    assert editor.portal.post(f"/sites/{site}/privacy/", {"capture": "never"}).status_code == 403
    owner.send(f"sites/{site}/privacy/", {"capture": "never"}, "patch")
    assert editor.send(f"sites/{site}/", {"origins": ["https://other.example"]}, "patch").status_code == 403
    assert editor.send(f"sites/{site}/", method="delete").status_code == 403
    assert (
        editor.portal.post(
            f"/admin/teams/site/{site}/change/", {"name": "Desk", "origins": "b.example"}
        ).status_code
        == 403
    )
    assert (
        editor.send(f"sites/{site}/", {"name": "Help desk", "capture": "standard"}, "patch").json()["capture"]
        == "never"
    )


def test_the_server_takes_nothing_from_a_site_that_is_never_recorded(owner, site):
    owner.send(f"sites/{site}/privacy/", {"capture": "never"}, "patch")
    response = owner.send("/ingest", click())
    assert (response.status_code, response.json()["field"]) == (403, "payload.url")
    assert not Recording.objects.exists()


def test_selectors_are_taken_as_pasted_and_a_broken_one_is_named(owner, site):
    def save(selectors):
        return owner.portal.post(
            f"/sites/{site}/privacy/", {"capture": "standard", "masked_selectors": selectors}
        )

    save("\ufeff.name,\r\n\r\n td:has(> .iban), #notes ;\r\n")
    assert "“div[” is not a CSS selector" in save(".fine\ndiv[").text
    assert Site.objects.get().masked_selectors == [".name", "td:has(> .iban), #notes"]
