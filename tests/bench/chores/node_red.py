"""The editor of Node-RED: 1.3, then 4.

Left out: adding and wiring nodes, since the peer's format has no drag.
"""

import json

import requests

from tests.bench.chores.tasks import App, Task, type_over
from tests.support import apps

# Its tabs time their own double clicks, and a busy machine stretches those.
FAST_DOUBLE_CLICK = {"click_count": 2, "delay": 0}
FLOWS = ["Orders", "Orders EU", "Stock", "Stock trial"]
REQUEST = {"type": "http request", "method": "GET", "ret": "txt", "paytoqs": "ignore", "tls": "", "x": 160}


def flows():
    seeded = [{"id": f"flow{n}", "type": "tab", "label": name} for n, name in enumerate(FLOWS)]
    for n in range(len(FLOWS)):
        for place, what in enumerate(("prices", "rates", "returns")):
            own = {"name": f"Fetch {what}", "url": f"https://old.example.com/{what}", "wires": [[]]}
            seeded.append(REQUEST | own | {"id": f"{what}{n}", "z": f"flow{n}", "y": 60 + 80 * place})
    return seeded


def serve(folder, version):
    (folder / "flows.json").write_text(json.dumps(flows()))
    # The sidebar picks its tips at random.
    preferences = {"_": {"editor": {"view": {"view-show-tips": False}}}}
    (folder / ".config.users.json").write_text(json.dumps(preferences))
    return apps.node_red(folder, version)


def restore(folder, url):
    requests.post(f"{url}flows", json=flows()).raise_for_status()


def read(folder, url):
    """Return the nodes by id, and new flows by label, since their ids are random."""
    seeded, data = {each["id"] for each in flows()}, {}
    for each in requests.get(f"{url}flows").json():
        own = each.pop("id")
        name = own if own in seeded else f"new {each.get('label')}"
        data[own if name in data else name] = each
    return data


def deploy(me):
    me.click("Done")
    me.page.locator(".red-ui-tray").wait_for(state="detached")
    me.click("#red-ui-header-button-deploy")
    me.see("Successfully deployed")


def change_address(me, version):
    me.click("#red-ui-tab-flow1 a")
    me.click("#rates1", click_count=2)
    type_over(me, "#node-input-url", "https://api.example.com/rates")
    deploy(me)


def disable_flow(me, version):
    me.click("#red-ui-tab-flow3 a", **FAST_DOUBLE_CLICK)
    me.click(".red-ui-tray-footer .red-ui-toggleButton:has-text('Enabled')")
    deploy(me)


def add_flow(me, version):
    me.click("#red-ui-workspace .red-ui-tabs-add > a")
    me.click("#red-ui-workspace-tabs .active a", **FAST_DOUBLE_CLICK)
    type_over(me, "#node-input-name", "Refunds")
    deploy(me)


TASKS = [
    Task(change_address, {"rates1": {"url": "https://api.example.com/rates"}}),
    Task(disable_flow, {"flow3": {"disabled": True}}),
    Task(add_flow, {"new Refunds": {"type": "tab", "label": "Refunds"}}),
]

APP = App(
    "node_red",
    ["1.3", "4"],
    serve,
    lambda page, url: page.goto(url),
    ".red-ui-flow-node >> visible=true",
    read,
    lambda folder: None,
    restore,
    TASKS,
)
