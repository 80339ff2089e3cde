"""Screens, events and a small help desk to build tests from."""

import base64
import io

from PIL import Image

from core.screen.elements import Element, ElementState, Screen
from core.screen.events import Event
from core.screen.targets import Target
from desktop.video import ClipEncoder

APP = "https://desk.example"


def control(role, name, *, href=None, row=None, dialog=None, attrs=None, rect=(40, 40, 120, 30), **state):
    return Element(
        ref=None if role == "status" else f"{name} {row or ''}".strip(),
        role=role,
        name=name,
        attrs={"href": href} if href else attrs,
        row=row,
        dialog=dialog,
        rect_px=rect,
        state=ElementState(**state) if state else None,
    )


def page(path, heading, *elements):
    title = Element(role="heading", tag="h1", name=heading)
    return Screen(url=APP + path, title=f"{heading} | Desk", elements=[title, *elements])


def on(element):
    return Target(strategy="dom", dom=element)


def did(kind, element, screen, **fields):
    return Event(type=kind, url=screen.url, title=screen.title, target=element and on(element), **fields)


def image(size=(320, 200), colour="white", format="PNG"):
    content = io.BytesIO()
    Image.new("RGB", size, colour).save(content, format)
    return content.getvalue()


def data_url(content=None, kind="png"):
    return f"data:image/{kind};base64,{base64.b64encode(content or image()).decode()}"


def clip(at=1_800_000_000_000.0, size=(320, 200)):
    """The body of an upload: one second of white."""
    return ClipEncoder((0, 0, *size), Image.new("RGB", size, "white")).finish(0).as_json() | {
        "timestamp": at,
        "seconds": 1.0,
    }


NEW = control("link", "New ticket", href="/tickets/new")
REPORTS = control("link", "Reports", href="/reports")
SAVE = control("button", "Save")
CANCEL = control("link", "Cancel", href="/tickets")


def subject(value=""):
    return control("textbox", "Subject", value=value, filled=bool(value))


def tickets(created=None):
    notices = [control("status", f"Ticket “{created}” was created on 3 March 2026.")] if created else []
    return page("/tickets", "Tickets", NEW, REPORTS, *notices)


def form(value="", *extra):
    details = control("textbox", "Details", value="")
    return page("/tickets/new", "New ticket", subject(value), details, SAVE, CANCEL, *extra)


def create_ticket(title="Printer on fire"):
    """The screens and events of one performance, in order."""
    return [
        tickets(),
        did("click", NEW, tickets()),
        form(),
        did("input", subject(), form(), value=title),
        form(title),
        did("click", SAVE, form()),
        tickets(title),
    ]


def uploads(items):
    """Each as the route below a recording, and the body that a client sends there."""
    for seq, item in enumerate(items):
        order = {"client": "test", "seq": seq}
        if isinstance(item, Screen):
            yield "screens", {"screen": item.as_json(), **order}
        else:
            event = item.replace(id=f"event-{seq}", timestamp=1_800_000_000_000.0 + seq, **order)
            yield "events", {"event": event.as_json(), "screenshot": data_url(image(colour=(seq, 0, 0)))}


def click(session="s1", path="/tickets", at=1, **changes):
    """A body for /ingest."""
    payload = {"sessionId": session, "timestamp": 1_800_000_000_000 + at, "url": APP + path}
    return {"payload": payload | {"eventType": "click", "x": 40, "y": 60} | changes, "screenshot": data_url()}
