"""What every route shares: the database, the live tables, and the few threads that may run the models."""

import asyncio
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context
from typing import Annotated, Any, TypeVar

from fastapi import Depends
from starlette.requests import HTTPConnection

from hivesight_api.hall.config import TableConfig
from hivesight_api.hall.hall import Hall
from hivesight_api.responses import BusyError
from hivesight_api.store.database import Database
from hivesight_vision.photo.decode import MAX_PIXELS, Photo, open_photo

T = TypeVar("T")

WORKERS = 2  # one can decode or store while the other runs a model
QUEUE = 64


class Service:
    def __init__(
        self, database: Database, photo_cap_mb: float, queue: int = QUEUE, tables: Sequence[TableConfig] = ()
    ) -> None:
        self.hall = Hall(database, tables, photo_cap_mb)
        self.database, self.photo_cap_mb, self._room = database, photo_cap_mb, queue
        self._pool = ThreadPoolExecutor(WORKERS, "reader")
        self.max_pixels = MAX_PIXELS
        self._parts: dict[object, Any] = {}
        self._parts_lock = threading.RLock()

    def part(self, make: Callable[["Service"], T]) -> T:
        """What a module keeps in memory about this service's data, such as its listeners. It is made on first use."""
        with self._parts_lock:
            if make not in self._parts:
                self._parts[make] = make(self)
            return self._parts[make]

    def open_photo(self, data: bytes) -> Photo:
        """An uploaded photo, within the limit that holds for whoever sent it."""
        return open_photo(data, self.max_pixels)

    def check_room(self) -> None:
        if self._room <= 0:
            raise BusyError("The server is busy. Try again in a moment.")

    async def run(self, work: Callable[[], T]) -> T:
        """Do heavy work off the event loop, or refuse it when too much is waiting."""
        self.check_room()
        self._room -= 1
        try:
            return await asyncio.wrap_future(self._pool.submit(copy_context().run, work))
        finally:
            self._room += 1


async def _service(connection: HTTPConnection) -> Service:
    """The server's own, or a guest's. Routes reach data only through this, and so never check whose it is."""
    return connection.state.service


Shared = Annotated[Service, Depends(_service)]
