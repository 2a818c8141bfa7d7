"""A JSON document that many follow. Each change is worked out and encoded once, however many listen."""

import asyncio
import json
import threading
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

Json = dict[str, Any]

_KEPT = 256  # changes. A listener who is further behind gets the whole document again


def patch(old: Any, new: Any, path: str) -> Iterator[Json]:
    """The JSON Patch (RFC 6902) from one value to another. Keys are ids and field names, which need no escaping."""
    if old == new:
        return
    if isinstance(old, dict) and isinstance(new, dict):
        yield from ({"op": "remove", "path": f"{path}/{key}"} for key in old if key not in new)
        for key, value in new.items():
            if key in old:
                yield from patch(old[key], value, f"{path}/{key}")
            else:
                yield {"op": "add", "path": f"{path}/{key}", "value": value}
    elif isinstance(old, list) and isinstance(new, list) and 0 < len(old) <= len(new):
        for at, value in enumerate(old):
            yield from patch(value, new[at], f"{path}/{at}")
        yield from ({"op": "add", "path": f"{path}/{at}", "value": new[at]} for at in range(len(old), len(new)))
    else:
        yield {"op": "replace", "path": path, "value": new}


def _encoded(operations: list[Json]) -> str:
    return json.dumps(operations, separators=(",", ":"))


def _wake(events: set[asyncio.Event]) -> None:
    for event in events:
        event.set()


class Feed:
    """Sections of items by id. Any thread may put an item, which must not be changed afterwards."""

    def __init__(self, *sections: str) -> None:
        self.version = 0
        self._document: dict[str, Json] = {section: {} for section in sections}
        self._recent, self._whole = deque[str](maxlen=_KEPT), ""
        self._lock = threading.Lock()
        self._listeners: dict[asyncio.AbstractEventLoop, set[asyncio.Event]] = {}

    def put(self, section: str, key: str, item: object) -> None:
        """None takes the item away."""
        with self._lock:
            items, new = self._document[section], {} if item is None else {key: item}
            old = {key: items[key]} if key in items else {}
            if not (operations := list(patch(old, new, f"/{section}"))):
                return
            items.update(new) if new else items.pop(key)
            self._recent.append(_encoded(operations))
            self.version, self._whole = self.version + 1, ""
            for loop, events in self._listeners.items():
                with suppress(RuntimeError):  # the loop has closed
                    loop.call_soon_threadsafe(_wake, events)

    def document(self) -> dict[str, Json]:
        with self._lock:
            return {section: dict(items) for section, items in self._document.items()}

    def since(self, version: int | None) -> tuple[int, list[str]]:
        """The version now, and the patches that lead to it. The first of all replaces the whole document."""
        with self._lock:
            if version is not None and (missed := self.version - version) <= len(self._recent):
                return self.version, [self._recent[-back] for back in range(missed, 0, -1)]
            self._whole = self._whole or _encoded([{"op": "replace", "path": "", "value": self._document}])
            return self.version, [self._whole]

    @contextmanager
    def listening(self) -> Iterator[asyncio.Event]:
        """An event that is set at first, and again by every change."""
        loop, event = asyncio.get_running_loop(), asyncio.Event()
        event.set()
        with self._lock:
            self._listeners.setdefault(loop, set()).add(event)
        try:
            yield event
        finally:
            with self._lock:
                self._listeners[loop].discard(event)
                if not self._listeners[loop]:
                    del self._listeners[loop]
