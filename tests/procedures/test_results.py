"""A guide says where to start, and ends with a picture of the result."""

import io
import zipfile

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from procedures.models import Procedure, Step
from recorder.images import open_rgb
from tests.support.builders import APP, create_ticket, data_url, image
from tests.support.teams import work

GREEN = (0, 128, 0)


@pytest.fixture
def recording(owner):
    recording = owner.record(create_ticket("Wexford"))
    body = {"screenshot": data_url(image(colour=GREEN)), "provenance": {"viewport_size": [320, 200]}}
    assert owner.send(f"recordings/{recording.pk}/result/", body).status_code == 200
    return recording


@pytest.fixture
def procedure(owner, recording):
    (workflow,) = owner.finalize(recording)
    return owner.publish(
        Procedure.objects.get(pk=owner.send("procedures/", {"workflow": workflow.pk}).json()["id"])
    )


def result_of(version):
    picture = version.steps.last().result_screenshot
    return picture and open_rgb(picture.content())


def test_the_page_has_the_start_and_the_result_and_no_badges(owner, procedure):
    page, last = owner.portal.get(procedure.get_absolute_url()).text, procedure.published.steps.last()
    assert (f'href="{APP}/tickets"' in page, "The result" in page, "A11Y" in page) == (True, True, False)
    assert f"{last.pk}" in page.partition("The result")[2]
    assert result_of(procedure.published).getpixel((300, 190)) == GREEN


@pytest.mark.parametrize(("format", "folder"), [("markdown", ""), ("docx", "word/media/")])
def test_an_export_has_the_result(owner, procedure, format, folder):
    archive = zipfile.ZipFile(
        io.BytesIO(owner.api.get(f"/api/v1/procedures/{procedure.pk}/export/{format}/").content)
    )
    names = [
        each
        for each in archive.namelist()
        if each.startswith(folder) and each.endswith(("png", "jpg", "jpeg"))
    ]
    greens = [open_rgb(archive.read(each)).getpixel((2, 2))[1] for each in names]
    assert len([each for each in greens if abs(each - GREEN[1]) < 5]) == 1


def test_a_bundle_keeps_the_result(owner, procedure):
    bundle = owner.api.get(f"/api/v1/procedures/{procedure.pk}/export/bundle/").content
    (row,) = owner.api.post(
        "/api/v1/procedures/import/", {"files": SimpleUploadedFile("a.zip", bundle)}
    ).json()
    copy = Procedure.objects.get(pk=row["id"])
    assert copy != procedure
    assert result_of(copy.published or copy.draft).getpixel((300, 190)) == GREEN


def test_an_erased_text_goes_from_the_result(owner, procedure):
    owner.portal.post("/settings/data/text/", {"text": "Wexford", "erase": ""})
    work()
    picture = result_of(procedure.published)
    assert (picture.getpixel((60, 50)), picture.getpixel((300, 190))) == ((201, 201, 211), GREEN)


def test_an_editor_removes_the_result_from_the_draft_alone(owner, procedure):
    key = procedure.published.steps.last().key
    assert owner.portal.post(f"/procedures/{procedure.pk}/steps/{key}/result/remove/").status_code < 400
    procedure.refresh_from_db()
    assert (result_of(procedure.draft), bool(result_of(procedure.published))) == (None, True)


def test_an_approval_from_before_steps_had_results_still_holds():
    before = {"instruction": "Click “Save”."}
    unset, changed = (before | {"access": "", "result_screenshot_id": each} for each in (None, "1"))
    assert Step.fingerprint_for(before) == Step.fingerprint_for(unset) != Step.fingerprint_for(changed)
