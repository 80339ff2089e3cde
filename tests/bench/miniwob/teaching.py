"""Records a task, and publishes what mining makes of the recordings."""

from typing import NamedTuple

from core.screen.bindings import Binding
from tests.bench.miniwob import episodes
from tests.bench.miniwob.tasks import TASKS
from tests.support.stage import Actor
from tests.support.tabs import close_tab


class MinedTask(NamedTuple):
    workflow: str | None
    """None if mining saw no task in the recordings."""
    merged: int
    """How many workflows mining made, before they were merged."""
    examples: list[dict]
    """What each recorded instruction asked for."""

    def inputs_for(self, procedure, values):
        """Return the inputs and secrets. A value is matched to a slot by its example, or else by order."""
        version = procedure["published"]
        secrets = {each["key"]: values["password"] for each in version["inputs"] if each["kind"] == "secret"}
        keys = [each["key"] for each in version["inputs"] if each["key"] not in secrets]
        names = {}
        for step in version["steps"]:
            binding = Binding.read(step["binding"])
            slot = binding.enters or (binding.record and binding.record.slot)
            for name in values:
                if slot and slot.key in keys and step["example"] in [each[name] for each in self.examples]:
                    names.setdefault(slot.key, name)
        spare = [name for name in values if name not in ("password", *names.values())]
        names |= zip([key for key in keys if key not in names], spare, strict=False)
        return {key: values[name] for key, name in names.items()}, secrets


def record(desk, person, name):
    task, recordings, examples = TASKS[name], [], []
    for seed in task.seeds:
        person.page = person.context.new_page()
        examples.append(task.values_in(episodes.begin(person.page, name, seed)))
        person.start_recording()
        person.glance()
        task.perform(Actor(person, is_guided=False), **examples[-1])
        person.glance()
        assert episodes.is_rewarded(person.page), f"The person failed at {name} with seed {seed}."
        portal, recording = person.finalize()
        recordings.append(recording)
        close_tab(portal)
        close_tab(person.page)
    mined = {each["id"]: each for one in recordings for each in desk.api.workflows_of(one, alone=False)}
    first, *others = mined or [None]
    for other in others:
        desk.api.post(f"workflows/{first}/merge/", {"workflow": other})
    return MinedTask(first, len(mined), examples)


def publish(desk, mined_task):
    """Publish the workflow as it is mined now, and allow owners to use the autopilot on its site."""
    desk.api.call(
        "DELETE", f"procedures/{desk.api.post('procedures/', {'workflow': mined_task.workflow})['id']}/"
    )
    procedure = desk.api.publish({"id": mined_task.workflow})
    desk.api.call("PATCH", f"sites/{procedure['site']}/automation/", {"autopilot": "owner"})
    return procedure
