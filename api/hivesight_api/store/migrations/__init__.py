"""The schema's history. The modules `vN_*`, in the order of their names, take a database to version N.

Never change a module that has been released: add another.
"""

import pkgutil
import sqlite3
from collections.abc import Callable
from importlib import import_module

Step = str | Callable[[sqlite3.Connection], None]


def version_of(name: str) -> int:
    return int(name[1:].partition("_")[0])


def migrations() -> dict[str, list[Step]]:
    """Each module's steps, by its name, in the order in which they run."""
    names = sorted((module.name for module in pkgutil.iter_modules(__path__)), key=lambda n: (version_of(n), n))
    return {name: import_module(f"{__name__}.{name}").STEPS for name in names}
