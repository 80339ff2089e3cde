"""What pyobjc's own wheels say of its names and signatures. They unpack on any system."""

import re
import sys
from functools import cache
from types import ModuleType
from unittest import mock

from tests.support.apps import UV, installed
from tests.support.processes import ROOT, run

PACKAGES = (
    "pyobjc-framework-Quartz",
    "pyobjc-framework-ApplicationServices",
    "pyobjc-framework-ScreenCaptureKit",
)


@cache
def unpacked():
    pinned = re.search(r"^pyobjc-core==\S+", (ROOT / "requirements.lock").read_text(), re.MULTILINE)[0]
    options = ["--python-platform=aarch64-apple-darwin", "--python", sys.executable, "--only-binary=:all:"]
    return installed(
        pinned + PACKAGES[-1],
        lambda into: run(UV, "pip", "install", *options, "--target", into, pinned, *PACKAGES),
    )


def frameworks_in(name):
    """A module has the names of its `parents` too."""
    if folder := next(
        filter(lambda each: each.is_dir(), [unpacked() / name, unpacked() / "Quartz" / name]), None
    ):
        yield folder
        parents = re.search(r"parents=\((.*?)\)", (folder / "__init__.py").read_text(), re.DOTALL)
        for parent in re.findall(r"\w+", parents[1] if parents else ""):
            yield from frameworks_in(parent)


@cache
def names_in(module):
    """Its constants with their values, and its functions with their metadata."""
    constants, functions = {}, {}
    for folder in dict.fromkeys(frameworks_in(module)):
        if (path := folder / "_metadata.py").exists():
            with mock.patch.dict(sys.modules, objc=mock.MagicMock(arch="arm64")):
                exec(compile(path.read_text(), path, "exec"), facts := {})
            # Only a Mac knows the values of these.
            constants |= {name: name for name in re.findall(r"\$(\w+)", facts.get("constants", ""))}
            constants |= {
                name: int(value)
                for name, value in re.findall(r"\$(\w+)@(-?\d+)(?=\$)", facts.get("enums", ""))
            }
            constants |= {
                name: value for name, value in facts.get("misc", {}).items() if isinstance(value, str)
            }
            functions |= facts.get("functions", {})
    return constants, functions


def types_in(signature):
    """Of the result, and then of each argument, in Objective-C's encoding."""
    text = signature.decode()
    while (shorter := re.sub(r"\{[^{}]*\}", "#", text)) != text:
        text = shorter
    return re.findall(r"\^*[^^]", text)


def module_like(name, system):
    """It has only the real module's names, and holds `system`'s functions to their signatures."""
    constants, functions = names_in(name)

    def find(attribute):
        if attribute in functions:
            system.note_call(attribute)
            return _held_to(functions[attribute], getattr(system, attribute))
        if attribute in constants:
            return constants[attribute]
        raise AttributeError(f"pyobjc's {name} has no {attribute}.")

    module = ModuleType(name)
    module.__getattr__ = find
    return module


def _held_to(metadata, function):
    (result, *types), notes = (
        types_in(metadata[0]),
        (metadata[2] if metadata[2:] else {}).get("arguments", {}),
    )
    outputs = [at for at, each in notes.items() if each.get("type_modifier") == "o"]
    kinds = dict.fromkeys("iIqQZB", int) | dict.fromkeys("fd", int | float)

    def call(*arguments):
        for at, (argument, kind) in enumerate(zip(arguments, types, strict=True)):
            assert argument is None if at in outputs else isinstance(argument, kinds.get(kind, object)), (
                function,
                at,
            )
        answer = function(*(each for at, each in enumerate(arguments) if at not in outputs))
        # What C writes through a pointer, pyobjc returns after the result.
        assert not outputs or len(answer) == len(outputs) + (result != "v"), function
        return answer

    return call
