"""Someone who never stops recording, through the desktop client's own outbox."""

import time
import uuid
from contextlib import closing, contextmanager, suppress

from core.protocol.uploads import EventUpload
from desktop.loops import repeating
from desktop.outbox import Outbox
from desktop.server import Server, ServerError
from tests.support.builders import NEW, data_url, did, image, tickets
from tests.support.processes import wait_for


@contextmanager
def recording_all_the_time(api, folder, pause=0.25):
    """The ids of its events, each with its screenshot. All have been acknowledged when it ends."""
    events, server = {}, Server(api.url, api.token)
    with closing(Outbox(folder / "outbox", "typist")) as outbox:
        session = outbox.begin()

        def click():
            number = len(events)
            events[name := str(uuid.uuid4())] = picture = image(colour=(number % 256, number // 256, 7))
            event = did("click", NEW, tickets(), id=name, timestamp=time.time() * 1000)
            outbox.post(session, "events", EventUpload(event=event, screenshot=data_url(picture)))

        def send():
            with suppress(ServerError):
                outbox.send_next(server)

        with repeating(send, 0.02):
            with repeating(click, pause):
                yield events
            wait_for(lambda: not outbox.unsent, 120)
