"""What programs may rely on, one promise a line: routes, messages, their fields, and options."""

from django.core.management import get_commands, load_command_class
from drf_spectacular.generators import SchemaGenerator
from pydantic import TypeAdapter

from core.protocol.messages import ClientMessage, ServerMessage

DEMANDS = " demands "
OUR_APPS = ("portal", "operations", "automation", "guidance", "procedures", "recorder", "composer", "teams")


def promises():
    api = SchemaGenerator().get_schema(public=True)
    found, requests = set(), []
    for path, operations in api["paths"].items():
        for method, operation in operations.items():
            route = f"{method.upper()} {path}"
            found |= {route, *(f"{route} takes {each['name']}" for each in operation.get("parameters", ()))}
            bodies = {"is sent": operation.get("requestBody", {})}
            bodies |= {
                f"answers {code}": each for code, each in operation["responses"].items() if code < "300"
            }
            for role, body in bodies.items():
                for content in body.get("content", {}).values():
                    found |= set(_facts(f"{route} {role}", content.get("schema", {})))
            requests.append(bodies["is sent"])
    found |= _of_types("api", api["components"]["schemas"], requests)
    sent, heard = (TypeAdapter(each).json_schema() for each in (ClientMessage, ServerMessage))
    found |= _of_types("client", sent["$defs"], sent["oneOf"]) | _of_types("server", heard["$defs"], [])
    for name, app in get_commands().items():
        if app.startswith(OUR_APPS):
            options = load_command_class(app, name).create_parser("stepmark", name)._option_string_actions
            found |= {f"stepmark {name} {each}" for each in options if each.startswith("--")}
    return found


def broken(old, new):
    """A promise has gone, or something that was there demands more."""
    subjects = {each.split(".")[0] for each in old}
    demands = {each for each in new - old if DEMANDS in each and each.partition(DEMANDS)[0] in subjects}
    return sorted({each for each in old - new if DEMANDS not in each} | demands)


def _of_types(side, types, requests):
    found = {fact for name, schema in types.items() for fact in _facts(f"{side} {name}", schema)}
    waiting, sent = list(_names_in(requests)), set()
    while waiting:
        if (name := waiting.pop()) not in sent:
            sent.add(name)
            waiting += _names_in(types[name])
    return found | {
        f"{side} {name}{DEMANDS}{each}" for name in sent for each in types[name].get("required", ())
    }


def _names_in(part):
    if isinstance(part, dict) and "$ref" in part:
        yield part["$ref"].rpartition("/")[2]
    for each in part.values() if isinstance(part, dict) else part if isinstance(part, list) else ():
        yield from _names_in(each)


def _facts(name, schema):
    if not isinstance(schema, dict):
        return
    if choices := schema.get("enum") or ([schema["const"]] if "const" in schema else []):
        yield from (f"{name} may be {each}" for each in choices)
    elif kind := schema.get("$ref", "").rpartition("/")[2] or schema.get("type"):
        yield from (
            f"{name} is {each}" for each in ([kind] if isinstance(kind, str) else kind) if each != "null"
        )
    for field, each in schema.get("properties", {}).items():
        yield from _facts(f"{name}.{field}", each)
    for each in (*schema.get("anyOf", ()), *schema.get("oneOf", ()), *schema.get("allOf", ())):
        yield from _facts(name, each)
    yield from _facts(f"{name}[]", schema.get("items"))
