"""Users' text in a CSV file."""

from collections.abc import Iterable


def _as_text(text: str) -> str:
    """A spreadsheet runs a cell that starts like a formula, and one set to semicolons also starts a cell after each."""
    parts = " ".join(text.split()).split(";")
    return ";".join("'" + part if part.lstrip(' "').startswith(("=", "+", "-", "@")) else part for part in parts)


def safe_row(row: Iterable[object]) -> list[object]:
    return [_as_text(cell) if isinstance(cell, str) else cell for cell in row]
