"""Edition files, however an editor saved them."""

import json
import os
import tomllib
from pathlib import Path

from hivesight_rules.edition import Edition, EditionError, edition_of, usual_edition
from hivesight_rules.errors import BadRequestError, NotFoundError, TooLargeError

MAX_BYTES = 64 * 1024


def checked(document: object) -> Edition:
    try:
        return edition_of(document)
    except EditionError as error:
        raise BadRequestError(f"In the edition: {error}") from None


def parse(data: bytes) -> Edition:
    """From TOML, or from the JSON that a reading holds under `edition`."""
    if len(data) > MAX_BYTES:
        raise TooLargeError(f"The edition file is larger than {MAX_BYTES // 1024} KB.")
    # Keys and values are ASCII, so a stray byte from another encoding can only be in a comment.
    lines = data.decode(json.detect_encoding(data), "replace").replace("\xa0", " ").splitlines()
    if not (text := "\n".join(lines)).strip():
        raise BadRequestError("The edition file is empty.")
    try:
        return checked(json.loads(text) if text.lstrip().startswith("{") else tomllib.loads(text))
    except RecursionError:
        raise BadRequestError("The edition file is nested too deeply.") from None
    except ValueError as error:
        quoted = (f": {line.strip()[:60]}" for number, line in enumerate(lines, 1) if f"line {number}," in str(error))
        last = f": {lines[-1].strip()[:60]}" if "end of document" in str(error) else "."
        raise BadRequestError(f"The edition file is not valid TOML. {error}{next(quoted, last)}") from None


def load(path: str | os.PathLike[str] | None) -> Edition:
    if path is None:
        return usual_edition()
    try:
        with Path(path).open("rb") as file:
            return parse(file.read(MAX_BYTES + 1))
    except OSError as error:
        raise NotFoundError(f"Cannot open the edition file: {error.strerror}.") from error
