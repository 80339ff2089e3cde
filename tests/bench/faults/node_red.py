"""The editor of Node-RED: one page, which keeps each change to itself until Deploy sends them all as JSON."""

import json
from contextlib import contextmanager

import requests

from tests.bench.chores.node_red import FAST_DOUBLE_CLICK
from tests.bench.chores.tasks import type_over
from tests.bench.faults.proxy import GATEWAY_SIGN_IN
from tests.bench.faults.tasks import App, Task
from tests.support import apps

DEPLOY = "POST /flows "
LOCALES = {"en": "en-US", "ja": "ja"}


def edit_flow(me, label):
    me.click(
        me.page.locator("#red-ui-workspace-tabs").get_by_role("link", name=label, exact=True),
        **FAST_DOUBLE_CLICK,
    )


def deploy(me, closing="#node-dialog-ok"):
    me.click(closing)
    me.page.locator(".red-ui-tray").wait_for(state="detached")
    me.click("#red-ui-header-button-deploy")
    me.page.locator(".red-ui-notification-success").wait_for()


def add_flow(me, title):
    me.click("#red-ui-workspace .red-ui-tabs-add > a")
    me.click("#red-ui-workspace-tabs .active a", **FAST_DOUBLE_CLICK)
    type_over(me, "#node-input-name", title)
    deploy(me)


def rename_flow(me, record, title):
    edit_flow(me, record)
    type_over(me, "#node-input-name", title)
    deploy(me)


def delete_flow(me, record):
    edit_flow(me, record)
    deploy(me, "#node-dialog-delete")


class NodeRed(App):
    name, start_path, sign_in_path = "node_red", "/", GATEWAY_SIGN_IN
    ready = "#red-ui-workspace-tabs .active"
    success = {"rev": "5f" * 32}
    tasks = [
        Task(add_flow, ["title"], DEPLOY, lambda title: {f"flow {title}": {"label": title}}),
        Task(
            rename_flow,
            ["record", "title"],
            DEPLOY,
            lambda record, title: {f"flow {record}": {"label": title}},
        ),
        Task(delete_flow, ["record"], DEPLOY, lambda record: {f"flow {record}": None}),
    ]

    @contextmanager
    def serve(self):
        self.records, self.copies = self.records[:7], {}
        flows = [
            {"id": f"{at + 1}c4e07b95d2a6f18", "type": "tab", "label": each}
            for at, each in enumerate(self.records)
        ]
        self.labels = {each["id"]: each["label"] for each in flows}
        (self.folder / "flows.json").write_text(json.dumps(flows))
        # The sidebar picks its tips at random.
        preferences = {"_": {"editor": {"view": {"view-show-tips": False}}}}
        (self.folder / ".config.users.json").write_text(json.dumps(preferences))
        with apps.node_red(self.folder) as self.url:
            yield self.url

    def sign_in(self, page, origin):
        """Set the editor's language, which the browser keeps. Node-RED has no accounts."""
        page.goto(origin + GATEWAY_SIGN_IN)
        page.evaluate("(locale) => localStorage.setItem('editor-language', locale)", LOCALES[self.language])

    def read(self):
        """Return the flows, each under the label that it was seeded with."""
        data = {}
        for each in self._flows():
            name = f"flow {self.labels.get(each['id'], each.get('label'))}"
            while name in data:
                name += " again"
            data[name] = {key: each.get(key) for key in ("label", "disabled", "info")}
        return data

    def keep(self, name):
        self.copies[name] = self._flows()

    def restore(self, name):
        self._store(self.copies[name])

    def remove(self, record):
        self._store([each for each in self._flows() if each["label"] != record])

    def reorder(self):
        flows = self._flows()
        self._store(flows[-1:] + flows[:-1])

    def _flows(self):
        return requests.get(f"{self.url}flows").json()

    def _store(self, flows):
        requests.post(f"{self.url}flows", json=flows).raise_for_status()
