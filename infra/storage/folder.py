import logging
import os
import tempfile
from pathlib import Path

from django.core.files import File
from django.core.files.storage import FileSystemStorage

from core.errors import Outage
from core.messages import say

logger = logging.getLogger(__name__)


class FolderStorage(FileSystemStorage):
    """Storage in the data folder. A file gets its name only once it is complete and synced to disk."""

    def _save(self, name: str, content: File) -> str:
        try:
            (folder := Path(self.path(name)).parent).mkdir(parents=True, exist_ok=True)
            with tempfile.NamedTemporaryFile(dir=folder, prefix=".") as new:
                new.writelines(content.chunks())
                new.flush()
                os.fsync(new.fileno())
                return self._link(new.name, name)
        except OSError as error:
            logger.error("A file could not be stored in %s: %s", self.location, error)
            problem = say("The server cannot store files: {error}. Try again later.", error=error.strerror)
            raise Outage(problem) from None

    def _link(self, path: str, name: str) -> str:
        """Link the file under a free name, and return that. A rename could overwrite another file."""
        while True:
            try:
                os.link(path, self.path(name))
            except FileExistsError:
                name = self.get_available_name(name)
            else:
                return name
