"""TOML files, however an editor saved them."""

import json
import tomllib
from typing import Any

from hivesight_rules.errors import BadRequestError


def parse(data: bytes, what: str) -> dict[str, Any]:
    """The keys of a TOML file, or of the same as a JSON object. `what` names it in errors: "The edition file"."""
    lines = data.decode(json.detect_encoding(data), "replace").replace("\xa0", " ").splitlines()
    if not (text := "\n".join(lines)).strip():
        raise BadRequestError(f"{what} is empty.")
    try:
        return json.loads(text) if text.lstrip().startswith("{") else tomllib.loads(text)
    except RecursionError:
        raise BadRequestError(f"{what} is nested too deeply.") from None
    except ValueError as error:
        quoted = (f": {line.strip()[:60]}" for number, line in enumerate(lines, 1) if f"line {number}," in str(error))
        last = f": {lines[-1].strip()[:60]}" if "end of document" in str(error) else "."
        raise BadRequestError(f"{what} is not valid TOML. {error}{next(quoted, last)}") from None
