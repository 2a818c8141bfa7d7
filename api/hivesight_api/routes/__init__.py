"""The routes under /v1. Each module here that has a `router` is served, and one with `NEEDS` gets what they name."""

import pkgutil
from collections.abc import Iterator
from dataclasses import dataclass
from importlib import import_module

from fastapi import APIRouter

from hivesight_api.needs import Needs

PREFIX = "/v1"


@dataclass(frozen=True)
class Module:
    router: APIRouter
    needs: Needs

    def patterns(self) -> Iterator[str]:
        """Every route and page of the module."""
        yield from self.needs.pages
        for route in self.router.routes:
            yield " ".join([*getattr(route, "methods", ["WS"]), PREFIX + getattr(route, "path")])  # noqa: B009


def modules() -> list[Module]:
    found = (vars(import_module(f"{__name__}.{module.name}")) for module in pkgutil.iter_modules(__path__))
    return [Module(names.get("router", APIRouter()), names.get("NEEDS", Needs())) for names in found]
