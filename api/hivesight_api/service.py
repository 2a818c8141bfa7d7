"""What every route shares: the database, and the few threads that may run the models."""

import asyncio
import math
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import copy_context
from functools import wraps
from inspect import Parameter, signature
from typing import Annotated, Any, Concatenate, TypeVar

from fastapi import Depends
from starlette.requests import HTTPConnection

from hivesight_api.http.feed import Bell
from hivesight_api.http.responses import BusyError, ReadOnlyError, answer_of
from hivesight_api.store import receipts
from hivesight_api.store.database import Connection, Database
from hivesight_platform.pictures import MAX_PIXELS
from hivesight_rules.written import Engine
from hivesight_vision.photo.decode import Photo, open_photo

T = TypeVar("T")

WORKERS = 2  # one can decode or store while the other runs a model
QUEUE = 64


class Workers:
    """The threads for heavy work, and its queue. Only the event loop counts jobs."""

    def __init__(self) -> None:
        self.pool, self.jobs = ThreadPoolExecutor(WORKERS, "reader"), 0


class Service:
    """With no database, it reads photos and stores nothing."""

    def __init__(self, database: Database | None, photo_cap_mb: float, queue: int = QUEUE) -> None:
        self._database, self.photo_cap_mb, self.max_pixels = database, photo_cap_mb, MAX_PIXELS
        self.workers, self._queue, self.bell = Workers(), queue, Bell()
        self.engine = Engine()  # a guest's stays our own, which costs little
        if database:
            database.listeners.append(self.bell.ring)

    def for_guest(self, database: Database | None, photo_cap_mb: float, max_pixels: int) -> "Service":
        """Guests share the workers, and may fill only half of the queue, so that they cannot crowd the club out."""
        service = Service(database, photo_cap_mb, math.ceil(self._queue / 2))
        service.workers, service.max_pixels = self.workers, max_pixels
        return service

    @property
    def stores(self) -> bool:
        return self._database is not None

    @property
    def database(self) -> Database:
        if self._database is None:
            raise ReadOnlyError("This server only reads photos and judges boards. It stores nothing.")
        return self._database

    @contextmanager
    def writing(self) -> Iterator[Connection]:
        """A request's transaction, which also commits its `Idempotency-Key`."""
        receipt = receipts.current.get()
        with self.database.writing() as db:
            yield db
            if receipt:
                receipts.record(db, receipt)

    def write(self, act: Callable[[Connection], T]) -> T:
        """The same for one whose answer is what `act` returns, which even a kill right after the commit cannot lose."""
        with self.writing() as db:
            value = act(db)
            if receipt := receipts.current.get():
                receipt.answer = answer_of(value)
        return value

    def read(self, act: Callable[[Connection], T]) -> T:
        return self.database.read(act)

    def open_photo(self, data: bytes) -> Photo:
        """An uploaded photo, within the limit that holds for whoever sent it."""
        return open_photo(data, self.max_pixels)

    def check_room(self) -> None:
        if self.workers.jobs >= self._queue:
            raise BusyError("The server is busy. Try again in a moment.")

    async def run(self, work: Callable[[], T]) -> T:
        """Do heavy work off the event loop, or refuse it when too much is waiting."""
        self.check_room()
        self.workers.jobs += 1
        try:
            return await asyncio.wrap_future(self.workers.pool.submit(copy_context().run, work))
        finally:
            self.workers.jobs -= 1


async def _service(connection: HTTPConnection) -> Service:
    """The server's own, or a guest's. Routes reach data only through this, and so never check whose it is."""
    return connection.state.service


Shared = Annotated[Service, Depends(_service)]


def part(name: str) -> Any:
    """A dependency on what only a server that stores has. Any other says so."""

    async def found(connection: HTTPConnection, service: Shared) -> Any:
        return service.database and getattr(connection.app.state, name)

    return Depends(found)


def _within(run: Callable[..., Any], endpoint: Callable[Concatenate[Connection, ...], T]) -> Callable[..., T]:
    @wraps(endpoint)
    def route(*, data: Service, **given: Any) -> T:
        return run(data, lambda db: endpoint(db, **given))

    _, *asked = signature(endpoint).parameters.values()
    data = Parameter("data", Parameter.KEYWORD_ONLY, annotation=Shared)
    vars(route)["__signature__"] = signature(endpoint).replace(parameters=[*asked, data])
    return route


def reads(endpoint: Callable[Concatenate[Connection, ...], T]) -> Callable[..., T]:
    """Makes a whole route one transaction, and gives it the connection as its first argument."""
    return _within(Service.read, endpoint)


def writes(endpoint: Callable[Concatenate[Connection, ...], T]) -> Callable[..., T]:
    return _within(Service.write, endpoint)
