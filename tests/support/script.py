"""Stands in for a model's judgement. It knows a page only from the prompt, as a model would."""

import json
import re

from tests.support.model import data_in

_ENTRY = re.compile(r"(?:([a-z]+): )?(\d+)(?: (.*?))?(?:=“(.*)”)?(?: \(([a-z, ]+)\))?")


class Prompt:
    def __init__(self, request):
        self.data = data_in(request)
        self.page = "\n".join([self.data["page"], self.data.get("found", "")])
        self.last = self.data.get("last_steps", [""])[-1]

    def controls(self):
        for line in self.page.splitlines()[1:]:
            context, entries = re.fullmatch(r"(?:\[(.*?)\] )?(.*)", line).groups("")
            role = ""
            for entry in entries.split("|"):
                role = re.match(r"(?:([a-z]+): )?", entry)[1] or role
                if role not in ("text", "heading", "status", "alert") and (found := _ENTRY.fullmatch(entry)):
                    _, handle, text, value, flags = found.groups("")
                    naming = {"handle": int(handle), "role": role, "text": text, "context": context}
                    yield naming | {"value": value, "flags": flags}

    def __getitem__(self, wanted):
        """By its text, or by its text and its row."""
        text, row = wanted if isinstance(wanted, tuple) else (wanted, "")
        return next(
            each for each in self.controls() if each["text"] == text and each["context"].endswith(row)
        )

    def call(self, tool, on=None, value="", **more):
        return {"tool": tool, "value": value, **({"element": self[on]} if on else {}), **more}


def scripted(decide):
    """`decide` gets each Prompt, and gives the call."""
    return lambda request: json.dumps(decide(Prompt(request)))


def in_turn(*calls):
    """Each is the arguments of `Prompt.call`, ending in a dict if it has further fields."""
    remaining = list(calls)

    def decide(prompt):
        *arguments, last = remaining.pop(0) if remaining else ("give_up", None, "The script has ended.")
        return prompt.call(*arguments, **last) if isinstance(last, dict) else prompt.call(*arguments, last)

    return scripted(decide)
