"""Times a settled page's next highlight, against the same scan and a socket echo of its screen."""

import shutil
import statistics
import threading
from pathlib import Path

import pytest
from websockets.sync.server import serve

from tests.bench.offers import django_admin, node_red, notebook, wagtail
from tests.bench.test_offers import LoggingActor, open_start, record
from tests.support.stage import Stage

# How many tasks of each app are timed. Most of Node-RED's steps need no new screen.
TASKS = {django_admin: 3, wagtail: 3, node_red: 4, notebook: 3}
# In the service worker: the pages' entries, and which screen's answer first had each step's highlight.
WATCH = """() => {
  const now = () => performance.timeOrigin + performance.now();
  const [send, sent, bases] = [WebSocket.prototype.send, new Map(), new Map()];
  globalThis.entries = [];
  chrome.runtime.onMessage.addListener(({ from, entry }) => void (from === "probe" && entries.push(entry)));
  WebSocket.prototype.send = function (text) {
    const at = now();
    send.call(this, text);
    if (this.isEcho) return;
    sent.set(text.match(/"id":"([^"]+)"/)?.[1], { at, text });
    this.watched ||= !this.addEventListener("message", ({ data }) => {
      const { reply_to, step } = JSON.parse(data);
      const answer = { kind: "answer", step: step?.number, id: reply_to, at: sent.get(reply_to)?.at };
      if (step?.highlight) entries.push(answer);
    });
  };
  globalThis.wholeScreen = (id) => {
    const { screen, changes } = JSON.parse(sent.get(id)?.text ?? "{}");
    if (!changes) return screen;
    const base = wholeScreen(changes.base).elements;
    const parts = changes.parts.map((part) => (part.length ? base.slice(part[0], part[0] + part[1]) : part));
    return { ...screen, elements: parts.flat() };
  };
  return chrome.scripting.registerContentScripts([
    { id: "a-probe", js: ["probe.js"], matches: ["http://127.0.0.1/*"], runAt: "document_start" },
  ]);
}"""
ECHO = """async ([url, id]) => {
  const [socket, screen, times] = [Object.assign(new WebSocket(url), { isEcho: true }), wholeScreen(id), []];
  await new Promise((resolve) => (socket.onopen = resolve));
  while (screen && times.length < 5) {
    const began = performance.now();
    socket.send(JSON.stringify(screen));
    JSON.parse((await new Promise((resolve) => (socket.onmessage = resolve))).data);
    times.push(performance.now() - began);
  }
  socket.close();
  return times.toSorted((a, b) => a - b)[2];
}"""


@pytest.fixture(scope="module")
def echo():
    def repeat(socket):
        for message in socket:
            socket.send(message)

    with serve(repeat, "127.0.0.1", 0, max_size=None) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"ws://127.0.0.1:{server.socket.getsockname()[1]}"


def samples(worker, echo):
    """Yield the last run's times to highlight, scan and echo, for each step that needed a new screen."""
    entries = worker.evaluate("entries.splice(0)")
    scans, answers, highlights = (
        [e for e in entries if e["kind"] == kind] for kind in ("scan", "answer", "highlight")
    )
    for step in {each["step"] for each in highlights}:
        answer, highlight = (
            next((e for e in each if e["step"] == step), None) for each in (answers, highlights)
        )
        if not answer or (round_trip := worker.evaluate(ECHO, [echo, answer["id"]])) is None:
            continue
        scan = max(
            (each for each in scans if each["scanned"] <= answer["at"]), key=lambda each: each["scanned"]
        )
        if began := scan.get("settled"):
            yield highlight["at"] - began, scan["scanned"] - began, round_trip


@pytest.mark.parametrize("tasks_of", TASKS, ids=lambda module: module.APP.name)
def test_from_a_settled_page_to_the_highlight(tasks_of, desk, person, echo, tmp_path):
    app = tasks_of.APP
    shutil.copy(Path(__file__).with_name("probe.js"), desk.extension)
    stage, found = Stage(desk, person, None), []
    with app.serve(tmp_path) as url:
        app.sign_in(person.context.new_page(), url)
        tasks = app.tasks[: TASKS[tasks_of]]
        procedures = [record(stage, url, task, task.title) for task in tasks]
        person.worker.evaluate(WATCH)
        for n in (1, 2):
            for task, procedure in zip(tasks, procedures, strict=True):
                open_start(stage, url, task, n)
                stage.close_tabs()
                stage.run = desk.guide(person, procedure)
                person.sees(progress="Step")
                task.perform(LoggingActor(person), n)
                stage.clear()
                found += samples(person.worker, echo)
    assert len(found) >= 6
    ours, scan, round_trip = map(statistics.median, zip(*found, strict=True))
    ratio = statistics.median(total / (own_scan + own_trip) for total, own_scan, own_trip in found)
    print(
        f"\n{app.name}: {ours:.0f} ms to the highlight; scan {scan:.1f} ms, echo {round_trip:.1f} ms;"
        f" {ratio:.1f} times as long, over {len(found)} steps"
    )
