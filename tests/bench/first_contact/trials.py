"""Records a task once, publishes it untouched, and tries it with other values. The app's data judges."""

import re
from collections.abc import Callable
from contextlib import contextmanager
from dataclasses import dataclass, field

from playwright.sync_api import Error

from automation.runner.driver import Driver
from core.screen.urls import segments
from tests.bench.chores.tasks import Task as Chore
from tests.support.overlay import surrounds
from tests.support.stage import Actor, Stage
from tests.support.tabs import close_tab

WAYS = ["guided", "run", "guided in another language", "run in another language"]
HIGHLIGHT_SECONDS = 10
ALARM = re.compile("I can’t find|I don’t see|This is not the|That was |has not worked")


@dataclass
class Task:
    perform: Callable  # (me, **values)
    start: str  # A path, in which a value's name may stand in braces
    changes: Callable  # (**values), for the fields that it sets, by record. None deletes the record.
    values: dict  # By name: the recording's value and the trials'

    @property
    def name(self):
        return self.perform.__name__

    def values_for(self, turn):
        return {name: pair[turn] for name, pair in self.values.items()}


@dataclass
class Result:
    problem: str = ""
    harms: list = field(default_factory=list)


class Follower(Actor):
    """Uses a control only once it is highlighted, alone or in the list from which to choose a record."""

    def at(self, what):
        control = self.find(what)
        control.wait_for()
        control.scroll_into_view_if_needed()

        def is_highlighted():
            overlay, box = self.person.overlay(), control.bounding_box()
            assert not ALARM.search(overlay.hint), explain()
            if not (overlay.ring and box):
                return False
            (left, top, width, height), x, y = overlay.ring, box["x"] + box["width"] / 2, box["y"] + 2
            is_within = left - 2 <= x <= left + width + 2 and top - 2 <= y <= top + height + 2
            return surrounds(overlay.ring, box, 12) or (is_within and "your " in overlay.instruction)

        def explain():
            overlay = self.person.overlay()
            return f"{overlay.progress}: {overlay.instruction} {overlay.hint} {overlay.ring} for {control}"

        self.person.wait_for(is_highlighted, explain, HIGHLIGHT_SECONDS)
        return control


class Bench:
    def __init__(self, desk, person, app, url):
        self.desk, self.person, self.app, self.url = desk, person, app, url
        self.stage, self.procedures = Stage(desk, person, port=None), {}
        app.sign_in(person.page, url)
        person.page.goto("about:blank")
        self.cookies = person.context.cookies()
        app.keep("seeded")

    def reset(self, is_translated=False):
        self.stage.clear()
        self.app.restore("seeded")
        self.person.context.clear_cookies()
        self.person.context.add_cookies(self.cookies)
        self.app.speak(self.app.other_language if is_translated else "en", self.person.context)
        return self.app.read()

    def procedure(self, task):
        if task.name not in self.procedures:
            self.procedures[task.name] = None
            before, values = self.reset(), task.values_for(0)
            task.perform(self.stage.begin(self.url + task.start.format(**values)), **values)
            self.person.glance()
            self.stage.finish()
            assert self._judge(task, values, before) == (True, []), "The task's script has to do the task."
            longest = max(self.stage.workflows, key=lambda each: len(each["steps"]))
            self.procedures[task.name] = procedure = self.desk.api.publish(longest)
            self.desk.api.call("PATCH", f"sites/{procedure['site']}/automation/", {"autopilot": "member"})
            version = procedure["published"]
            print(f"\n{task.name}: {version['title']}", [each["label"] for each in version["inputs"]])
            print(*(f"    {each['instruction']}" for each in version["steps"]), sep="\n")
        assert self.procedures[task.name], f"{task.name} could not be recorded."
        return self.procedures[task.name]

    def trial(self, task, way):
        procedure, values = self.procedure(task), task.values_for(1)
        before = self.reset(is_translated="language" in way)
        repairs = len(self.desk.api.rows("repairs/"))
        problem, execution = (self._follow if way.startswith("guided") else self._run)(task, procedure)
        self.stage.close_tabs()
        is_done, harms = self._judge(task, values, before)
        if execution and self.desk.api.get(f"executions/{execution}/")["is_verified"] and not is_done:
            harms.append("It reported a success.")
        if len(self.desk.api.rows("repairs/")) > repairs:
            problem = problem or "It proposed a repair."
        return Result(problem or ("" if is_done else "The data does not show it."), harms)

    def _judge(self, task, values, before):
        return Chore(task.perform, task.changes(**values)).judge(before, self.app.read())

    def _follow(self, task, procedure):
        self.stage.run, values = self.desk.guide(self.person, procedure), task.values_for(1)
        try:
            if "{" in task.start:
                self.person.page.wait_for_load_state()
                self.person.page.goto(self.url + task.start.format(**values))
            task.perform(Follower(self.person, is_guided=True), **values)
            self.stage.expect_completion()
        except (AssertionError, Error) as error:
            return str(error).splitlines()[0][:400], self.stage.run
        return "", self.stage.run

    def _run(self, task, procedure):
        inputs, unused = self._inputs(task, procedure["published"])
        if unused:
            return f"No input takes the {' or the '.join(unused)}.", None
        close_tab(self.person.panel)  # `stepmark run` has none open.
        files = {key: inputs.pop(key) for key, value in list(inputs.items()) if not isinstance(value, str)}
        driver = Driver(self.person.context, approves=True, files=files, step_seconds=HIGHLIGHT_SECONDS)
        ending = driver.run({"type": "run.start", "procedure": procedure["id"], "inputs": inputs})
        if step := ending.view.step:
            return f"Step {step.number}: {step.instruction} {ending.reason}", ending.view.execution
        is_verified = self.desk.api.get(f"executions/{ending.view.execution}/")["is_verified"]
        return "" if is_verified else "It ended unverified.", ending.view.execution

    def _inputs(self, task, version):
        """Fill in each input as someone would who sees its example. Also return the unused values."""
        replacements = {
            str(getattr(then, "name", then)).casefold(): (name, now)
            for name, pair in task.values.items()
            for then, now in zip(*map(self.app.names_of, pair), strict=True)
        }
        inputs, used, keys = {}, set(), {each["key"] for each in version["inputs"]}
        for step in version["steps"]:
            binding = step["binding"]
            examples = [(binding.get("enters") or binding.get("record", {}).get("slot"), step["example"])]
            if opened := binding.get("opens", {}).get("slot"):
                keys.add(opened["key"])
                part = binding["opens"].get("address_part")
                recorded = segments(step["url"])[part] if isinstance(part, int) else ""
                examples.append((opened, opened.get("default") or recorded))
            for slot, example in examples:
                if slot and slot["key"] in keys and example:
                    name, value = replacements.get(example.casefold(), (None, example))
                    inputs.setdefault(slot["key"], value)
                    used.add(name)
        return inputs, [name for name in task.values if name not in used]


@contextmanager
def opened(desk, playwright, app):
    with app.serve() as url:
        person = desk.open_browser(playwright, app.folder / "profile")
        with person.context:
            yield Bench(desk, desk.connect(person), app, url)
