"""Example templates, which refer only to data that every run has."""

from dataclasses import dataclass
from typing import Any

from composer.text.outputs import Output, read_outputs

Json = dict[str, Any]


@dataclass(frozen=True)
class Example:
    name: str
    description: str
    texts: list[Output]


def _line(*parts: str | Json) -> Json:
    children = [{"type": "text", "text": each} if isinstance(each, str) else each for each in parts]
    return {"type": "paragraph", "children": children}


def _value(path: str, *marks: str) -> Json:
    return {"type": "reference", "path": path, "marks": marks}


def _bold(text: str) -> Json:
    return {"type": "text", "text": text, "marks": ["bold"]}


def _bullets(*lines: Json) -> Json:
    return {"type": "bullet_list", "items": [[each] for each in lines]}


def _example(name: str, description: str, outputs: dict[str, list[Json]]) -> Example:
    documents = [
        {"label": label, "document": {"version": 1, "blocks": each}} for label, each in outputs.items()
    ]
    return Example(name, description, read_outputs(documents))


EXAMPLES = {
    "ticket-note": _example(
        "Ticket note",
        "What was done, for whoever has the ticket next.",
        {
            "Note": [
                _line(
                    _value("procedure.title", "bold"),
                    ", done by ",
                    _value("user.name"),
                    " on ",
                    _value("run.date"),
                    ".",
                ),
                _line(_bold("Steps"), "\n", _value("run.steps_done")),
                _line("The whole run: ", _value("run.url")),
            ]
        },
    ),
    "customer-reply": _example(
        "Customer reply",
        "An e-mail that tells a customer that their request is done.",
        {
            "Subject": [_line("Done: ", _value("procedure.title"))],
            "Body": [
                _line("Hello,"),
                _line(
                    "We took care of your request on ",
                    _value("run.date"),
                    ". If anything does not look right, reply to this message.",
                ),
                _line("Kind regards,\n", _value("user.name")),
            ],
        },
    ),
    "summary-prompt": _example(
        "Summary prompt",
        "For a step that asks the model to sum up the run.",
        {
            "Prompt": [
                _line("Sum up this task for a colleague who takes over."),
                _bullets(_line("Write at most three sentences."), _line("Use only the facts below.")),
                _line(_bold("Task:"), " ", _value("procedure.title")),
                _line(_bold("Steps done"), "\n", _value("run.steps_done")),
            ]
        },
    ),
}
BLANK = read_outputs([{"label": "Text", "document": {"version": 1, "blocks": []}}])
