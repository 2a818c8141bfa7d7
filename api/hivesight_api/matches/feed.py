"""Sends each match to the phones that show it, as it changes. One view is made for all of them."""

import asyncio
import threading
from collections import defaultdict
from collections.abc import AsyncGenerator, Callable
from contextlib import suppress

from starlette.concurrency import run_in_threadpool

from hivesight_api.matches import views
from hivesight_api.service import Service
from hivesight_api.store import matches


class Feeds:
    def __init__(self, service: Service) -> None:
        self._database, self._lock = service.database, threading.Lock()
        self._wakers = defaultdict[str, list[Callable[[], object]]](list)
        self._views: dict[str, str] = {}
        self._database.listeners.append(self._changed)

    def _changed(self, match_id: str) -> None:
        with self._lock:
            self._views.pop(match_id, None)
            for wake in self._wakers.get(match_id, ()):
                with suppress(RuntimeError):  # its loop has closed
                    wake()

    def _view(self, match_id: str) -> str:
        with self._lock:
            if match_id not in self._views:
                with self._database.reading() as db:
                    stored = matches.get(db, match_id)
                    self._views[match_id] = views.view(db, stored, matches.load(db, stored)).model_dump_json()
            return self._views[match_id]

    async def follow(self, match_id: str) -> AsyncGenerator[str, None]:
        """The match as JSON, now and after each change. A slow phone skips to the latest. Raises once it is gone."""
        changed, loop = asyncio.Event(), asyncio.get_running_loop()

        def wake() -> None:
            loop.call_soon_threadsafe(changed.set)

        self._wakers[match_id].append(wake)
        try:
            while True:
                changed.clear()
                yield await run_in_threadpool(self._view, match_id)
                await changed.wait()
        finally:
            self._wakers[match_id] = [each for each in self._wakers[match_id] if each is not wake]
            if not self._wakers[match_id]:
                del self._wakers[match_id]
                self._views.pop(match_id, None)
