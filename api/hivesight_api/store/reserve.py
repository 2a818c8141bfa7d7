"""A file that holds a little of the disk back, since SQLite needs room even to read or to delete."""

import os
import shutil
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

_SIZE = 4 * 2**20  # room for a full write-ahead log to be folded in, and for a delete's own log after it
_MARGIN = 2**20  # with less than this beside the reserve, the disk counts as full


class Reserve:
    def __init__(self, folder: Path) -> None:
        self._file, self._lock = folder / "reserve", threading.Lock()
        self._borrowers, self._wanted = 0, False

    def _held(self) -> int:
        try:
            return self._file.stat().st_size
        except FileNotFoundError:
            return 0

    def _free(self) -> int:
        return shutil.disk_usage(self._file.parent).free

    def keep(self) -> None:
        """Make the file, and make it again after each loan. Only a server needs one."""
        self._wanted = True
        with self.lent():
            pass

    @contextmanager
    def lent(self) -> Iterator[bool]:
        """Whether the disk is full. If it is, the reserve's room is free within the block."""
        with self._lock:
            if full := self._free() + self._held() < _SIZE + _MARGIN:
                self._file.unlink(missing_ok=True)
            self._borrowers += full
        try:
            yield full
        finally:
            with self._lock, suppress(OSError):
                self._borrowers -= full
                if self._wanted and not self._borrowers and (missing := min(_SIZE - self._held(), self._free())) > 0:
                    with self._file.open("ab") as file:
                        file.write(os.urandom(missing))  # which no file system can compress
