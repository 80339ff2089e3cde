"""Example templates, which refer only to data that every run has."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, pgettext

from composer.text.outputs import Output, read_outputs

if TYPE_CHECKING:
    from django_stubs_ext import StrOrPromise

Json = dict[str, Any]
# What each name in an example's sentences refers to.
PATHS = {
    "title": "procedure.title",
    "name": "user.name",
    "date": "run.date",
    "steps": "run.steps_done",
    "link": "run.url",
}


@dataclass(frozen=True)
class Example:
    name: "StrOrPromise"
    description: "StrOrPromise"
    write: Callable[[], list[Json]]

    @property
    def texts(self) -> list[Output]:
        """Its outputs in the active language. Their keys are the same in every language."""
        return read_outputs(self.write())


def _line(*parts: str | Json, bold: str = "") -> Json:
    """Return a paragraph in which each name in braces is a reference."""
    children: list[Json] = []
    for part in parts:
        if not isinstance(part, str):
            children.append(part)
            continue
        for at, piece in enumerate(re.split(r"\{(\w+)\}", part)):
            marks = ["bold"] if piece == bold else []
            children.append(_value(PATHS[piece], *marks) if at % 2 else {"type": "text", "text": piece})
    return {"type": "paragraph", "children": children}


def _value(path: str, *marks: str) -> Json:
    return {"type": "reference", "path": path, "marks": marks}


def _bold(text: str) -> Json:
    return {"type": "text", "text": text, "marks": ["bold"]}


def _bullets(*lines: Json) -> Json:
    return {"type": "bullet_list", "items": [[each] for each in lines]}


def _output(key: str, label: str, *blocks: Json) -> Json:
    return {"key": key, "label": label, "document": {"version": 1, "blocks": list(blocks)}}


def _ticket_note() -> list[Json]:
    lines = [
        _line(_("{title}, done by {name} on {date}."), bold="title"),
        _line(_bold(_("Steps")), "\n{steps}"),
        _line(_("The whole run: {link}")),
    ]
    return [_output("note", _("Note"), *lines)]


def _customer_reply() -> list[Json]:
    lines = [
        _line(_("Hello,")),
        _line(
            _(
                "We took care of your request on {date}. If anything does not look right, "
                "reply to this message."
            )
        ),
        _line(_("Kind regards,"), "\n{name}"),
    ]
    return [
        _output("subject", pgettext("of an e-mail", "Subject"), _line(_("Done: {title}"))),
        _output("body", pgettext("of an e-mail", "Body"), *lines),
    ]


def _summary_prompt() -> list[Json]:
    lines = [
        _line(_("Sum up this task for a colleague who takes over.")),
        _bullets(_line(_("Write at most three sentences.")), _line(_("Use only the facts below."))),
        _line(_bold(_("Task:")), " {title}"),
        _line(_bold(_("Steps done")), "\n{steps}"),
    ]
    return [_output("prompt", _("Prompt"), *lines)]


def blank_texts() -> list[Output]:
    """Return one empty output, labelled in the active language."""
    return [each.replace(label=_("Text")) for each in BLANK]


EXAMPLES = {
    "ticket-note": Example(
        gettext_lazy("Ticket note"),
        gettext_lazy("What was done, for whoever has the ticket next."),
        _ticket_note,
    ),
    "customer-reply": Example(
        gettext_lazy("Customer reply"),
        gettext_lazy("An e-mail that tells a customer that their request is done."),
        _customer_reply,
    ),
    "summary-prompt": Example(
        gettext_lazy("Summary prompt"),
        gettext_lazy("For a step that asks the model to sum up the run."),
        _summary_prompt,
    ),
}
BLANK = read_outputs([{"label": "Text", "document": {"version": 1, "blocks": []}}])
