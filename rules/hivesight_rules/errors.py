"""The one family of exceptions. Each carries the `code` that JSON output reports."""

from typing import ClassVar


class HivesightError(Exception):
    """Some input could not be read. `str(error)` says why, in a user's words."""

    code: ClassVar[str]


class NotFoundError(HivesightError):
    """A file, or something stored, is missing or cannot be opened."""

    code = "not-found"


class NotAnImageError(HivesightError):
    """The file is empty, cut off or no picture."""

    code = "not-an-image"


class TooLargeError(HivesightError):
    """The input is past a stated limit."""

    code = "too-large"


class NoBoardError(HivesightError):
    """The photo shows no game."""

    code = "no-board"


class WrongGameError(HivesightError):
    """The photo shows another game than the one asked for."""

    code = "wrong-game"


class BadRequestError(HivesightError):
    """An option or a typed board makes no sense."""

    code = "bad-request"


class StorageError(HivesightError):
    """The data folder cannot be used: it is full, locked, damaged or from a later version."""

    code = "storage"
