"""The memory and time that a server spends on inputs past each limit, and just within it."""

import io
import json
import os
import random
import threading
import time
import zipfile
from contextlib import contextmanager, suppress
from pathlib import Path

import docx
import pytest
from PIL import Image

from core import limits
from core.errors import Refusal
from tests.scale import test_fuzzing, test_limits
from tests.scale.test_fuzzing import zipped
from tests.support.builders import click, control, create_ticket, data_url
from tests.support.server import deployed
from tests.support.sheets import upload, workbook

MOST_MB, MOST_SECONDS, FUZZ_ROUNDS = 500, 2, 600


def megabytes_of(pid):
    """Return the memory of a process and its descendants. A page that they share counts once."""
    with suppress(OSError, IndexError):
        own = int(Path(f"/proc/{pid}/smaps_rollup").read_text().partition("Pss:")[2].split()[0]) / 1024
        children = [
            each for task in Path(f"/proc/{pid}/task").glob("*/children") for each in task.read_text().split()
        ]
        return own + sum(map(megabytes_of, children))
    return 0


@contextmanager
def sampling(*pids):
    samples, has_ended = [], threading.Event()

    def sample():
        while not has_ended.wait(0.02):
            samples.append(sum(map(megabytes_of, pids)))

    (thread := threading.Thread(target=sample)).start()
    try:
        yield samples
    finally:
        has_ended.set()
        thread.join()


def with_part(content, path, edit):
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        entries = {name: archive.read(name) for name in archive.namelist()}
    return zipped(entries | {path: edit(entries[path])})


def word_file(body):
    docx.Document().save(file := io.BytesIO())
    return with_part(
        file.getvalue(), "word/document.xml", lambda xml: xml.replace(b"<w:body>", b"<w:body>" + body)
    )


def excel_file(rows, columns):
    row = b"<row>" + b"<c><v>12</v></c>" * columns + b"</row>"
    head = workbook([["Subject", *map(str, range(1, columns))]])
    return with_part(
        head,
        "xl/worksheets/sheet1.xml",
        lambda xml: xml.replace(b"</sheetData>", row * rows + b"</sheetData>"),
    )


def picture(mode, format="PNG", **options):
    """Return a picture with as many pixels as the limit allows."""
    Image.new(mode, (8000, limits.IMAGE_PIXELS // 8000), "red").save(file := io.BytesIO(), format, **options)
    return file.getvalue()


def rotated_photo():
    (exif := Image.Exif())[0x0112] = 6
    return picture("RGB", "JPEG", exif=exif)


RUN = b"<w:r><w:t>a</w:t></w:r>"
# The name, a function that makes the content, and the words of the limit if it is past one.
GUIDES = [
    ("tags.docx", lambda: word_file(b"<w:p>%s</w:p>" % RUN * 1_000_000), "200,000 tags"),
    ("text.docx", lambda: word_file(b"<w:p><w:r><w:t>%s</w:t></w:r></w:p>" % (b"a " * 50_000_000)), "50 MB"),
    ("lines.md", lambda: b"- a\n" * 5_000_000, "100,000 lines"),
    ("tags.html", lambda: b"<b>" * 5_000_000, "100,000 lines or tags"),
    ("many.zip", lambda: zipped({f"{at}.md": "1. Go" for at in range(2001)}), "2,000 guides"),
    ("many.csv", lambda: "Title,Step\n" + "".join(f"T{at},Go\n" for at in range(20_000)), "2,000 guides"),
    ("bomb.zip", lambda: zipped({"a.md": bytes(limits.GUIDES_BYTES + 1)}), "256 MB"),
    ("values.json", lambda: b'{"steps": [' + b"{}," * 10_000_000 + b"{}]}", "1,500,000 values"),
    ("within.docx", lambda: word_file(b"<w:p>%s</w:p>" % (RUN * 90_000)), None),
    ("within.html", lambda: b"<p>" + b"<b>a</b> " * 99_000, None),
    ("deep.html", lambda: b"<div>" * 99_000 + b"a", "800 levels"),
    ("marks.md", lambda: b"1. " + b"*a* " * 5_000_000, "100,000 lines or tags"),
    ("within.md", lambda: b"1. " + b"*a* " * 99_000, None),
    ("picture.zip", lambda: zipped({"a.md": "1. Go ![](a.png)", "a.png": picture("RGBA")}), None),
]
BATCHES = [
    ("tags.xlsx", lambda: excel_file(30_000, 90), "600,000 tags"),
    ("rows.csv", lambda: b"Subject\n" + b"a\n" * 4_000_000, "5,000 rows"),
    ("columns.csv", lambda: b"Subject\n" + b"a," * 4_000_000, "100 columns"),
    ("within.xlsx", lambda: excel_file(4999, 58), None),
]
REQUESTS = [
    *((name, *case) for name, case in test_limits.CASES.items() if name != "clip"),
    ("transparent", "/ingest", lambda: click() | {"screenshot": data_url(picture("RGBA"))}, None),
    ("rotated", "/ingest", lambda: click(at=2) | {"screenshot": data_url(rotated_photo(), "jpeg")}, None),
    ("objects", "resolve/", lambda: {"target": {}, "elements": [], "other": [{}] * 700_000}, None),
    (
        "screen",
        "resolve/",
        lambda: {
            "target": {"dom": control("button", "Save").as_json()},
            "elements": [control("link", f"Row {at}").as_json() for at in range(limits.SCREEN_ELEMENTS)],
        },
        None,
    ),
]


def requests_for(procedure):
    for name, make, words in GUIDES:
        yield name, "procedures/import/", {"files": {"files": (name, make())}}, words
    for name, make, words in BATCHES:
        yield name, "batches/", {"json": upload(procedure, make(), name)}, words
    for name, path, make, words in REQUESTS:
        yield name, path, {"data": body if isinstance(body := make(), bytes) else json.dumps(body)}, words


@pytest.mark.parametrize("mode", ["embedded", "scaled"])
def test_a_server(tmp_path, mode):
    """These routes read their input in the server itself, and not in a worker."""
    with deployed(tmp_path, mode, STEPMARK_OCR="off") as server:
        api, misses = server.add_user("owner@example.com"), []
        procedure = api.publish(api.record(create_ticket())[0])
        api.call(
            "PATCH", f"sites/{procedure['site']}/automation/", {"autopilot": "member", "batches": "member"}
        )
        idle = megabytes_of(pid := server.process.child.pid)
        print(f"\n{mode}: {idle:.0f} MB when idle")
        for name, path, options, words in requests_for(procedure["id"]):
            with sampling(pid) as samples:
                began, answer = time.monotonic(), api.request("POST", path, timeout=240, **options)
                seconds = time.monotonic() - began
            more, detail = max(samples, default=idle) - idle, "" if answer.ok else answer.text[:110]
            print(f"{name:12} {answer.status_code} {seconds:5.1f} s {more:4.0f} MB {detail}")
            is_late = words and (seconds > MOST_SECONDS or words not in answer.text)
            misses += [name] * bool(more > MOST_MB or answer.status_code >= 500 or is_late)
        assert misses == []


def test_damaged_files(tmp_path):
    idle, chance = megabytes_of(os.getpid()), random.Random(1)
    with sampling(os.getpid()) as samples:
        for sample, parse in test_fuzzing.PARSERS.values():
            good = sample()
            for _ in range(FUZZ_ROUNDS):
                with suppress(Refusal):
                    parse(test_fuzzing.damaged(good, chance), tmp_path)
    print(f"\n{FUZZ_ROUNDS * len(test_fuzzing.PARSERS)} damaged files: {max(samples) - idle:.0f} MB")
    assert max(samples) - idle <= MOST_MB
