"""The one family of exceptions. Each carries the `code` that JSON output reports, and its HTTP `status`."""

from typing import ClassVar


class HivesightError(Exception):
    """Some input could not be read. `str(error)` says why, in a user's words.

    Keyword arguments are JSON values that stand beside `code` and `message` in the error's JSON.
    """

    code: ClassVar[str]
    status: ClassVar[int] = 400

    def __init__(self, *args: object, **details: object) -> None:
        super().__init__(*args)
        self.details = details

    def to_dict(self) -> dict[str, object]:
        return {"code": self.code, "message": str(self), **self.details}


class NotFoundError(HivesightError):
    """A file, or something stored, is missing or cannot be opened."""

    code, status = "not-found", 404


class NotAnImageError(HivesightError):
    """The file is empty, cut off or no picture."""

    code, status = "not-an-image", 415


class TooLargeError(HivesightError):
    """The input is past a stated limit."""

    code, status = "too-large", 413


class NoBoardError(HivesightError):
    """The photo shows no game."""

    code, status = "no-board", 422


class WrongGameError(HivesightError):
    """The photo shows another game than the one asked for."""

    code, status = "wrong-game", 422


class BadRequestError(HivesightError):
    """An option or a typed board makes no sense."""

    code = "bad-request"


class StorageError(HivesightError):
    """The data folder cannot be used: it is full, locked, damaged or from a later version."""

    code, status = "storage", 503


class ConflictError(HivesightError):
    """The change clashes with what is stored."""

    code, status = "conflict", 409


class StaleError(ConflictError):
    """The change was made to a version that is no longer the last. Its details hold the current one."""

    code = "stale"


class OutOfTurnError(ConflictError):
    """It is another player's turn."""

    code = "out-of-turn"


class IllegalMoveError(ConflictError):
    """The rules do not allow the move."""

    code = "illegal-move"
