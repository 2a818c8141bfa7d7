"""What every route shares: the database, the live tables, and the few threads that may run the models."""

import asyncio
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Annotated, TypeVar

from fastapi import Depends, Request

from hivesight_api.hall.config import TableConfig
from hivesight_api.hall.hall import Hall
from hivesight_api.responses import BusyError
from hivesight_api.store.database import Database

T = TypeVar("T")

WORKERS = 2  # one can decode or store while the other runs a model
QUEUE = 64


class Service:
    def __init__(
        self, database: Database, photo_cap_mb: float, queue: int = QUEUE, tables: Sequence[TableConfig] = ()
    ) -> None:
        self.hall = Hall(database, tables)
        self.database, self.photo_cap_mb, self._room = database, photo_cap_mb, queue
        self._pool = ThreadPoolExecutor(WORKERS, "reader")

    def check_room(self) -> None:
        if self._room <= 0:
            raise BusyError("The server is busy. Try again in a moment.")

    async def run(self, work: Callable[[], T]) -> T:
        """Do heavy work off the event loop, or refuse it when too much is waiting."""
        self.check_room()
        self._room -= 1
        try:
            return await asyncio.wrap_future(self._pool.submit(work))
        finally:
            self._room += 1


async def _service(request: Request) -> Service:
    return request.app.state.service


Shared = Annotated[Service, Depends(_service)]
