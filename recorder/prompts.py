"""The recorder's prompts and the validation of their answers. The model only words things."""

import re
from collections.abc import Sequence

from pydantic import Field

from core.documents import Document
from core.errors import Invalid
from core.language.text import fold
from core.screen.events import Event
from infra.llm.gateway import Question
from recorder.mining.naming import NAME_WORDS
from recorder.mining.wording import LABEL_WORDS, QUOTE_CHARS


class Description(Document):
    summary: str = Field(max_length=300, description="One imperative sentence, such as: Click “Save”.")
    screen_label: str = Field(max_length=120, description="What this screen is, in under ten words.")


class WordedStep(Document):
    number: int
    action: str = Field(max_length=300, description="One imperative sentence.")


class WordedWorkflow(Document):
    number: int
    name: str = Field(max_length=120, description="The task in 2 to 5 words, starting with a verb.")
    description: str = Field(max_length=600, description="1 or 2 sentences on what it achieves.")
    steps: list[WordedStep]


class Wording(Document):
    workflows: list[WordedWorkflow]


def describe(event: Event, plain: Description, jpeg: bytes) -> Question[Description]:
    def validate(answer: Description) -> None:
        _require_control_named(answer.summary, event.target.label if event.target else "", "summary")
        if not 0 < len(answer.screen_label.split()) <= LABEL_WORDS:
            raise Invalid("It must have 1 to 9 words.", field="screen_label")

    return Question(
        purpose="describe_event",
        instructions=(
            "The screenshot shows a web app just before a person acted on the control in the red box. "
            "Improve the draft summary of that action and the draft label of the screen. "
            "Keep the control's name exactly as the draft quotes it, and do not mention the box."
        ),
        data={"action": event.type, "page_title": event.title, "draft": plain.as_json()},
        answer_type=Description,
        jpeg_images=[jpeg],
        validate=validate,
    )


def word_workflows(plain: Wording, controls: Sequence[Sequence[str]]) -> Question[Wording]:
    """Return the prompt that rewords workflows. `controls` has the label that each step must still name."""

    def validate(answer: Wording) -> None:
        _require_numbers(answer.workflows, len(controls), "workflows")
        for workflow, draft, recorded in zip(answer.workflows, plain.workflows, controls, strict=True):
            field = f"workflows[{workflow.number - 1}]"
            if len(workflow.name.split()) not in NAME_WORDS:
                raise Invalid("It must have 2 to 5 words.", field=f"{field}.name")
            if _count_sentences(workflow.description) not in (1, 2):
                raise Invalid("It must have 1 or 2 sentences.", field=f"{field}.description")
            _require_numbers(workflow.steps, len(recorded), f"{field}.steps")
            for step, label in zip(workflow.steps, recorded, strict=True):
                _require_control_named(step.action, label, f"{field}.steps[{step.number - 1}].action")
                _require_same_step(step, draft.steps, label, f"{field}.steps[{step.number - 1}].action")

    return Question(
        purpose="refine_workflows",
        instructions=(
            "These are tasks that a person performed in web apps, with draft wording. Give each a better "
            "name and description, and make each step plain for a colleague. Return every workflow and "
            "every step, in the same order and with the same numbers. Keep each control's name as quoted. "
            "Leave a step that names no control exactly as it is."
        ),
        data=plain.as_json(),
        answer_type=Wording,
        validate=validate,
    )


def _require_numbers(items: Sequence[WordedWorkflow | WordedStep], count: int, field: str) -> None:
    if [item.number for item in items] != list(range(1, count + 1)):
        raise Invalid(f"Give exactly the numbers 1 to {count}, in order.", field=field)


def _require_control_named(sentence: str, label: str, field: str) -> None:
    """Require one sentence that names the control, since right numbers do not prove right steps."""
    if _count_sentences(sentence) != 1:
        raise Invalid("It must be one sentence.", field=field)
    words = re.findall(r"\w+", fold(label[: QUOTE_CHARS - 1]))
    if not all(word in fold(sentence) for word in words):
        raise Invalid(f"It must name the control “{label[:QUOTE_CHARS]}”.", field=field)


def _require_same_step(step: WordedStep, drafts: Sequence[WordedStep], label: str, field: str) -> None:
    """Refuse another step's wording, as “Password confirmation” would otherwise pass for “Password”."""
    own = drafts[step.number - 1].action
    if not label and step.action.strip() != own:
        raise Invalid("Its control has no name to check it by, so leave it as it is.", field=field)
    own_names = _quoted_words(own)
    for names in (_quoted_words(draft.action) for draft in drafts):
        if own_names < names and all(word in fold(step.action) for word in names):
            raise Invalid("This is another step.", field=field)


def _quoted_words(sentence: str) -> set[str]:
    """Return the words of the sentence's last quotation, which is the control's name."""
    return set(re.findall(r"\w+", fold("".join(re.findall(r"“([^”]*)”", sentence)[-1:])))) or {""}


def _count_sentences(text: str) -> int:
    unquoted = re.sub(r"“[^”]*”|\"[^\"]*\"|\b(?:e\.g|i\.e|etc)\.", "x", text)
    return len([part for part in re.split(r"[.!?]+\s+|[。！？\n]", unquoted) if re.search(r"\w", part)])
