from contextlib import closing
from pathlib import Path

from filelock import FileLock, Timeout

from core.errors import Conflict
from core.messages import say
from desktop.client import Client, parse_origin
from desktop.platforms import open_platform
from desktop.platforms.interface import Unavailable
from desktop.settings import Settings


def main(folder: Path, *, server: str | None, usual_server: str) -> None:
    """Run the client. `usual_server` is the address to suggest if none has been saved."""
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    settings = Settings.load(folder)
    settings = settings.replace(server=parse_origin(server)) if server else settings
    try:
        with FileLock(folder / "client.lock", timeout=0), closing(open_platform()) as platform:
            from desktop import ui

            with closing(Client(platform, folder, settings)) as client:
                ui.run(client, usual_server)
    except Timeout:
        raise Conflict(say("The desktop client is open already.")) from None
    except ImportError as error:
        remedy = say("Install Stepmark with its `desktop` extra, and on Debian libegl1 and libxcb-cursor0.")
        reason = say("The desktop client’s window cannot open ({error}).", error=error)
        raise Unavailable(reason, remedy) from None
