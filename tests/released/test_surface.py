"""The comparison of surfaces ignores class names, and catches each kind of breaking change."""

import re
from pathlib import Path
from typing import Literal

import pytest
from django.core.management import BaseCommand
from pydantic import create_model

from tests.released.surface import breaking_changes, describe_command, describe_messages

API = """
POST /notes/
POST /notes/ takes draft
POST /notes/ is sent is NoteRequest
POST /notes/ answers 201 is Note
POST /ping/
api NoteRequest is object
api NoteRequest.title is string
api NoteRequest.colour may be red
api NoteRequest.colour may be blue
api NoteRequest demands title
api Note is object
api Note.blocks is array
api Note.blocks[] is Text
api Note.blocks[] is Quote
api Text is object
api Text.type may be text
api Text.size is integer
api Quote is object
api Quote.type may be quote
api Quote.size is integer
api Quote.note is Note
api Error is object
api Error.detail is string
"""
SENT, BLOCK = "POST /notes/ is sent", "POST /notes/ answers 201.blocks[]"


def compare(old, new):
    return breaking_changes(old.strip().splitlines(), new.strip().splitlines())


def test_renaming_every_schema_of_a_release_breaks_nothing():
    old = Path(__file__).with_name("0.1.0").joinpath("surface.txt").read_text()
    new = re.sub(
        r"(^(?:api|client|server) | is )([A-Z]\w*)", lambda it: f"{it[1]}X{it[2][::-1]}", old, flags=re.M
    )
    assert "StartRun" not in new
    assert compare(old, new) == []


def test_two_schemas_may_swap_names():
    assert compare(API, re.sub("Text|Quote", lambda it: "Text" if it[0] == "Quote" else "Quote", API)) == []


def test_additions_and_fewer_demands_break_nothing():
    added = "GET /tags/\napi NoteRequest.tag is Tag\napi Tag is object\napi Tag demands id"
    added += "\napi Note demands blocks"
    assert compare(API, API.replace("api NoteRequest demands title", added)) == []


@pytest.mark.parametrize(
    ("line", "replacement", "reported"),
    [
        ("POST /ping/", "POST /pong/", "POST /ping/"),
        ("takes draft", "takes is_draft", "POST /notes/ takes draft"),
        ("api NoteRequest.title is string\n", "", f"{SENT}.title is string"),
        ("title is string", "title is integer", f"{SENT}.title is string"),
        ("may be blue", "may be green", f"{SENT}.colour may be blue"),
        ("demands title", "demands colour", f"{SENT} demands colour"),
        ("api Quote.size is integer\n", "", f"{BLOCK}.size is integer"),
        ("api Note.blocks[] is Quote\n", "", f"{BLOCK}.type may be quote"),
        ("Error.detail", "Error.words", "api Error.detail is string"),
        (
            "POST /ping/",
            "POST /ping/\nPOST /ping/ is sent is NoteRequest",
            "POST /ping/ is sent demands title",
        ),
    ],
    ids=[
        "route removed",
        "parameter removed",
        "field removed",
        "field retyped",
        "choice removed",
        "field demanded",
        "field removed from one member of a union",
        "member of a union removed",
        "field removed from a schema that no line refers to",
        "body demanded",
    ],
)
def test_a_breaking_change_is_reported_even_if_the_schemas_are_renamed(line, replacement, reported):
    assert compare(API, API.replace(line, replacement).replace("Note", "Memo")) == [reported]


def test_a_removed_field_that_leads_to_a_recursive_schema_is_reported_once():
    assert compare(API, API.replace("api Quote.note is Note\n", "")) == [f"{BLOCK}.note is object"]


def messages(name="Start", tag="run.start", **fields):
    inner = create_model(f"{name}Options", **{"speed": (int, 1)} | fields)
    start = create_model(name, type=(Literal[tag], ...), options=(inner, ...))
    return describe_messages("client", start | create_model("Ping", type=(Literal["ping"], ...)))


@pytest.mark.parametrize(
    ("changes", "reported"),
    [
        ({}, []),
        ({"note": (str, "")}, []),
        ({"note": (str, ...)}, ["client run.start.options demands note"]),
        ({"speed": (str, "")}, ["client run.start.options.speed is integer"]),
        ({"tag": "run.begin"}, ["client run.start.type may be run.start"]),
    ],
)
def test_a_socket_message_is_known_by_its_type(changes, reported):
    assert breaking_changes(messages(), messages("Begin", **changes)) == reported


def test_only_a_command_and_its_own_options_are_promised():
    old = ["stepmark serve --port", "stepmark serve --traceback", "stepmark doctor --skip-checks"]
    serve, doctor = (BaseCommand().create_parser("stepmark", name) for name in ("serve", "doctor"))
    assert breaking_changes(old, describe_command(serve)) == ["stepmark doctor", "stepmark serve --port"]
    serve.add_argument("--port")
    assert breaking_changes(old, [*describe_command(serve), *describe_command(doctor)]) == []
