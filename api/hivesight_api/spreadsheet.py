"""Tables as CSV files that a spreadsheet opens safely."""

import csv
import io
from collections.abc import Iterable, Sequence
from typing import Any

from fastapi import Response

from hivesight_api.responses import attachment

CSV: dict[int | str, dict[str, Any]] = {200: {"content": {"text/csv": {}}}}


def _as_text(text: str) -> str:
    """A spreadsheet runs a cell that starts like a formula, and one set to semicolons also starts a cell after each."""
    parts = " ".join(text.split()).split(";")
    return ";".join("'" + part if part.lstrip(' "').startswith(("=", "+", "-", "@")) else part for part in parts)


def download(name: str, rows: Iterable[Sequence[object]]) -> Response:
    safe = ([_as_text(cell) if isinstance(cell, str) else cell for cell in row] for row in rows)
    csv.writer(text := io.StringIO()).writerows(safe)
    # The byte order mark makes Excel read the names as UTF-8.
    return Response(text.getvalue().encode("utf-8-sig", "replace"), media_type="text/csv", headers=attachment(name))
