"""A template's outputs, each a labelled document."""

from collections.abc import Iterator, Sequence
from typing import Annotated, Any, Self

from pydantic import AfterValidator, BeforeValidator, Field, StringConstraints

from composer.text.documents import Reference, TextDocument, reword_error
from composer.text.keys import Key, make_key
from core import limits
from core.documents import Document
from core.errors import Invalid
from core.messages import say, say_count

Language = Annotated[str, StringConstraints(pattern=r"^[a-z]{2,3}(-[a-z0-9]{2,8}){0,2}$")]


class Output(Document):
    label: Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=200)]
    key: Annotated[Key | None, BeforeValidator(lambda key: None if key == "" else key)] = None
    """Made from the label if it is missing. It does not change when the label does."""
    document: TextDocument
    translations: Annotated[
        dict[Language, TextDocument] | None, AfterValidator(lambda found: found or None)
    ] = Field(None, max_length=limits.OUTPUT_LANGUAGES)
    """The documents to write in the place of `document`, by a language's code such as `de` or `pt-br`."""

    @property
    def documents(self) -> dict[str, TextDocument]:
        """Every document by its language, which is empty for the default."""
        return {"": self.document} | (self.translations or {})

    def in_language(self, language: str) -> Self:
        """Return the output with only the document for this language. `de` also serves `de-AT`."""
        documents, code = self.documents, language.lower().replace("_", "-")
        while code not in documents:
            code = code.rpartition("-")[0]
        return self.replace(document=documents[code], translations=None)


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


def references_in(outputs: Sequence[Output]) -> Iterator[tuple[Output, str, str]]:
    """Yield each reference as its output, its document's language and its path."""
    for output in outputs:
        for language, document in output.documents.items():
            nodes = (node for node, *_ in document.walk())
            yield from ((output, language, node.path) for node in nodes if isinstance(node, Reference))


def _require_within_limits(outputs: Sequence[Output]) -> None:
    nodes = chars = 0
    documents = {
        f"outputs[{index}].{f'translations.{language}' if language else 'document'}": document
        for index, output in enumerate(outputs)
        for language, document in output.documents.items()
    }
    for field, document in documents.items():
        for node, where, depth in document.walk():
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
            raise Invalid(fault, field=f"{field}.{where}")
