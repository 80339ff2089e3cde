"""What `stepmark compose` does. It needs no Django."""

import json
import sys

from composer.text.outputs import read_outputs
from composer.text.rendering import render
from core.errors import Invalid
from infra.json_lines import read_json_file


def run(file: str) -> None:
    data = read_json_file(file)
    if not isinstance(data, dict):
        raise Invalid("Give one JSON object, with outputs and a context.", field=file)
    if not isinstance(context := data.get("context", {}), dict):
        raise Invalid("It has to be an object.", field="context")
    if not isinstance(language := data.get("language", ""), str) or len(language) > 35:
        raise Invalid("It has to be a code such as de.", field="language")
    sys.stdout.write(json.dumps(render(read_outputs(data.get("outputs")), context, language)) + "\n")
