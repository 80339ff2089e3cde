"""What a step writes: a template's outputs, or a model's answer."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Annotated, Self

from django.utils.translation import gettext as _
from pydantic import AfterValidator, model_validator

from composer.text.keys import Key
from composer.text.outputs import Output, as_json, read_outputs, references_in
from composer.text.paths import PathText
from core.documents import Document
from core.errors import Invalid
from core.messages import say
from core.screen.bindings import Slot

ANSWER = "answer"


def _validate_outputs(outputs: Sequence[Output]) -> list[Output]:
    try:
        return read_outputs(as_json(outputs)) if outputs else []
    except Invalid as fault:
        raise ValueError(fault.detail) from None


class Composition(Document):
    key: Key
    """The NAME in `vars.NAME.KEY`."""
    outputs: Annotated[list[Output], AfterValidator(_validate_outputs)] = []
    prompt: PathText | None = None
    """The path of the text to send, for a step that asks the model. Its one output is `answer`."""

    @model_validator(mode="after")
    def _require_outputs_or_prompt(self) -> Self:
        if bool(self.outputs) == bool(self.prompt):
            raise ValueError(say("A step has outputs or a prompt, and not both."))
        return self

    @cached_property
    def slots(self) -> list[Slot]:
        """The slots through which later steps use this step's texts."""
        labels = {each.key: each.label for each in self.outputs} or {ANSWER: _("The model’s answer")}
        return [Slot(key=f"{self.key}.{key}", label=label) for key, label in labels.items()]

    @property
    def references(self) -> Iterator[tuple[str, str]]:
        """Each referenced path, after the label of the output or prompt that holds it."""
        yield from [(say("The prompt"), self.prompt)] if self.prompt else []
        for output, language, path in references_in(self.outputs):
            yield f"{output.label} ({language})" if language else output.label, path
