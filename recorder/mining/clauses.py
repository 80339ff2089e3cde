"""The sentences for actions without their full stops, to begin a longer sentence with."""

from core.messages import Message, say

CLAUSES = [
    say("Click {control}"),
    say("Double-click {control}"),
    say("Right-click {control}"),
    say("Point at {control}"),
    say("Copy from {control}"),
    say("Paste into {control}"),
    say("Choose a file for {control}"),
    say("Drag {control}"),
    say("Scroll to {control}"),
    say("Submit {control}"),
    say("Go to “{page}”"),
    say("Go to the next page"),
    say("Switch to the tab “{page}”"),
    say("Switch to the other tab"),
    say("Clear {control}"),
    say("Type what is needed in {app}"),
    say("Set {control} to “{value}”"),
    say("Set {control}"),
    say("Type “{value}” into {control}"),
    say("Fill in {control}"),
    say("Choose “{value}” in {control}"),
    say("Make your choice in {control}"),
    say("Drag {control} to {destination}"),
    say("Copy the marked text"),
    say("Choose {control}"),
    say("Click {control} and choose a file"),
    say("Turn off {control}"),
    say("Turn on {control}"),
    say("Untick {control}"),
    say("Tick {control}"),
    say("Press {key} in {control}"),
    say("Press {key}"),
    say("Press a key in {control}"),
    say("Press a key"),
    say("Carry on where nothing was recorded ({cause})"),
    say("Use {control}"),
]
"""One for each of `wording`'s sentences, so that `make messages` collects it."""


def clause_of(sentence: Message) -> Message:
    return Message(sentence.template.removesuffix("."), None, sentence.values)
