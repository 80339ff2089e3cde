"""The editor of Node-RED: 1.3, then 4."""

import json
import shutil
from pathlib import Path

from tests.bench.upgrades.scenes import GONE, SAME, App, Scene, click, double_click, hover, see
from tests.support import apps

VERSIONS = ["1.3", "4"]
MENU, DEPLOY_MENU = "#red-ui-header-button-sidemenu", "#red-ui-header-button-deploy-options"
ADD_FLOW = "#red-ui-workspace .red-ui-tabs-add > a"
DISMISS_TOOLTIP = hover(".red-ui-header-logo")
DONE, RULE = "#node-dialog-ok", "#node-input-rule-container > li"


def in_both(*steps):
    """Once the flows are drawn."""
    return dict.fromkeys(VERSIONS, (see(node("poll")), *steps))


def node(name):
    return f"g#{name} > .red-ui-flow-node"


def editing(name):
    return in_both(double_click(node(name)), see(DONE))


def from_menu(item):
    return in_both(click(MENU), click(item))


def in_palette(kind):
    return f".red-ui-palette-node[data-palette-type='{kind}']"


def sidebar(tab):
    return f"#red-ui-tab-{tab}-link-button"


# fmt: off
SCENES = [
    Scene("Editor", "", [
        ("Open the menu", MENU, SAME),
        ("Open the ways to deploy", DEPLOY_MENU, SAME),
        ("Filter the palette", "#red-ui-palette-search input", SAME),
        ("Take an inject node", in_palette("inject"), SAME),
        ("Take a switch node", in_palette("switch"), SAME),
        ("Open the flow Alerts", "#red-ui-tab-alerts a", SAME),
        ("Add a flow", ADD_FLOW, SAME),
        ("List the flows", "#red-ui-workspace .red-ui-tabs-search > a", GONE),
        ("Select the node Add up", node("total"), SAME),
        ("Inject from Poll", "g#poll .red-ui-flow-node-button-button", SAME),
        ("Zoom in", "#red-ui-view-zoom-in", SAME),
        ("Show the navigator", "#red-ui-view-navigate", SAME),
        ("Show the debug messages", sidebar("debug"), SAME),
        ("Show the help", sidebar("help"), SAME),
    ], in_both()),
    Scene("Menu", "", [
        ("Import", "#menu-item-import", SAME),
        ("Export", "#menu-item-export", SAME),
        ("Manage the palette", "#menu-item-edit-palette", SAME),
        ("Open the settings", "#menu-item-user-settings", SAME),
    ], in_both(click(MENU))),
    Scene("Ways to deploy", "", [
        ("Deploy only the changed flows", "#deploymenu-item-flow", SAME),
        ("Restart the flows", "#deploymenu-item-reload", SAME),
    ], in_both(click(DEPLOY_MENU))),
    Scene("A changed flow", "", [
        ("Deploy", "#red-ui-header-button-deploy", SAME),
        ("Clear the debug messages", "#red-ui-sidebar-debug-clear", SAME),
        ("Filter the debug messages", "#red-ui-sidebar-debug-filter", SAME),
    ], in_both(click(ADD_FLOW), click(sidebar("debug")), DISMISS_TOOLTIP)),
    Scene("Inject node", "", [
        ("Enter the name", "#node-input-name", SAME),
        ("Add a property", ".red-ui-editableList-addButton:has-text('add')", SAME),
        ("Choose how to repeat", "#inject-time-type-select", SAME),
        ("Inject once at the start", "#node-input-once", SAME),
        ("Keep the changes", DONE, SAME),
        ("Delete the node", "#node-dialog-delete", SAME),
    ], editing("poll")),
    Scene("Function node", "", [
        ("Write the code", "#node-input-func-editor .ace_content", "#node-input-func-editor .inputarea"),
        ("Open the code that runs at the start", "a[href='#func-tab-init']", SAME),
        ("Enlarge the editor", "#node-function-expand-js", SAME),
        ("Cancel", "#node-dialog-cancel", SAME),
    ], editing("total")),
    Scene("Switch node", "", [
        ("Choose the second rule's test", f"{RULE}:nth-child(2) select", SAME),
        ("Enter the first rule's value", f"{RULE}:nth-child(1) .red-ui-typedInput-input", SAME),
        ("Remove the second rule", f"{RULE}:nth-child(2) .red-ui-editableList-item-remove", SAME),
        ("Stop at the first match", "#node-input-checkall", SAME),
    ], editing("route")),
    Scene("Request node", "", [
        ("Choose the method", "#node-input-method", SAME),
        ("Enter the address", "#node-input-url", SAME),
        ("Use authentication", "#node-input-useAuth", SAME),
        ("Open the node's appearance", ".red-ui-tray a[id$='appearance-link-button']", SAME),
    ], editing("fetch")),
    Scene("Flow properties", "", [
        ("Enter the name", "#node-input-name", SAME),
        ("Disable the flow", ".red-ui-tray-footer .red-ui-toggleButton:has-text('Enabled')", SAME),
    ], in_both(double_click("#red-ui-tab-orders a"), see(DONE))),
    Scene("Import", "", [
        ("Paste the flows", "#red-ui-clipboard-dialog-import-text", SAME),
        ("Choose a file", "#red-ui-clipboard-dialog-import-file-upload-btn", SAME),
        ("Import into a new flow", "#red-ui-clipboard-dialog-import-opt-new", SAME),
    ], from_menu("#menu-item-import")),
    Scene("Export", "", [
        ("Export all flows", "#red-ui-clipboard-dialog-export-rng-full", SAME),
        ("Download", "#red-ui-clipboard-dialog-download", SAME),
        ("Copy to the clipboard", "#red-ui-clipboard-dialog-export", SAME),
    ], from_menu("#menu-item-export")),
    Scene("Settings", "", [
        ("Snap to the grid", "#user-settings-view-snap-grid", SAME),
        ("Open the shortcuts", "a[href='#red-ui-settings-tab-keyboard']", SAME),
        ("Close", DONE, SAME),
    ], from_menu("#menu-item-user-settings")),
]
# fmt: on


def start(folder, version, port):
    shutil.copy(Path(__file__).with_name("seeds") / "flows.json", folder)
    # The sidebar picks its tips at random, which would make each collection differ from the last.
    preferences = {"_": {"editor": {"view": {"view-show-tips": False}}}}
    (folder / ".config.users.json").write_text(json.dumps(preferences))
    return apps.node_red(folder, version, port)


APP = App("Node-RED", VERSIONS, start, lambda page, url: None, SCENES)
