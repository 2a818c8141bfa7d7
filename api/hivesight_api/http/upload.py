"""A file that is uploaded as the body or in a form, written to disk as it comes."""

from collections.abc import Collection
from dataclasses import dataclass, field
from typing import IO, Any

from fastapi import Request
from python_multipart.exceptions import FormParserError
from python_multipart.multipart import MultipartParser, parse_options_header
from starlette.concurrency import run_in_threadpool

from hivesight_api.http.forms import refuse_unknown
from hivesight_api.http.responses import BINARY
from hivesight_rules.errors import BadRequestError, TooLargeError

MB = 2**20
_BATCH = MB  # bytes to a write: a hop to another thread for each small piece would halve the speed
BESIDE = 128 * 1024  # bytes of a form beside its file: an edition is the largest option
_MOST_FIELDS = 32
_LONGEST_NAME = 255


def described(name: str) -> dict[str, Any]:
    """A route's `openapi_extra`."""
    form = {"type": "object", "properties": {name: BINARY}, "required": [name]}
    kinds = {"multipart/form-data": form, "application/octet-stream": BINARY}
    return {"requestBody": {"content": {kind: {"schema": schema} for kind, schema in kinds.items()}}}


@dataclass
class Upload:
    name: str | None = None  # of the file
    fields: list[tuple[str, str]] = field(default_factory=list)


class _Form:
    """Starlette's parser would first copy the file to a folder that may be in memory."""

    def __init__(self, boundary: bytes, file: IO[bytes], file_field: str, options: Collection[str]) -> None:
        self.upload, self.whole = Upload(), False
        self._file, self._file_field, self._options = file, file_field, options
        self._header, self._name, self._text, self._beside = b"", "", bytearray(), 0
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
        (kind, details), self._header = parse_options_header(self._header), b""
        if kind.lower() != b"form-data":
            return
        self._name = details.get(b"name", b"").decode(errors="replace")
        refuse_unknown([self._name], [self._file_field, *self._options], "field")
        if self._name == self._file_field:
            if self.whole:
                raise BadRequestError(f"The form has more than one {self._name!r}. Send one at a time.")
            self.upload.name = details.get(b"filename", b"").decode(errors="replace")[:_LONGEST_NAME] or None

    def _data(self, data: bytes, start: int, end: int) -> None:
        if self._name == self._file_field:
            self._file.write(data[start:end])
            return
        self._beside += end - start
        if self._beside > BESIDE:
            raise TooLargeError(f"A form's options take at most {BESIDE // 1024} KB.")
        self._text += data[start:end]

    def _end_part(self) -> None:
        if self._name == self._file_field:
            self.whole = True
        elif len(self.upload.fields) == _MOST_FIELDS:
            raise TooLargeError(f"A form has at most {_MOST_FIELDS} options.")
        else:
            self.upload.fields.append((self._name, self._text.decode(errors="replace")))
        self._name, self._text = "", bytearray()


async def receive_file(request: Request, file: IO[bytes], file_field: str, options: Collection[str]) -> Upload:
    """Any body but a multipart form is the file itself, whatever type it claims."""
    kind, details = parse_options_header(request.headers.get("content-type"))
    try:
        is_form, batch = kind.lower() == b"multipart/form-data", bytearray()
        form = _Form(details.get(b"boundary", b""), file, file_field, options) if is_form else None
        async for chunk in request.stream():
            batch += chunk
            if len(batch) >= _BATCH or not chunk:  # the stream ends with an empty piece
                await run_in_threadpool((form or file).write, bytes(batch))
                batch.clear()
    except FormParserError:
        raise BadRequestError("The form is damaged.") from None
    if form and not form.whole:
        raise BadRequestError(f"The form needs a whole file in the field {file_field!r}.")
    return form.upload if form else Upload()
