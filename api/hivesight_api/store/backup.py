"""A copy of a data folder, taken while a server may be using it."""

import shutil
import sqlite3
from pathlib import Path

from hivesight_api.store import guests
from hivesight_api.store.database import FILE_NAME, copy_file, usual_folder
from hivesight_rules.errors import BadRequestError, NotFoundError, StorageError


def _copy(source: Path, target: Path) -> None:
    for file in source.glob(f"{guests.FOLDER}/[!.]*/{FILE_NAME}"):
        copy = target / file.relative_to(source)
        copy.parent.mkdir(0o700, parents=True)
        try:
            copy_file(file, copy)
        except sqlite3.OperationalError:
            if file.exists():  # or else it has just expired
                raise
    for file in source.glob("*.pem"):
        shutil.copy(file, target)
    copy_file(source / FILE_NAME, target / FILE_NAME)  # last, so that a copy that has it is whole


def back_up(data: Path | None, target: Path) -> int:
    """Makes `target` a data folder of its own, and returns its size. The source is neither changed nor upgraded."""
    source = data or usual_folder()
    try:
        if not (source / FILE_NAME).is_file():
            raise NotFoundError(f"There is no data in {source}. Name the server's folder with --data.")
        if target.exists() and not (target.is_dir() and not any(target.iterdir())):
            raise BadRequestError(f"{target} is not an empty folder. A backup never overwrites: name a new one.")
        target.mkdir(0o700, parents=True, exist_ok=True)
        try:
            _copy(source, target)
        except BaseException:
            for part in target.iterdir():
                shutil.rmtree(part) if part.is_dir() else part.unlink()
            raise
        return sum(file.stat().st_size for file in target.rglob("*") if file.is_file())
    except (OSError, sqlite3.DatabaseError) as error:
        raise StorageError(f"Cannot copy {source} to {target}: {getattr(error, 'strerror', error)}.") from error
