"""How commands print results and failures."""

import json
import sys
from collections.abc import Iterator
from contextlib import contextmanager

import typer

from hivesight_rules.errors import HivesightError
from hivesight_rules.reading import Reading
from hivesight_rules.summary import printable, summarise


class Report:
    """Prints results in order, and remembers whether any input failed."""

    def __init__(self, as_json: bool) -> None:
        self.as_json, self.failed, self._gap = as_json, False, ""

    def reading(self, reading: Reading) -> None:
        print(reading.to_json() if self.as_json else self._gap + summarise(reading), flush=True)
        self._gap = "\n"

    def problem(self, message: str) -> None:
        print(printable(message), file=sys.stderr)
        self.failed = True

    @contextmanager
    def attempt(self, source: str) -> Iterator[None]:
        """Report a failure to read `source`, and go on."""
        try:
            yield
        except HivesightError as error:
            if self.as_json:
                print(json.dumps({"source": source, "error": error.to_dict()}), flush=True)
                self.failed = True
            else:
                self.problem(f"{source}: {error}")


@contextmanager
def fatal(status: int = 1) -> Iterator[None]:
    try:
        yield
    except HivesightError as error:
        print(printable(str(error)), file=sys.stderr)
        raise typer.Exit(status) from None
