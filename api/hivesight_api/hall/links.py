"""The links of the pages, their QR codes, and the address that they carry."""

from typing import Annotated

from fastapi import APIRouter, Response
from pydantic import BaseModel, Field

from hivesight_api.hall.hall import InHall
from hivesight_api.http.forms import CHANGING, Form
from hivesight_api.http.keys import Asking
from hivesight_api.http.network import Address, addresses, own_addresses
from hivesight_api.http.responses import qr_code, sends
from hivesight_api.http.rights import OWNER
from hivesight_api.service import Shared
from hivesight_rules.errors import BadRequestError, NotFoundError

router = APIRouter(prefix="/v1", tags=["links"], dependencies=OWNER)


class Addresses(BaseModel):
    host: Annotated[str, Field(description="The one that links carry.")]
    reachable: Annotated[bool, Field(description="Whether a phone is likely to reach it.")]
    addresses: list[Address]


class ChosenAddress(Form):
    host: Annotated[str, Field(max_length=260)]


@router.get("/links")
def get_links(caller: Asking, hall: InHall) -> dict[str, str]:
    """The addresses of the pages for spectators, for OBS and for a phone's camera, each with the key that it needs."""
    waiting_first = sorted(
        (each for each in hall.tables if each.phone), key=lambda each: each.condition.status == "live"
    )
    camera = waiting_first[0].link(caller) if waiting_first else caller.access.link("/camera", secure=True)
    return caller.access.links() | {"camera": camera}


@router.get("/links/{page}", dependencies=[CHANGING], **sends("image/svg+xml"))
def get_link_code(page: str, caller: Asking, hall: InHall) -> Response:
    """One of those addresses as a QR code."""
    if not (link := get_links(caller, hall).get(page)):
        raise NotFoundError("There is no such page.")
    return qr_code(link)


@router.get("/addresses")
def list_addresses(caller: Asking) -> Addresses:
    """The machine's addresses that the server listens on, the likeliest for a phone first."""
    access = caller.access
    if access.public_url:
        return Addresses(host=access.public_url, reachable=True, addresses=[])
    own, host = own_addresses(access.host), addresses(access.host, access.choice)[0]
    return Addresses(host=host, reachable=next(each.reachable for each in own if each.host == host), addresses=own)


@router.put("/addresses")
def choose_address(chosen: ChosenAddress, caller: Asking, service: Shared) -> Addresses:
    """Choose the one that links and QR codes carry. It is kept over a restart."""
    if chosen.host not in addresses(caller.access.host):
        raise BadRequestError("The server does not listen on that address.")
    with service.writing() as db:
        caller.access.choice.keep(db, chosen.host)
    return list_addresses(caller)
