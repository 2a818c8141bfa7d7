"""The schema's history. The modules `vN_*`, in the order of their names, take a database to version N.

Never change a version that has been released: add another.
"""

import pkgutil
import sqlite3
from collections import defaultdict
from collections.abc import Callable
from importlib import import_module

Step = str | Callable[[sqlite3.Connection], None]


def migrations() -> list[list[Step]]:
    """Entry n takes the schema from version n to n + 1."""
    steps = defaultdict[int, list[Step]](list)
    for name in sorted(module.name for module in pkgutil.iter_modules(__path__)):
        steps[int(name[1:].partition("_")[0])] += import_module(f"{__name__}.{name}").STEPS
    return [steps[version] for version in sorted(steps)]
