"""A large upload, written to disk as it comes."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from fastapi import Request
from python_multipart.exceptions import FormParserError
from python_multipart.multipart import MultipartParser, parse_options_header
from starlette.concurrency import run_in_threadpool

from hivesight_rules.errors import BadRequestError, StorageError

_BATCH = 2**20  # bytes to a write: a hop to another thread for each small piece would halve the speed


class _FirstFile:
    """The first file of a multipart form. Starlette's parser would first copy it to a folder that may be in memory."""

    def __init__(self, boundary: bytes, file: IO[bytes]) -> None:
        self.name: str | None = None
        self._file, self._header, self._wanted, self.whole = file, b"", False, False
        self.write = MultipartParser(
            boundary,
            {
                "on_header_value": self._more_header,
                "on_header_end": self._end_header,
                "on_part_data": self._data,
                "on_part_end": self._end_part,
            },
        ).write

    def _more_header(self, data: bytes, start: int, end: int) -> None:
        self._header = (self._header + data[start:end])[:4096]

    def _end_header(self) -> None:
        name, self._header = parse_options_header(self._header)[1].get(b"filename"), b""
        if name is not None and self.name is None:
            self.name, self._wanted = name.decode(errors="replace"), True

    def _data(self, data: bytes, start: int, end: int) -> None:
        if self._wanted:
            self._file.write(data[start:end])

    def _end_part(self) -> None:
        self.whole, self._wanted = self.whole or self._wanted, False


@contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
    except FormParserError:
        raise BadRequestError("The form is damaged.") from None
    except OSError as error:
        raise StorageError(f"Cannot save the upload: {error.strerror}.") from error


async def save_upload(request: Request, path: Path) -> str | None:
    """Saves the body, or the file in its form, whose name is returned. The caller removes `path` after a failure."""
    kind, options = parse_options_header(request.headers.get("content-type"))
    with _explained():
        path.parent.mkdir(0o700, exist_ok=True)
        with path.open("xb") as file:
            form = _FirstFile(options.get(b"boundary", b""), file) if kind.lower() == b"multipart/form-data" else None
            batch = bytearray()
            async for chunk in request.stream():
                batch += chunk
                if len(batch) >= _BATCH or not chunk:  # the stream ends with an empty piece
                    await run_in_threadpool((form or file).write, bytes(batch))
                    batch.clear()
            file.flush()
            await run_in_threadpool(os.fsync, file.fileno())
    if form and not form.whole:
        raise BadRequestError("The form holds no whole file.")
    return form.name if form else None
