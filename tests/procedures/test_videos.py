"""Videos, as a decoder reads them."""

import io
import re
import wave

import av
import numpy as np
import pytest
from django.core.management import call_command
from PIL import Image

from core.screen.framing import Markup
from procedures.exports.video.frames import STAGE
from procedures.models import Video
from procedures.services import editing
from tests.support.builders import data_url, image
from tests.support.model import ModelServer
from tests.support.teams import work


def made(person, procedure, format):
    path = f"/api/v1/procedures/{procedure.pk}/export/{format}/"
    assert person.api.get(path).json() == {"progress": 0}
    work()
    return person.api.get(path)


def stages(content):
    """The part above the captions, of each fifth frame."""
    with av.open(io.BytesIO(content)) as file:
        return [
            each.to_ndarray(format="rgb24")[: STAGE[1] : 4, ::4]
            for at, each in enumerate(file.decode(video=0))
            if at % 5 == 0
        ]


def shows_red(content):
    return any(((each[..., 0] > 200) & (each[..., 1] < 60)).sum() > 100 for each in stages(content))


def test_a_video_has_a_title_then_moves_on_each_step_and_its_captions_fit(editor, member):
    procedure = editor.publish()
    content = made(member, procedure, "mp4").content
    captions = member.api.get(f"/api/v1/procedures/{procedure.pk}/export/vtt/").text
    cues = re.findall(r"--> 00:00:(\S+)\n(.+)", captions)
    assert [words for _, words in cues][:4] == [
        "Create ticket",
        "Click “New ticket”.",
        "Fill in “Subject”.",
        "Click “Save”.",
    ]
    frames = stages(content)
    assert len(frames) / 5 == pytest.approx(float(cues[-1][0]), abs=0.3)
    moved = [np.abs(frames[at].astype(int) - frames[at + 2]).max() > 100 for at in (5, 18, 26)]
    assert moved == [False, True, False]


def test_a_redaction_deletes_the_video_and_the_next_one_shows_none_of_it(editor):
    guide = editor.imported(f"1. Look ![]({data_url(image(colour='red'))})")
    assert shows_red(made(editor, guide, "mp4").content)
    editor.send(
        f"screenshots/{guide.draft.steps.get().screenshot_id}/redact/",
        {"region": [0, 0, 320, 200], "phrases": []},
    )
    work()
    assert not Video.objects.exists()
    assert not shows_red(made(editor, guide, "mp4").content)


def test_what_is_cropped_away_is_in_no_frame(editor):
    (picture := Image.new("RGB", (320, 200), "white")).paste("red", (200, 0, 320, 200))
    picture.save(content := io.BytesIO(), "PNG")
    guide = editor.imported(f"1. Look ![]({data_url(content.getvalue())})")
    editing.edit_step(editor.member, guide, guide.draft.steps.get().key, markup=Markup(crop=(0, 0, 190, 200)))
    assert not shows_red(made(editor, guide, "mp4").content)


def test_the_command_writes_a_gif_with_its_captions_beside_it(editor, tmp_path):
    guide = editor.imported(
        f"# T\n1. A --> &lt;b> {'and more words. ' * 40}\n2. Look ![]({data_url(image(colour='red'))})"
    )
    call_command("export", guide.pk, format="gif", output=tmp_path / "a.gif")
    captions, seconds = (tmp_path / "a.vtt").read_text(), 0
    assert ("A --&gt; &lt;b&gt;" in captions, captions.count("more words")) == (True, 40)
    with Image.open(tmp_path / "a.gif") as gif:
        for at in range(gif.n_frames):
            gif.seek(at)
            seconds += gif.info["duration"] / 1000
        assert gif.convert("RGB").getpixel((424, 200)) == pytest.approx((255, 0, 0), abs=4)
    assert seconds == pytest.approx(float(re.findall(r"--> 00:00:(\S+)", captions)[-1]), abs=0.5)


def tone(request):
    with wave.open(content := io.BytesIO(), "wb") as file:
        file.setparams((1, 2, 16_000, 0, "NONE", ""))
        file.writeframes((9000 * np.sin(np.arange(64_000) / 5)).astype("<i2").tobytes())
    return 200, {"Content-Type": "audio/wav"}, content.getvalue()


def test_a_speech_endpoint_narrates_it_and_its_failure_is_reported(editor, settings):
    guide = editor.imported("# Pay\n1. Open")
    with ModelServer() as server:
        settings.SPEECH_URL, server.behave = (
            server.url,
            lambda _: (401, {}, {"error": {"message": "Wrong key"}}),
        )
        assert "Wrong key" in made(editor, guide, "mp4").json()["detail"]
        server.behave = tone
        content = made(editor, guide, "mp4").content
    assert [(each["input"], each["response_format"]) for each in server.requests[1:]] == [
        ("Pay", "wav"),
        ("Open", "wav"),
    ]
    with av.open(io.BytesIO(content)) as file:
        sound = np.concatenate([each.to_ndarray()[0] for each in file.decode(audio=0)])
    is_loud = [np.abs(sound[round(at * 24_000) :][:500]).max() > 0.1 for at in (3.8, 4.4, 5)]
    assert is_loud == [True, False, True]
