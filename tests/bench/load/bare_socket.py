"""The floor for a guided step: a bare uvicorn socket that parses each message, commits it and answers."""

import json
import sqlite3
import sys

import uvicorn

ANSWER = {"type": "run.view", "execution": "", "status": "completed", "step": {"highlight": "a"}}
database = sqlite3.connect("bare.sqlite3")
database.executescript("PRAGMA journal_mode=WAL; CREATE TABLE log (id TEXT, message TEXT)")


async def application(scope, receive, send):
    await receive()
    await send({"type": "websocket.accept"})
    while text := (await receive()).get("text"):
        message = json.loads(text)
        with database:
            database.execute("INSERT INTO log VALUES (?, ?)", (message.get("id"), text))
        answer = ANSWER | {"reply_to": message["id"]} if "id" in message else {"type": "welcome"}
        await send({"type": "websocket.send", "text": json.dumps(answer)})


uvicorn.run(
    application, port=int(sys.argv[1]), lifespan="off", log_level="error", ws_per_message_deflate=False
)
