"""Each parser of ours, fed damaged copies of a good file. It may read one or refuse it, and nothing else."""

import base64
import io
import json
import os
import random
import re
import zipfile
from contextlib import suppress
from pathlib import Path

import pytest
from babel import Locale

from automation.batches.sheets import tables
from automation.runner.logins import read_login
from composer.text.outputs import read_outputs
from core.documents import read_json
from core.errors import Refusal
from core.protocol.messages import read_message
from infra.json_lines import parse_line, read_lines
from operations.services.backups.archive import open_verified
from procedures.imports.files import Reader
from recorder.archives import Archive, Line
from recorder.images import read_picture
from recorder.mining.event_logs import read_events
from recorder.perception.frames import frames_at
from tests.support.builders import NEW, clip, did, image, tickets
from tests.support.sheets import workbook
from tests.support.texts import output, ref

ROUNDS, SEED = int(os.environ.get("FUZZ_ROUNDS", 150)), int(os.environ.get("FUZZ_SEED", 0))
RELEASED = next(Path(__file__).parents[1].glob("released/[0-9]*"))
ODD = [
    b"",
    b"null",
    b"[]",
    b"{}",
    b"-1",
    b"1e999",
    b'""',
    b'"\\ud800"',
    b"\0",
    b"\xff",
    b"\r",
    b"<",
    b'"',
    b"9" * 30,
]
EVENT = json.dumps(did("click", NEW, tickets()).as_json()).encode()
FLOW = {
    "title": "Pay",
    "steps": [
        {"type": "navigate", "url": "https://a.example/"},
        {"type": "change", "value": "5", "selectors": [["aria/Sum"], ["#sum"], ["xpath///a"]]},
        {"type": "click", "selectors": ["text/Pay"], "offsetX": 1, "offsetY": 1},
    ],
}
LOGIN = {
    "cookies": [{"name": "a", "value": "b", "domain": "a.example", "path": "/", "expires": -1}],
    "origins": [],
}


def zipped(entries):
    with zipfile.ZipFile(output := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in entries.items():
            archive.writestr(name, content)
    return output.getvalue()


def damaged(content, chance):
    if content.startswith(b"PK") and chance.random() < 0.7:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            entries = {name: archive.read(name) for name in archive.namelist()}
        name = chance.choice(list(entries))
        return zipped(entries | {name: damaged(entries[name], chance)})
    values = list(re.finditer(rb'"[^"]*"|-?\d+|\w+|\W', content))
    if not values:
        return chance.choice(ODD)
    start, end = chance.choice(values).span()
    middle = chance.choice(
        [*ODD, chance.choice(values)[0], content[start:end] * 50, chance.randbytes(end - start)]
    )
    return content[:start] + middle + content[end:] * (chance.random() < 0.9)


def guide(name):
    return lambda content, folder: Reader(lambda bundle: bundle).read(io.BytesIO(content), name)


def a_recording(content, folder):
    archive = Archive(io.BytesIO(content), "day.zip")
    return [archive.picture(parse_line(Line, line).screenshot or "") for _, line in archive.lines()]


def a_backup(content, folder):
    (folder / "backup.zip").write_bytes(content)
    with open_verified(folder / "backup.zip") as opened:
        return opened


def a_table(content, folder):
    return tables.read(content, lambda name: name == "Sum", Locale("en"))


PARSERS = {
    "markdown": (
        lambda: b"# Pay\n\n1. Click **Pay**.\n   ![a](a.png)\n2. Done\n\n> Tip: wait\n",
        guide("a.md"),
    ),
    "html": (
        lambda: b'<h1>Pay</h1><ol start="2"><li>Click <b>Pay</b><img src="a.png"></li></ol>',
        guide("a.html"),
    ),
    "guides in a table": (lambda: b'Title;Step;Text\r\nPay;1;"Click ""Pay"""\r\nPay;2;Done', guide("a.csv")),
    "flow": (lambda: json.dumps(FLOW).encode(), guide("a.json")),
    "bundle": ((RELEASED / "bundle.zip").read_bytes, guide("a.zip")),
    "backup": ((RELEASED / "backup.zip").read_bytes, a_backup),
    "events": (lambda: EVENT, lambda content, folder: read_events(read_lines(io.BytesIO(content), "a"))),
    "recording": (
        lambda: zipped({"events.ndjson": EVENT[:-1] + b', "screenshot": "a"}', "a": image()}),
        a_recording,
    ),
    "csv": (lambda: b'Name,Sum\n"Lee, A",5\nBo,6\n', a_table),
    "xlsx": (lambda: workbook([["Name", "Sum"], ["Lee", 5.5]]), a_table),
    "login": (lambda: json.dumps(LOGIN).encode(), lambda content, folder: read_login(content)),
    "template": (
        lambda: json.dumps([output("Note", "Dear ", ref("user.name"))]).encode(),
        lambda content, folder: read_outputs(read_json(content)),
    ),
    "message": (
        lambda: json.dumps(
            {"type": "run.screen", "id": "a", "execution": "0" * 32, "screen": tickets().as_json()}
        ).encode(),
        lambda content, folder: read_message(read_json(content)),
    ),
    "image": (image, lambda content, folder: read_picture(content)),
    "video": (
        lambda: base64.b64decode(clip()["video"].partition(",")[2]),
        lambda content, folder: list(frames_at(content, [0.5])),
    ),
}


@pytest.mark.parametrize("kind", PARSERS)
def test_a_damaged_file_is_read_or_refused(kind, tmp_path):
    (sample, parse), chance = PARSERS[kind], random.Random(SEED)
    good = sample()
    assert parse(good, tmp_path)
    for _ in range(ROUNDS):
        with suppress(Refusal):
            parse(damaged(good, chance), tmp_path)
