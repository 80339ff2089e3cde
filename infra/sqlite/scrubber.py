"""A program that removes deleted data from an SQLite database's files while others use the database.

`secure_delete` overwrites a row where it lies. But when SQLite rebalances a b-tree, copies of the rows that
it moved stay in the unallocated middle of their old page (sqlite.org/fileformat.html, section 1.6). `VACUUM`
would drop them, and block every writer until it had rewritten the whole file. So this zeroes that space a few
pages at a time. No byte that SQLite reads is changed, so it is safe to kill.

It needs a process of its own: closing any handle on a file drops all of a process's POSIX locks on it.
"""

import os
import sqlite3
import struct
import sys
import time
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from typing import BinaryIO

from core import limits

BLOCKED_EXIT_CODE = 3
PAGES_PER_TRANSACTION = 500
# The size of a b-tree page's header, by the page's first byte.
HEADER_SIZES = {2: 12, 5: 12, 10: 8, 13: 8}
# Other pages begin with a page number. Below this one, its first byte cannot be that of a b-tree page.
MAX_PAGES = 2 << 24
# SQLite keeps the page at this offset for locks, and Windows refuses to read it.
LOCK_PAGE_OFFSET = 1 << 30


class Scrubber:
    def __init__(self, file: BinaryIO, writer: sqlite3.Connection, checkpointer: sqlite3.Connection) -> None:
        self.file, self.writer, self.checkpointer = file, writer, checkpointer
        self.page_size = self._pragma("page_size")

    def run(self) -> None:
        if self._pragma("auto_vacuum") or self._pragma("page_count") >= MAX_PAGES:
            self.writer.execute("VACUUM")  # In such a file, a page's first byte does not tell its type.
        else:
            # Twice, since a concurrent rebalance can renumber a page into the part that is done.
            self._zero_unallocated_space()
            self._zero_unallocated_space()
        _retry(self._empty_log)

    def _empty_log(self) -> bool:
        self._checkpoint("PASSIVE")  # This does most of the work, and blocks nobody.
        return self._checkpoint("TRUNCATE")

    def _zero_unallocated_space(self) -> None:
        _retry(self._empty_log)
        pages = range(self.page_size, os.fstat(self.file.fileno()).st_size, self.page_size)
        stale = [each for each in pages if each != LOCK_PAGE_OFFSET and self._find_stale_bytes(each)]
        while stale:
            _retry(lambda: self._zero_pages(stale[-PAGES_PER_TRANSACTION:]))
            del stale[-PAGES_PER_TRANSACTION:]
            os.fsync(self.file.fileno())
            time.sleep(limits.TRANSACTION_SECONDS)

    def _zero_pages(self, offsets: list[int]) -> bool:
        """Zero the pages' unallocated space. Return False if a reader keeps part of the log from the file."""
        self._checkpoint("PASSIVE")
        with self.writer:
            self.writer.execute("BEGIN IMMEDIATE")
            # With the whole log in the file and no writer, nobody else has anything to write to the file.
            if not self._checkpoint("PASSIVE"):
                return False
            for offset in offsets:
                if stale := self._find_stale_bytes(offset):
                    self.file.seek(stale.start)
                    self.file.write(bytes(len(stale)))
            # A commit makes the other connections drop their cached pages, which still have those bytes.
            self.writer.execute(f"PRAGMA user_version = {self._pragma('user_version')}")
        return True

    def _find_stale_bytes(self, offset: int) -> range | None:
        """Return where the page's unallocated space is in the file, if it holds anything."""
        self.file.seek(offset)
        page = self.file.read(self.page_size)
        if page[0] not in HEADER_SIZES:
            return None
        cell_count, cells_start = struct.unpack_from(">HH", page, 3)
        start, end = HEADER_SIZES[page[0]] + 2 * cell_count, min(cells_start or 65536, self.page_size)
        return range(offset + start, offset + end) if page[start:end].strip(b"\0") else None

    def _checkpoint(self, mode: str) -> bool:
        """Copy the write-ahead log into the file. Return whether all of it is there."""
        busy, frames, copied = self.checkpointer.execute(f"PRAGMA wal_checkpoint({mode})").fetchone()
        return bool(not busy and frames == copied)

    def _pragma(self, name: str) -> int:
        return int(self.writer.execute(f"PRAGMA {name}").fetchone()[0])


def _retry(attempt: Callable[[], bool]) -> None:
    """Repeat an attempt until no reader is in its way. An attempt blocks writers, so it cannot wait."""
    deadline = time.monotonic() + limits.SCRUB_WAIT_SECONDS
    while not attempt():
        if time.monotonic() > deadline:
            sys.exit(BLOCKED_EXIT_CODE)
        time.sleep(limits.TRANSACTION_SECONDS)


def main(path: str) -> None:
    with (
        Path(path).open("r+b", buffering=0) as file,
        closing(sqlite3.connect(path, timeout=limits.SCRUB_WAIT_SECONDS, isolation_level=None)) as writer,
        closing(sqlite3.connect(path, timeout=limits.TRANSACTION_SECONDS)) as checkpointer,
    ):
        Scrubber(file, writer, checkpointer).run()


if __name__ == "__main__":
    main(sys.argv[1])
