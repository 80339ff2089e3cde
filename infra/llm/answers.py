"""Describes the expected answer to the model as a JSON schema, and parses its reply."""

import re
from contextlib import suppress
from dataclasses import dataclass
from typing import Annotated, Any, TypeVar

from pydantic import Field

from core.documents import Document, read_json
from core.errors import Invalid
from infra.llm.models import ModelCall

Answer = TypeVar("Answer", bound=Document)

_FENCED = re.compile(r"```(?:json)?\s*(.*)```", re.DOTALL | re.IGNORECASE)

Tokens = Annotated[int, Field(ge=0, lt=2**31)]
Outcome = ModelCall.Outcome


@dataclass(eq=False)
class Failure(Exception):
    """An attempt that gave no usable answer. `final` means that a retry would not help."""

    outcome: Outcome
    detail: str
    final: bool = False
    wait: float | None = None
    said: str = ""
    """The server's own words. They may quote the prompt, so they are neither stored nor logged."""


class Message(Document):
    content: str | None = None
    refusal: str | None = None


class Choice(Document):
    message: Message
    finish_reason: str | None = None


class Usage(Document):
    prompt_tokens: Tokens = 0
    completion_tokens: Tokens = 0
    total_tokens: Tokens = 0
    """Some providers count reasoning only here."""


class Reply(Document):
    """The parts of a chat completion that the gateway needs. The SDK does not validate them."""

    choices: Annotated[list[Choice], Field(min_length=1)]
    usage: Usage | None = None


def strict_schema(answer_type: type[Document]) -> dict[str, Any]:
    """Return a schema with all fields required, no others allowed, and no `$ref`, which llama.cpp lacks."""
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
    """Parse the JSON object in a reply, ignoring any reasoning, code fence or prose around it."""
    with suppress(Invalid):
        return answer_type.read(read_json(content, field="answer"))
    # A chat template may have opened the reasoning in the prompt, so that the reply has only its end.
    content = content.rpartition("</think>")[2].strip()
    if content.startswith("<think>"):
        raise Invalid("Its reasoning does not end.", field="answer")
    if not content.startswith("{") and (fenced := _FENCED.search(content)):
        content = fenced[1]
    start, end = content.find("{"), content.rfind("}")
    if start < 0 or end < start:
        raise Invalid("There is no JSON object in it.", field="answer")
    return answer_type.read(read_json(content[start : end + 1], field="answer"))
