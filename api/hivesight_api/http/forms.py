"""What a request says. A name that is not known is refused with the nearest that is, and never passed over."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from difflib import get_close_matches
from typing import Annotated, Any, Self, get_args, get_origin

from fastapi import Depends, Path, Query
from fastapi.dependencies.models import Dependant
from pydantic import BaseModel, ConfigDict, ValidationError, model_validator
from starlette.requests import HTTPConnection

from hivesight_api.store.paging import Page
from hivesight_rules.errors import BadRequestError

_LONGEST_NAME = 40  # as it is quoted
_NOTHING = (b"", b"{}", b"null")  # what clients send where they have no body


def invalid(problems: Sequence[Any]) -> str:
    """The first few of pydantic's complaints, each with the field that it is about."""
    return " ".join(f"{'.'.join(map(str, each['loc']))[:80]}: {each['msg'][:200]}." for each in problems[:3])


def refuse_unknown(given: Iterable[str], known: Collection[str], kind: str) -> None:
    if (unknown := next((name for name in given if name not in known), None)) is None:
        return
    name = unknown[:_LONGEST_NAME]
    nearest = get_close_matches(name.lower(), known, 1, cutoff=0.5)
    advice = f"Did you mean {nearest[0]!r}?" if nearest else f"This takes: {', '.join(known) or 'none'}."
    raise BadRequestError(f"There is no {kind} {name!r}. {advice}", reason="unknown-name")


def _is_list(kind: Any) -> bool:
    return get_origin(kind) is list or any(map(_is_list, get_args(kind)))


def gathered(pairs: Iterable[tuple[str, str]], kinds: dict[str, Any]) -> dict[str, Any]:
    """Only a list's name may come with several values."""
    values: dict[str, Any] = {}
    for name, value in pairs:
        if _is_list(kinds.get(name)):
            values.setdefault(name, []).append(value)
        elif values.setdefault(name, value) != value:
            raise BadRequestError(f"{name!r} is given twice, with two values.")
    return values


class Form(BaseModel):
    model_config = ConfigDict(extra="forbid")

    @classmethod
    def kinds(cls) -> dict[str, Any]:
        return {field.alias or name: field.annotation for name, field in cls.model_fields.items()}

    @model_validator(mode="before")
    @classmethod
    def _known_fields(cls, data: object) -> object:
        if isinstance(data, dict):
            refuse_unknown(data, cls.kinds(), "field")
        return data

    @classmethod
    def from_text(cls, pairs: Iterable[tuple[str, str]]) -> Self:
        """From a query's parameters and a multipart form's fields."""
        try:
            return cls.model_validate(gathered(pairs, cls.kinds()))
        except ValidationError as error:
            raise BadRequestError(invalid(error.errors())) from None

    def values(self) -> dict[str, Any]:
        """The fields that were given."""
        return {name: getattr(self, name) for name in self.model_fields_set}

    def given(self) -> dict[str, Any]:
        """The same as JSON."""
        return self.model_dump(mode="json", exclude_unset=True)


def _parameters(dependant: Dependant) -> Iterator[tuple[str, Any]]:
    for parameter in dependant.query_params:
        kind = parameter.field_info.annotation
        is_form = isinstance(kind, type) and issubclass(kind, Form)
        yield from kind.kinds().items() if is_form else [(parameter.alias, kind)]  # type: ignore[union-attr]
    for inner in dependant.dependencies:
        yield from _parameters(inner)


def refuse_slips(connection: HTTPConnection, body: bytes) -> None:
    """What its route would pass over: a parameter that it does not know, or a body where it takes none."""
    route, pairs = connection.scope["route"], connection.query_params.multi_items()
    refuse_unknown(dict(pairs), kinds := dict(_parameters(route.dependant)), "parameter")
    gathered(pairs, kinds)
    if body.strip() not in _NOTHING and not (route.body_field or route.openapi_extra):
        known = ", ".join(kinds) or "none"
        raise BadRequestError(f"This route takes no body. Its parameters go in the query, and are: {known}.")


async def _page(
    limit: Annotated[int, Query(ge=1, le=100)] = 20,
    before: Annotated[int | None, Query(ge=0, le=2**53, description="The `cursor` of the last item seen.")] = None,
    offset: Annotated[int, Query(ge=0, le=10**9, description="New items shift it, so page by `before`.")] = 0,
) -> Page:
    return Page(limit, before, offset)


Paged = Annotated[Page, Depends(_page)]
Number = Annotated[int, Path(ge=0, lt=2**31)]
Version = Annotated[int | None, Query(ge=0, description="The version that was seen. If it is stale, 409.")]


async def _anew(
    at: Annotated[str, Query(description="Any text. A new one makes a browser fetch it again.")] = "",
) -> None:
    """A browser keeps a picture by its address for as long as the page is open."""


CHANGING = Depends(_anew)  # of a route that answers with a picture
