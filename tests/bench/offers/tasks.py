"""What people do in an app: its documented tasks, and looking around.

Each action is one call of the actor's `click`, `type`, `choose`, `press` or `drag`.
"""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

SEEDS = Path(__file__).with_name("seeds")


@dataclass
class Task:
    """A documented task. `n` is 0 for the recording, then 1 and 2, each with its own values and records."""

    title: str
    start: str  # Is appended to the app's URL.
    ready: str  # Matches once the start page has loaded.
    perform: Callable  # (me, n), which may leave `me` in a new tab
    prepare: Callable | None = None  # (page, url, n), before the start page is opened


@dataclass
class App:
    name: str
    serve: Callable  # (folder), a context manager that yields the app's URL
    sign_in: Callable  # (page, url)
    tasks: list[Task]
    browse: Callable  # (me, url, random), for one aimless action


def reset_layout(page, url, n):
    """Clear local storage, where an app may remember its open panels and their filters."""
    page.goto(url)
    page.evaluate("localStorage.clear()")


def link(me, name):
    return me.page.get_by_role("link", name=name, exact=True).first


def retype(me, what, text):
    """Type over what a field holds, as after a triple click."""
    field = me.find(what)
    field.evaluate("(field) => field.addEventListener('keydown', () => field.select(), {once: true})")
    me.type(field, text)
