"""The editor of Node-RED 4."""

import json

from tests.bench.offers.browsing import Browsing
from tests.bench.offers.tasks import App, Task, reset_layout, retype
from tests.support import apps

FLOWS = ["Orders", "Stock", "Invoices"]
SPARE_FLOWS = ["Trial", "Legacy", "Demo"]
READY = ".red-ui-flow-node"


def serve(folder):
    flows = [{"id": name, "type": "tab", "label": name} for name in FLOWS + SPARE_FLOWS]
    for flow in FLOWS + SPARE_FLOWS:
        poll = {"type": "inject", "name": f"Poll {flow.lower()}", "repeat": "3600", "payloadType": "date"}
        fetch = {
            "type": "http request",
            "name": f"Fetch {flow.lower()}",
            "method": "GET",
            "url": "",
            "tls": "",
        }
        flows += [
            poll | {"id": f"poll{flow}", "z": flow, "x": 140, "y": 60, "wires": [[]]},
            fetch | {"id": f"fetch{flow}", "z": flow, "x": 140, "y": 140, "wires": [[]]},
        ]
    (folder / "flows.json").write_text(json.dumps(flows))
    # The sidebar picks its tips at random.
    preferences = {"_": {"editor": {"view": {"view-show-tips": False}}}}
    (folder / ".config.users.json").write_text(json.dumps(preferences))
    return apps.node_red(folder)


def edit_node(me, flow, kind):
    me.click(f"#red-ui-tab-{flow} a")
    me.click(f"#{kind}{flow}", click_count=2)


def deploy(me, button="Done"):
    me.click(button)
    me.click("#red-ui-header-button-deploy")
    me.see("Successfully deployed")


def add_debug_node(me, n):
    me.click(f"#red-ui-tab-{FLOWS[n]} a")
    me.drag(".red-ui-palette-node[data-palette-type=debug]", "#red-ui-workspace-chart")
    me.click(me.find(".red-ui-flow-node-group").last, click_count=2)
    retype(me, "#node-input-name", f"Log {FLOWS[n].lower()}")
    deploy(me)


def change_interval(me, n):
    edit_node(me, FLOWS[n], "poll")
    retype(me, "#inject-time-interval-count", ["2", "6", "12"][n])
    deploy(me)


def set_address(me, n):
    edit_node(me, FLOWS[n], "fetch")
    me.type("#node-input-url", f"https://api.example.com/{FLOWS[n].lower()}")
    deploy(me)


def add_flow(me, n):
    me.click("#red-ui-workspace .red-ui-tabs-add > a")
    me.click("#red-ui-workspace-tabs .active a", click_count=2)
    retype(me, "#node-input-name", ["Returns", "Alerts", "Backups"][n])
    deploy(me)


def disable_flow(me, n):
    me.click(f"#red-ui-tab-{SPARE_FLOWS[n]} a", click_count=2)
    me.click(".red-ui-tray-footer .red-ui-toggleButton:has-text('Enabled')")
    deploy(me)


TASKS = {
    "Add a debug node to a flow": add_debug_node,
    "Change how often a flow runs": change_interval,
    "Set the address of a request": set_address,
    "Add a flow": add_flow,
    "Disable a flow": disable_flow,
}

APP = App(
    "Node-RED",
    serve,
    lambda page, url: page.goto(url),
    [Task(title, "", READY, perform, reset_layout) for title, perform in TASKS.items()],
    Browsing(
        ready="#red-ui-workspace-tabs .red-ui-tab",
        clicks=".red-ui-tab-label, .red-ui-tab-link-button, .red-ui-palette-header, .red-ui-flow-node-group, "
        "#red-ui-header-button-sidemenu, #red-ui-header-button-deploy-options, #menu-item-import, "
        "#menu-item-export, #menu-item-search, #menu-item-config-nodes, #node-dialog-cancel, "
        "#red-ui-clipboard-dialog-cancel",
        searches="#red-ui-palette-search input, .red-ui-search input",
        words=["http", "debug", "poll", "file", "json"],
        double_clicks=".red-ui-flow-node-group, #red-ui-workspace-tabs .red-ui-tab-label",
    ),
)
