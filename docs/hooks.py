"""MkDocs hook that fills the settings, limits and commands pages in from the code."""

import argparse
import ast
import os
import re
import runpy
import sys
from collections.abc import Iterable, Iterator
from itertools import takewhile
from pathlib import Path
from typing import Any

import django
from django.apps import apps
from django.core.management import BaseCommand, get_commands, load_command_class
from mkdocs.exceptions import PluginError

ROOT = Path(__file__).resolve().parent.parent
SETTINGS, LIMITS = ROOT / "config/settings.py", ROOT / "core/limits.py"


def on_page_markdown(markdown: str, **context: Any) -> str:
    """Replace each `<!-- generated: NAME -->` with that part of the reference."""
    parts = {"settings": settings_table, "limits": limits_table, "commands": command_sections}
    return re.sub(r"<!-- generated: (\w+) -->", lambda found: parts[found[1]](), markdown)


def settings_table() -> str:
    """List each environment variable with the comment above the call that reads it."""
    source = SETTINGS.read_text("utf-8")
    comments: dict[str, str] = {}
    for line, name in sorted(variables_read(ast.parse(source))):
        comments[name] = comments.get(name) or comment_above(source, line)
    if missing := [name for name, comment in comments.items() if " Default: " not in comment]:
        raise PluginError(
            f"Above each of these in {SETTINGS.name}, write its help and then `Default: ….`: {missing}"
        )
    rows = [(f"`{name}`", *text.rstrip(".").split(" Default: ", 1)) for name, text in comments.items()]
    return table(("Variable", "Meaning", "Default"), rows)


def variables_read(module: ast.Module) -> Iterator[tuple[int, str]]:
    """Yield the line and name of each `env.xxx("NAME")` call, and of calls to the file's own wrappers."""
    readers = {"env"} | {node.name for node in module.body if isinstance(node, ast.FunctionDef)}
    for node in ast.walk(module):
        match node:
            case ast.Call(func=function, args=[ast.Constant(value=str(name)), *_]) if name.isupper():
                if ast.unparse(function).split(".")[0] in readers:
                    yield node.lineno, name


def limits_table() -> str:
    """List each limit with its value and comment. One without a comment shares that of the line before."""
    source, values = LIMITS.read_text("utf-8"), runpy.run_path(str(LIMITS))
    rows, comment = [], ""
    for node in ast.parse(source).body:
        match node:
            case ast.Assign(targets=[ast.Name(id=name)]) | ast.AnnAssign(target=ast.Name(id=name)):
                if comment := comment_above(source, node.lineno) or comment:
                    rows.append((f"`{name}`", format_limit(name, values[name]), comment))
    return table(("Limit", "Value", "Meaning and reason"), rows)


def format_limit(name: str, value: Any) -> str:
    match value:
        case range():
            return f"{value[0]:,} to {value[-1]:,}"
        case tuple():
            return "; ".join(format_limit(name, each) for each in value)
        case dict():
            return "<br>".join(f"{key}: `{each}`" for key, each in value.items())
        case int() if name.endswith("_BYTES"):
            return f"{value / 2**20:,g} MB" if value >= 2**20 else f"{value / 2**10:g} KB"
    return f"{value:,}".removesuffix(".0") if isinstance(value, int | float) else str(value)


def command_sections() -> str:
    """Describe each command of the apps in this repository, without Django's common options."""
    # Loading the settings creates a data folder, which must not be the developer's own.
    os.environ.update(DJANGO_SETTINGS_MODULE="config.settings", STEPMARK_DATA_DIR=str(ROOT / ".cache/data"))
    django.setup()
    paths = {app.name: Path(app.path).resolve() for app in apps.get_app_configs()}
    installed = Path(sys.prefix).resolve()
    own = {app for app, path in paths.items() if ROOT in path.parents and installed not in path.parents}
    return "\n\n".join(
        section
        for name, app in sorted(get_commands().items())
        if app in own
        for section in describe(load_command_class(app, name).create_parser("stepmark", name), level=2)
    )


def describe(parser: argparse.ArgumentParser, level: int, summary: str | None = None) -> Iterator[str]:
    common = {action.dest for action in BaseCommand().create_parser("", "")._actions}
    actions = [each for each in parser._actions if each.dest not in common and each.help != argparse.SUPPRESS]
    formatter = argparse.HelpFormatter(parser.prog, width=90)
    formatter.add_usage(None, actions, [], prefix="")
    yield f"{'#' * level} {parser.prog.removeprefix('stepmark ')}"
    yield parser.description or summary or ""
    yield f"```text\n{formatter.format_help().strip()}\n```"
    rows = [
        (f"`{formatter._format_action_invocation(each)}`", each.help % vars(each))
        for each in actions
        if each.help
    ]
    if rows:
        yield table(("Argument", "Meaning"), rows)
    for action in actions:
        if isinstance(action, argparse._SubParsersAction):
            summaries = {each.dest: each.help for each in action._choices_actions}
            for name, subparser in action.choices.items():
                yield from describe(subparser, level + 1, summaries.get(name))


def comment_above(source: str, line: int) -> str:
    above = (each.strip() for each in reversed(source.splitlines()[: line - 1]))
    block = [each.lstrip("# ") for each in takewhile(lambda each: each.startswith("#"), above)]
    return " ".join(reversed(block))


def table(head: tuple[str, ...], rows: Iterable[tuple[str, ...]]) -> str:
    lines = [head, ("---",) * len(head), *rows]
    return "\n".join(f"| {' | '.join(cell.replace('|', '&#124;') for cell in line)} |" for line in lines)
