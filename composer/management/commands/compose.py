import json
from typing import Any

from django.core.management import BaseCommand, CommandParser

from composer.text.outputs import read_outputs
from composer.text.rendering import render
from core.errors import Invalid
from infra.json_lines import read_json_file


class Command(BaseCommand):
    help = (
        "Render a template. Reads {outputs: [{label, key?, document}], context} and prints {KEY: markdown}."
    )
    requires_system_checks: list[str] = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", help="A JSON file, or - for standard input.")

    def handle(self, *args: Any, file: str, **options: Any) -> None:
        data = read_json_file(file)
        if not isinstance(data, dict):
            raise Invalid("Give one JSON object, with outputs and a context.", field=file)
        if not isinstance(context := data.get("context", {}), dict):
            raise Invalid("It has to be an object.", field="context")
        self.stdout.write(json.dumps(render(read_outputs(data.get("outputs")), context)))
