"""A template's outputs, each a labelled document."""

from collections.abc import Iterator, Sequence
from typing import Annotated, Any

from pydantic import BeforeValidator, Field, StringConstraints

from composer.text.documents import Reference, TextDocument, reword_error
from composer.text.keys import Key, make_key
from core import limits
from core.documents import Document
from core.errors import Invalid
from core.messages import say, say_count


class Output(Document):
    label: Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=200)]
    key: Annotated[Key | None, BeforeValidator(lambda key: None if key == "" else key)] = None
    """Made from the label if it is missing. It does not change when the label does."""
    document: TextDocument


class Outputs(Document):
    outputs: list[Output] = Field(min_length=1, max_length=limits.TEMPLATE_OUTPUTS)


def read_outputs(data: object) -> list[Output]:
    """Validate outputs, and give a unique key to each that lacks one."""
    try:
        outputs = Outputs.read({"outputs": data}).outputs
    except Invalid as fault:
        raise reword_error(fault) from None
    _require_within_limits(outputs)
    taken: set[str] = set()
    for index, each in enumerate(outputs):
        if each.key in taken:
            raise Invalid(
                say("Another output has the key “{key}”.", key=each.key), field=f"outputs[{index}].key"
            )
        taken |= {each.key} if each.key else set()
    for index, each in enumerate(outputs):
        if each.key is None:
            taken.add(key := make_key(each.label, taken))
            outputs[index] = each.replace(key=key)
    return outputs


def as_json(outputs: Sequence[Output]) -> list[dict[str, Any]]:
    return [each.as_json() for each in outputs]


def references_in(outputs: Sequence[Output]) -> Iterator[tuple[Output, str]]:
    for output in outputs:
        yield from ((output, node.path) for node, *_ in output.document.walk() if isinstance(node, Reference))


def _require_within_limits(outputs: Sequence[Output]) -> None:
    nodes = chars = 0
    for index, output in enumerate(outputs):
        for node, where, depth in output.document.walk():
            nodes, chars = nodes + 1, chars + len(getattr(node, "text", ""))
            if depth > limits.TEMPLATE_DEPTH:
                fault = say("Lists and quotes may be {limit} deep.", limit=limits.TEMPLATE_DEPTH)
            elif nodes > limits.TEMPLATE_NODES:
                fault = say_count(
                    "A template may have {count:,} block, text or reference.",
                    "A template may have {count:,} blocks, texts and references.",
                    limits.TEMPLATE_NODES,
                )
            elif chars > limits.TEMPLATE_CHARS:
                fault = say_count(
                    "A template may have {count:,} character.",
                    "A template may have {count:,} characters.",
                    limits.TEMPLATE_CHARS,
                )
            else:
                continue
            raise Invalid(fault, field=f"outputs[{index}].document.{where}")
