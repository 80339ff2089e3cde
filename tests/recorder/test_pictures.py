"""Every picture is brought to one form as it comes in."""

import io

import docx
import pytest
from docx.oxml import parse_xml
from PIL import Image, ImageDraw, PngImagePlugin

from core.screen.text_eraser import Eraser
from recorder.images import Picture, open_rgb, read_picture
from recorder.models import Screenshot
from recorder.services.redaction import paint_over
from recorder.services.screenshots import NORMALISE, store_screenshot
from tests.procedures.test_imports import imported
from tests.support.builders import data_url, image
from tests.support.teams import work

RED, BLUE = (255, 0, 0), (0, 0, 255)


def saved(picture, format="PNG", **options):
    picture.save(output := io.BytesIO(), format, **options)
    return output.getvalue()


def halves():
    """Red on the left, and blue on the right."""
    picture = Image.new("RGB", (200, 100), RED)
    picture.paste(BLUE, (100, 0, 200, 100))
    return picture


def turned(format):
    exif = Image.Exif()
    exif.update({0x0112: 6, 0x010F: "Ann's phone"})
    return saved(halves(), format, exif=exif)


@pytest.mark.parametrize("format", ["JPEG", "PNG", "WEBP"])
def test_a_photo_is_upright_and_has_no_metadata(format):
    picture = read_picture(turned(format))
    assert ((picture.width, picture.height), b"phone" in picture.content) == ((100, 200), False)
    assert open_rgb(picture.content).getpixel((50, 20)) == pytest.approx(RED, abs=12)
    assert read_picture(picture.content) == picture


def test_a_comment_or_what_follows_the_picture_is_dropped():
    words = PngImagePlugin.PngInfo()
    words.add_text("Author", "hidden")
    hiding = [saved(halves(), pnginfo=words), saved(halves(), "JPEG", comment="hidden")]
    hiding += [image(format=each) + b"hidden, as after a careless crop" for each in ("PNG", "JPEG", "WEBP")]
    assert [each for each in hiding if b"hidden" in read_picture(each).content] == []


@pytest.mark.parametrize("inks", [["black"], ["white"], ["black", "white"]])
def test_a_transparent_picture_is_legible(inks):
    drawing = Image.new("RGBA", (200, 100), (0, 0, 0, 0))
    for at, ink in enumerate(inks):
        ImageDraw.Draw(drawing).rectangle((20, 20 + 40 * at, 180, 24 + 40 * at), ink)
    grey = open_rgb(read_picture(saved(drawing)).content).convert("L")
    assert all(
        abs(grey.getpixel((100, 22 + 40 * at)) - grey.getpixel((5, 5))) > 100 for at in range(len(inks))
    )


def colours_in(procedure):
    pictures = [
        open_rgb(each.screenshot.content()) for each in procedure.latest.steps.exclude(screenshot=None)
    ]
    return [(each.size, {colour for _, colour in each.getcolors()}) for each in pictures]


def test_word_crops_and_turns_each_use_of_a_picture(editor):
    document = docx.Document()
    for crop, degrees in ('r="50000"', 0), ('l="50000" t="50%"', 90), ("", 0):
        document.add_paragraph("Look.", "List Number")
        (blip,) = document.add_picture(io.BytesIO(saved(halves())))._inline.xpath(".//a:blip")
        blip.addnext(parse_xml(f'<srcRect xmlns="{blip.nsmap["a"]}" {crop}/>'))
        blip.xpath("../../*/*[local-name()='xfrm']")[0].set("rot", str(60_000 * degrees))
    document.save(file := io.BytesIO())
    (procedure,) = imported(editor, {"pay.docx": file.getvalue()})
    assert colours_in(procedure) == [((100, 100), {RED}), ((50, 100), {BLUE}), ((200, 100), {RED, BLUE})]


def test_a_page_crops_a_picture_by_its_frame(editor):
    frame = "overflow: hidden; display: inline-block; width: 50.00px; height: 50.00px;"
    img = (
        f'<img src="{data_url(saved(halves()))}" style="width: 100px; height: 50px; margin-left: -50.00px;">'
    )
    (procedure,) = imported(editor, {"pay.html": f'<ol><li>Look.<p><span style="{frame}">{img}</span></ol>'})
    assert colours_in(procedure) == [((100, 100), {BLUE})]


def test_the_photos_that_the_release_stored_are_turned_upright(editor):
    team = editor.member.team
    photo = store_screenshot(team.pk, Picture(turned("JPEG"), "jpeg", 200, 100))
    plain = store_screenshot(team.pk, read_picture(image()))
    name = plain.file.name
    NORMALISE.enqueue(team)
    work()
    for each in (photo, plain):
        each.refresh_from_db()
    assert (photo.width, open_rgb(photo.content()).size, plain.file.name) == (100, (100, 200), name)


def test_a_picture_that_two_jobs_paint_over_loses_both_regions(editor, django_capture_on_commit_callbacks):
    screenshot = editor.draft().draft.steps.first().screenshot
    stale = Screenshot.objects.get(pk=screenshot.pk)
    with django_capture_on_commit_callbacks(execute=True):
        paint_over(screenshot, [(0, 0, 10, 10)], Eraser([]))
    assert open_rgb(stale.content()).getpixel((5, 5)) == (201, 201, 211)
    paint_over(stale, [(20, 20, 10, 10)], Eraser([]))
    picture = open_rgb(Screenshot.objects.get(pk=screenshot.pk).content())
    assert {picture.getpixel((5, 5)), picture.getpixel((25, 25))} == {(201, 201, 211)}
