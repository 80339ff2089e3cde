"""The on-disk queue of recorded data that the server does not have yet. It is sent in order."""

import json
import sqlite3
import threading
from pathlib import Path
from typing import Any, Literal
from uuid import uuid4

from core.documents import Document
from core.errors import Conflict
from core.messages import say
from desktop.capture.masking import mask_picture
from desktop.server import Server, ServerError

FORMAT = 1
SCHEMA = f"""
PRAGMA secure_delete = ON;
CREATE TABLE IF NOT EXISTS sessions (name TEXT PRIMARY KEY, recording TEXT, is_over INTEGER DEFAULT 0);
CREATE TABLE IF NOT EXISTS parcels (
    seq INTEGER PRIMARY KEY AUTOINCREMENT, session TEXT, route TEXT, body TEXT
);
PRAGMA user_version = {FORMAT};
"""
GONE, REFUSED = (404, 409), (400, 403, 413)

Route = Literal["open", "events", "screens", "echoes", "clips", "limitations", "finalize"]


class Outbox:
    def __init__(self, path: Path, client: str) -> None:
        self._client, self._lock = client, threading.RLock()
        self._db = sqlite3.connect(path, check_same_thread=False)
        if self._run("PRAGMA user_version")[0][0] > FORMAT:
            raise Conflict(say("A later Stepmark wrote {path}. Upgrade to send what is in it.", path=path))
        self._db.executescript(SCHEMA)
        self.last_summary = ""
        self.finished: Any = None
        """The server's answer to the last `finish`."""

    def close(self) -> None:
        self._db.close()

    @property
    def unfinished(self) -> str | None:
        """The session that is being recorded, or was when the client ended."""
        return next((name for (name,) in self._run("SELECT name FROM sessions WHERE NOT is_over")), None)

    @property
    def unsent(self) -> int:
        return int(self._run("SELECT count(*) FROM parcels WHERE route IN ('events', 'finalize')")[0][0])

    def begin(self) -> str:
        self.last_summary, self.finished = "", None
        self._run("INSERT INTO sessions (name) VALUES (?)", session := str(uuid4()))
        self.post(session, "open", Document())
        return session

    def post(self, session: str, route: Route, body: Document) -> None:
        self._run("INSERT INTO parcels VALUES (NULL, ?, ?, ?)", session, route, json.dumps(body.as_json()))

    def finish(self, session: str) -> None:
        with self._lock, self._db:
            self._db.execute("UPDATE sessions SET is_over = 1 WHERE name = ?", [session])
            self._db.execute("INSERT INTO parcels VALUES (NULL, ?, 'finalize', '{}')", [session])

    def send_next(self, server: Server) -> bool:
        """Send the oldest item, or return False if there is none. Raise ServerError if it must be retried."""
        if not (found := self._run("SELECT * FROM parcels ORDER BY seq LIMIT 1")):
            return False
        seq, session, route, text = found[0]
        ((recording,),) = self._run("SELECT recording FROM sessions WHERE name = ?", session)
        recording, body = recording or self._open(server, session, session), json.loads(text)
        # Mask here, since OCR is too slow for the thread that handles the person's input.
        if "screenshot" in body:
            body["screenshot"] = mask_picture(body["screenshot"])
        try:
            if route != "open":
                answer = server.post(f"recordings/{recording}/{route}/", self._with_sender(route, body, seq))
                self.last_summary = answer["summary"] if route == "events" else self.last_summary
                self.finished = answer if route == "finalize" else self.finished
        except ServerError as error:
            if error.status in GONE and route in ("events", "clips"):
                # It was finalized or deleted in the portal, so the rest becomes a recording of its own.
                self._open(server, session, str(uuid4()))
                return True
            if error.status not in (*GONE, *REFUSED):
                raise
            if fallback := _fallback(route, body, error):
                new_route, text = fallback[0], json.dumps(fallback[1])
                self._run("UPDATE parcels SET route = ?, body = ? WHERE seq = ?", new_route, text, seq)
                return True
        self._run("DELETE FROM parcels WHERE seq = ?", seq)
        if route == "finalize":
            self._run("DELETE FROM sessions WHERE name = ?", session)
        return True

    def _with_sender(self, route: Route, body: dict[str, Any], seq: int) -> dict[str, Any]:
        order = {"client": self._client, "seq": seq}
        if route == "events":
            return body | {"event": body["event"] | order}
        return body | (order if route == "screens" else {"party": "desktop"} if route == "finalize" else {})

    def _open(self, server: Server, session: str, name: str) -> str:
        """Create the session's recording. Only an unfinished session joins the extension's recording."""
        party = {"party": "desktop"} if session == self.unfinished else {}
        recording = str(server.post("recordings/", {"session_id": name} | party)["id"])
        self._run("UPDATE sessions SET recording = ? WHERE name = ?", recording, session)
        return recording

    def _run(self, statement: str, *values: object) -> list[Any]:
        with self._lock, self._db:
            return self._db.execute(statement, values).fetchall()


def _fallback(route: Route, body: dict[str, Any], error: ServerError) -> tuple[Route, dict[str, Any]] | None:
    """Return a reduced item to send in place of one that the server refuses, if there is one."""
    if route == "clips":
        return "limitations", {"reason": "The server refused a part of the video.", "remedy": error.message}
    if route != "events" or body["event"]["type"] == "gap":
        return None
    if "screenshot" in body:
        return route, {"event": body["event"]}
    kept = {name: body["event"][name] for name in ("id", "timestamp")}
    return route, {"event": kept | {"type": "gap", "value": f"The server refused this step: {error.message}"}}
