"""The shape of an answer: telling the model what it is, and reading what comes back."""

import re
from typing import Annotated, Any, TypeVar

from pydantic import Field

from core.documents import Document, read_json
from core.errors import Invalid

Answer = TypeVar("Answer", bound=Document)

_THINKING = re.compile(r"<think>.*?</think>", re.DOTALL)
_FENCED = re.compile(r"```(?:json)?\s*(.*)```", re.DOTALL | re.IGNORECASE)

Tokens = Annotated[int, Field(ge=0, lt=2**31)]


class Message(Document):
    content: str | None = None
    refusal: str | None = None


class Choice(Document):
    message: Message
    finish_reason: str | None = None


class Usage(Document):
    prompt_tokens: Tokens = 0
    completion_tokens: Tokens = 0


class Reply(Document):
    """What we rely on in a chat completion. The SDK passes on whatever a server sends, unchecked."""

    choices: Annotated[list[Choice], Field(min_length=1)]
    usage: Usage | None = None


def strict_schema(answer_type: type[Document]) -> dict[str, Any]:
    """Every field required, no others allowed, and no `$ref`, which llama.cpp cannot follow."""
    schema = answer_type.model_json_schema()
    definitions = schema.get("$defs", {})

    def flatten(node: dict[str, Any]) -> dict[str, Any]:
        node = definitions[node["$ref"].rpartition("/")[2]] if "$ref" in node else node
        flat = {key: node[key] for key in ("type", "description", "enum") if key in node}
        if "anyOf" in node:
            flat["anyOf"] = list(map(flatten, node["anyOf"]))
        if "items" in node:
            flat["items"] = flatten(node["items"])
        if "properties" in node:
            flat["properties"] = {name: flatten(field) for name, field in node["properties"].items()}
            flat |= {"required": list(node["properties"]), "additionalProperties": False}
        return flat

    return flatten(schema)


def read_answer(answer_type: type[Answer], content: str) -> Answer:
    """Models wrap their JSON in thoughts, code fences and pleasantries."""
    content = _THINKING.sub("", content).strip()
    if not content.startswith("{") and (fenced := _FENCED.search(content)):
        content = fenced[1]
    start, end = content.find("{"), content.rfind("}")
    if start < 0 or end < start:
        raise Invalid("There is no JSON object in it.", field="answer")
    return answer_type.read(read_json(content[start : end + 1], field="answer"))
