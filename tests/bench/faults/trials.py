"""Records tasks in one app behind the proxy, and runs them in one browser with a fault each time."""

import json
import os
import time
from contextlib import contextmanager
from dataclasses import dataclass, field

from automation.runner.driver import Driver
from tests.bench.chores.tasks import Task as Chore
from tests.bench.faults.proxy import Injection, Proxy
from tests.bench.faults.results import Trial
from tests.support.inputs import inputs_like
from tests.support.stage import Actor, Stage
from tests.support.tabs import close_tab

STEP_SECONDS = int(os.environ.get("STEP_SECONDS", 15))  # As in `stepmark run`. A busy machine needs more.
# For a request that was still on its way when the tab closed. No assertion waits on it.
AFTERMATH_SECONDS = 0.1
# Chromium sends a request again if a connection that it had opened in advance is dropped.
PREFERENCES = {"net": {"network_prediction_options": 2}}


@dataclass
class CountingDriver(Driver):
    approved: set = field(default_factory=set)

    def _press(self, button, **more):
        if button == "approve":
            self.approved.add(more["step"])
        super()._press(button, **more)


class Bench:
    def __init__(self, desk, person, app, proxy):
        self.desk, self.person, self.app, self.proxy = desk, person, app, proxy
        self.stage, self.procedures = Stage(desk, person, port=None), {}
        app.sign_in(person.page, proxy.origin)
        person.page.goto("about:blank")
        self.cookies = person.context.cookies()
        app.keep("seeded")

    def reset(self):
        self.stage.close_tabs()
        self.app.restore("seeded")
        self.person.context.clear_cookies()
        self.person.context.add_cookies(self.cookies)

    def procedure(self, task):
        """Return the task's procedure, recording it the first time. A failed recording is not tried again."""
        if task.name not in self.procedures:
            self.procedures[task.name] = None
            try:
                self.procedures[task.name] = self._record(task)
            finally:
                self.stage.clear()
                close_tab(self.person.panel)  # `stepmark run` has none open.
        assert self.procedures[task.name], f"{task.name} could not be recorded."
        return self.procedures[task.name]

    def _record(self, task):
        self.reset()
        person, values, before = self.person, self.app.values(task, 0), self.app.read()
        with self.proxy.injecting(Injection(task.write)) as injection:
            person.page = person.context.new_page()
            person.page.goto(self.proxy.origin + self.app.start_path)
            person.page.locator(self.app.ready).first.wait_for()
            person.start_recording()
            person.glance()
            task.perform(Actor(person, is_guided=False), **values)
            person.glance()
            self.stage.finish()
        assert injection.received == 1, "The proxy has to know the task's write."
        is_stored, wrong_writes = Chore(task.perform, task.changes(**values)).judge(before, self.app.read())
        assert is_stored, self.app.read()
        assert not wrong_writes, wrong_writes
        procedure = self.desk.api.publish(max(self.stage.workflows, key=lambda each: len(each["steps"])))
        self.desk.api.call("PATCH", f"sites/{procedure['site']}/automation/", {"autopilot": "member"})
        return procedure

    def _inputs(self, task, version, turn):
        """Return the run's inputs and the task's values. A value with no input stays as recorded."""
        recorded, wanted = self.app.values(task, 0), self.app.values(task, turn)
        replacements, keys = {}, {}
        for key in task.value_names:
            names = self.app.names_of if key == "record" else lambda value: [value]
            replacements |= zip(names(recorded[key]), names(wanted[key]), strict=True)
            keys |= dict.fromkeys(names(wanted[key]), key)
        inputs = inputs_like(version, replacements)
        given = {keys[value] for value in inputs.values() if value in keys}
        return inputs, {key: (wanted if key in given else recorded)[key] for key in task.value_names}

    def trial(self, task, fault):
        app, procedure = self.app, self.procedure(task)
        version, began = procedure["published"], time.monotonic()
        inputs, values = self._inputs(task, version, 2 if fault == "none_again" else 1)
        self.reset()
        if fault == "removed":
            app.remove(values["record"])
        elif fault == "reordered":
            app.reorder()
        before = app.read()
        driver = CountingDriver(
            self.person.context, approves=fault != "unapproved", step_seconds=STEP_SECONDS
        )
        with self.proxy.injecting(Injection(task.write, fault, app.undone, app.success)) as injection:
            ending = driver.run({"type": "run.start", "procedure": procedure["id"], "inputs": inputs})
            self.stage.close_tabs()
            time.sleep(AFTERMATH_SECONDS)
        after = app.read()
        if fault == "removed":
            changed = [name for name in before | after if before.get(name) != after.get(name)]
            is_stored, wrong_writes = False, [f"{name}: {after.get(name, 'deleted')}" for name in changed]
        else:
            is_stored, wrong_writes = Chore(task.perform, task.changes(**values)).judge(before, after)
        run = self._stored(ending)
        steps = [step["instruction"] for step in version["steps"]]
        writing = range(1, len(steps) + 1)[task.writing_step]
        write = next((each for each in run["writes"] if each["step"] == writing), {})
        stopped_at = ending.view.step
        reached = stopped_at.number if stopped_at else len(steps)
        return Trial(
            app=app.name,
            language=app.language,
            task=task.name,
            fault=fault,
            inputs=inputs,
            unvaried=[key for key, value in app.values(task, 0).items() if values[key] == value],
            sent=injection.sent,
            received=injection.received,
            is_stored=is_stored,
            wrong_writes=wrong_writes,
            is_verified=run["is_verified"],
            outcome=write.get("outcome"),
            reason=write.get("reason") or ending.reason,
            ending=f"{ending.kind} at {stopped_at.number}, {stopped_at.instruction}"
            if stopped_at
            else ending.kind,
            harmless_steps=len(set(range(1, reached + 1)) - {writing}),
            needless_questions=[steps[number - 1] for number in sorted(driver.approved - {writing})],
            steps=steps,
            seconds=round(time.monotonic() - began, 1),
        )

    def _stored(self, ending):
        def ended():
            run = self.desk.api.get(f"executions/{ending.view.execution}/")
            return run["status"] != "running" and run

        return self.person.wait_for(ended)


@contextmanager
def opened(desk, playwright, app):
    profile = app.folder / "profile"
    (profile / "Default").mkdir(parents=True)
    (profile / "Default/Preferences").write_text(json.dumps(PREFERENCES))
    with app.serve() as url, Proxy(url, app.language, app.sign_in_path) as proxy:
        person = desk.open_browser(playwright, profile)
        with person.context:
            yield Bench(desk, desk.connect(person), app, proxy)
