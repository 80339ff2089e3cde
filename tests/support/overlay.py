"""Reads the overlay. It is in a closed shadow root, where only the DevTools protocol can see."""

from dataclasses import dataclass, field
from weakref import WeakKeyDictionary

from playwright.sync_api import Error

SESSIONS = WeakKeyDictionary()
READ = """function () {
  const shown = (selector) => [...this.querySelectorAll(selector)].filter((each) => each.checkVisibility());
  const box = (element) => {
    const { x, y, width, height } = element.getBoundingClientRect();
    return [x, y, width, height];
  };
  const isPainted = (canvas) => canvas.getContext("2d").getImageData(0, 0, 1, 1).data[3] > 0;
  const text = (selector) => shown(selector)[0]?.textContent ?? "";
  return {
    progress: text(".progress"), instruction: text(".instruction"), hint: text(".hint"),
    advice: text(".advice"), briefing: text(".briefing"), example: text(".example"), tip: text(".card.tip"),
    ring: shown(".ring:not(.drop)").map(box)[0] ?? null,
    drop: shown(".drop").map(box)[0] ?? null, card: shown(".card").map(box)[0] ?? null,
    candidates: Object.fromEntries(shown(".offered").map((each) => [each.dataset.number, box(each)])),
    picture: shown("canvas").filter(isPainted).map(box)[0] ?? null,
    buttons: Object.fromEntries(shown("button").map((each) => [each.textContent, box(each)])),
  };
}"""


@dataclass
class Overlay:
    progress: str = ""
    instruction: str = ""
    hint: str = ""
    advice: str = ""
    briefing: str = ""
    example: str = ""
    tip: str = ""
    ring: list | None = None
    drop: list | None = None
    card: list | None = None
    candidates: dict = field(default_factory=dict)
    picture: list | None = None
    buttons: dict = field(default_factory=dict)


def read_overlay(page, function=READ):
    try:
        session = SESSIONS.get(page) or SESSIONS.setdefault(page, page.context.new_cdp_session(page))
        found = session.send("Runtime.evaluate", {"expression": "document.querySelector('stepmark-overlay')"})
        if "objectId" not in found["result"]:
            return Overlay()
        host = session.send("DOM.describeNode", {"objectId": found["result"]["objectId"], "pierce": True})
        root = {"backendNodeId": host["node"]["shadowRoots"][0]["backendNodeId"]}
        call = {
            "objectId": session.send("DOM.resolveNode", root)["object"]["objectId"],
            "returnByValue": True,
        }
        value = session.send("Runtime.callFunctionOn", {**call, "functionDeclaration": function})["result"][
            "value"
        ]
        return Overlay(**value) if function is READ else value
    except Error:
        return Overlay()  # The page is on its way to another.


def surrounds(ring, box, within=2):
    edges = (box["x"], box["y"], box["width"], box["height"]) if box else ()
    return bool(ring and box) and all(abs(a - b) <= within for a, b in zip(ring, edges, strict=True))
