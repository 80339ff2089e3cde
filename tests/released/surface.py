"""Lists the public surface, and compares it with a release's.

The surface is one fact a line, about routes, socket messages, their fields, and commands. A schema's name
only links the lines. It is not part of the surface, so a serializer or a pydantic class may be renamed.
"""

import argparse
import re
from collections import defaultdict, deque
from dataclasses import dataclass, field

from django.core.management import BaseCommand, get_commands, load_command_class
from drf_spectacular.generators import SchemaGenerator
from pydantic import TypeAdapter

from core.protocol.messages import ClientMessage, ServerMessage

OUR_APPS = ("portal", "operations", "automation", "guidance", "procedures", "recorder", "composer", "teams")
JSON_TYPES = {"array", "boolean", "integer", "number", "object", "string"}
# The fields that tell the members of a union apart.
TAG_FIELDS = (".type", ".kind")
SCHEMA_FACT = re.compile(
    r"(?P<owner>(?P<side>api|client|server) [\w-]+|[A-Z]+ \S+ (?:is sent|answers \d+))"
    r"(?P<path>\S*) (?P<verb>is|may be|demands) (?P<value>.*)"
)
# Django gives these to every command, and the manual does not list them.
DJANGO_OPTIONS = {*BaseCommand().create_parser("", "")._option_string_actions, "--skip-checks"}
# The surface of 0.1.0 lists this too, although `--help` and the manual hide it.
HIDDEN_OPTIONS = {"stepmark check --waiting"}


def current_surface():
    """Return the lines that describe this version."""
    api = SchemaGenerator().get_schema(public=True)
    lines = describe_api(api) | describe_messages("client", ClientMessage)
    lines |= describe_messages("server", ServerMessage)
    for name, app in get_commands().items():
        if app.startswith(OUR_APPS):
            lines.update(describe_command(load_command_class(app, name).create_parser("stepmark", name)))
    return lines


def describe_api(api):
    lines, requests = set(), []
    for path, operations in api["paths"].items():
        for method, operation in operations.items():
            route = f"{method.upper()} {path}"
            lines |= {route, *(f"{route} takes {each['name']}" for each in operation.get("parameters", ()))}
            bodies = {"is sent": operation.get("requestBody", {})}
            bodies |= {
                f"answers {code}": each for code, each in operation["responses"].items() if code < "300"
            }
            for role, body in bodies.items():
                for content in body.get("content", {}).values():
                    lines.update(_describe_schema(f"{route} {role}", content.get("schema", {})))
            requests.append(bodies["is sent"])
    return lines | _describe_schemas("api", api["components"]["schemas"], requests)


def describe_messages(side, union):
    schema = TypeAdapter(union).json_schema()
    schemas = schema.pop("$defs")
    return _describe_schemas(side, schemas, schema if side == "client" else [])


def describe_command(parser):
    yield parser.prog
    for action in parser._actions:
        if isinstance(action, argparse._SubParsersAction):
            for subparser in action.choices.values():
                yield from describe_command(subparser)
        elif action.help != argparse.SUPPRESS:
            yield from (f"{parser.prog} {each}" for each in set(action.option_strings) - DJANGO_OPTIONS)


def _describe_schemas(side, schemas, requests):
    """Describe named schemas, with the required fields of those that the requests refer to."""
    lines = {line for name, schema in schemas.items() for line in _describe_schema(f"{side} {name}", schema)}
    waiting, sent = list(_referenced_names(requests)), set()
    while waiting:
        if (name := waiting.pop()) not in sent:
            sent.add(name)
            waiting += _referenced_names(schemas[name])
    return lines | {
        f"{side} {name} demands {each}" for name in sent for each in schemas[name].get("required", ())
    }


def _referenced_names(part):
    if isinstance(part, dict) and "$ref" in part:
        yield part["$ref"].rpartition("/")[2]
    for each in part.values() if isinstance(part, dict) else part if isinstance(part, list) else ():
        yield from _referenced_names(each)


def _describe_schema(path, schema):
    if not isinstance(schema, dict):
        return
    if choices := schema.get("enum") or ([schema["const"]] if "const" in schema else []):
        yield from (f"{path} may be {each}" for each in choices)
    elif kind := schema.get("$ref", "").rpartition("/")[2] or schema.get("type"):
        yield from (
            f"{path} is {each}" for each in ([kind] if isinstance(kind, str) else kind) if each != "null"
        )
    for name, each in schema.get("properties", {}).items():
        yield from _describe_schema(f"{path}.{name}", each)
    for each in (*schema.get("anyOf", ()), *schema.get("oneOf", ()), *schema.get("allOf", ())):
        yield from _describe_schema(path, each)
    yield from _describe_schema(f"{path}[]", schema.get("items"))
    yield from _describe_schema(f"{path}.*", schema.get("additionalProperties"))


@dataclass(eq=False)
class Node:
    """A named schema, a body, or a field of either."""

    facts: set = field(default_factory=set)
    """Its JSON types and choices, such as "is string" and "may be click"."""
    required: set = field(default_factory=set)
    children: dict = field(default_factory=lambda: defaultdict(Node))
    """By ".name" for a field, ".*" for a map's values, and "[]" for a list's items."""
    references: list = field(default_factory=list)

    def alternatives(self):
        """Return this node and the named schemas that it stands for."""
        return [self, *(each for other in self.references for each in other.alternatives())]

    def all_facts(self):
        return {fact for each in self.alternatives() for fact in each.facts}

    def tags(self):
        """Return the facts that identify it in a union, such as ".type may be run.start"."""
        fields = {name: self.children[name].all_facts() for name in TAG_FIELDS if name in self.children}
        facts = {f"{name} {min(own)}" for name, own in fields.items() if len(own) == 1}
        return {each for each in facts if " may be " in each}


class Surface:
    """The lines of a surface, read into a graph."""

    def __init__(self, lines):
        self.names = set()  # Of routes, parameters, commands and options
        self.nodes = defaultdict(Node)
        self.referenced = set()
        for line in sorted(lines):
            if fact := SCHEMA_FACT.fullmatch(line):
                self._add(**fact.groupdict())
            elif line not in HIDDEN_OPTIONS:
                command, _, option = line.rpartition(" ")
                self.names.add(command if option in DJANGO_OPTIONS else line)

    def _add(self, owner, side, path, verb, value):
        node = self.nodes[owner]
        for part in re.findall(r"\.[^.\[]+|\[]", path):
            node = node.children[part]
        if verb == "demands":
            node.required.add(value)
        elif verb == "is" and value not in JSON_TYPES:
            self.referenced.add(name := f"{side or 'api'} {value}")
            node.references.append(self.nodes[name])
        else:
            node.facts.add(f"{verb} {value}")


def breaking_changes(old_lines, new_lines):
    """Return what the old surface has and the new one lacks, and each field that has become required.

    A schema that several routes share is reported once, by the shortest path to it.
    """
    old, new = Surface(old_lines), Surface(new_lines)
    changes, waiting, compared = old.names - new.names, deque(_pair_roots(old, new)), set()
    while waiting:
        path, before, after, is_sent = waiting.popleft()
        changes |= {f"{path} {fact}" for fact in before.all_facts() - after.all_facts()}
        if not after.all_facts():
            continue  # It has gone, with all below it. A recursive schema would have no end.
        for one in (each for each in before.alternatives() if each.children or "is object" in each.facts):
            other = _closest(one, after.alternatives())
            if lost := one.tags() - other.tags():
                changes |= {path + each for each in lost}
            elif (one, other, is_sent) not in compared:
                compared.add((one, other, is_sent))
                if is_sent:
                    changes |= {f"{path} demands {name}" for name in other.required - one.required}
                waiting += [
                    (path + name, child, other.children.get(name, Node()), is_sent)
                    for name, child in one.children.items()
                ]
    return sorted(changes)


def _pair_roots(old, new):
    """Yield a path, its old and new node, and whether clients send it, for each place to compare from."""
    for name, node in old.nodes.items():
        side = name.partition(" ")[0]
        if side.isupper():
            yield name, node, new.nodes.get(name, Node()), name.endswith(" is sent")
        elif name not in old.referenced:
            # A socket message, or a schema whose use the lines do not show, such as an error's body.
            peers = [each for own, each in new.nodes.items() if own.startswith(f"{side} ")]
            label = " ".join([side, *sorted(each.rpartition(" ")[2] for each in node.tags())])
            is_sent = side == "client" or bool(node.required)
            for each in (each for each in node.alternatives() if each.children):
                yield label if node.tags() else name, each, _closest(each, peers), is_sent
    for route in old.names:
        if (name := f"{route} is sent") in new.nodes and name not in old.nodes:
            empty = Node(facts={"is object"} & new.nodes[name].all_facts())
            yield name, empty, new.nodes[name], True


def _closest(node, candidates):
    """Return the candidate with the node's tags, and among those the one with most nearly its fields."""
    tags, names = node.tags(), node.children.keys()

    def likeness(other):
        own = other.children.keys()
        return len(tags & other.tags()), len(names & own), len(node.facts & other.facts), -len(own)

    return max(candidates, key=likeness, default=Node())
