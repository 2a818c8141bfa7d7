"""What a field means, said once beside it for both a reader and a schema."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Means:
    """Goes into `Annotated`. pydantic calls the method, and so need not be imported here."""

    text: str

    def __get_pydantic_json_schema__(self, schema: object, handler: Callable[[Any], dict[str, Any]]) -> dict[str, Any]:
        return handler(schema) | {"description": self.text}
