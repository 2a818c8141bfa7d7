"""The machine's addresses, and which of them a phone is likeliest to reach."""

import ipaddress
import re
from dataclasses import dataclass

from hivesight_api.store.database import Connection, Database

# Containers, virtual machines and VPNs, as Linux and macOS name their adapters and as Windows describes them.
_VIRTUAL = re.compile(
    r"^(docker|br-|veth|virbr|vmnet|vmenet|vboxnet|bridge|lx[cd]|incus|cni|podman|flannel|tun|tap|utun|wg|zt|ham|awdl)"
    r"|hyper-v|vethernet|virtualbox|vmware|parallels|wsl|vpn|wireguard|wintun|tailscale|zerotier|hamachi|nordlynx",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Address:
    host: str  # as a link spells it
    adapter: str = ""
    reachable: bool = True  # by a phone in the same room, as far as can be told from here


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"


def own_addresses(listening: str) -> list[Address]:
    """Where a browser can reach a server that listens there, the likeliest for a phone first."""
    if listening not in ("0.0.0.0", "::"):
        return [Address(f"[{listening}]" if ":" in listening else listening, reachable=not is_loopback(listening))]
    import ifaddr  # a browser has none

    names = {
        ipaddress.ip_address(ip.ip): adapter.nice_name
        for adapter in ifaddr.get_adapters()
        for ip in adapter.ips
        if isinstance(ip.ip, str)
    }
    hidden = {ip for ip, name in names.items() if ip.is_loopback or ip.is_link_local or _VIRTUAL.search(name)}
    # Among real adapters: home routers hand out 192.168 addresses, and larger networks mostly 10.
    ranked = sorted(names, key=lambda ip: (ip.is_loopback, ip in hidden, ip.packed[0] != 192, ip.packed[0] != 10, ip))
    return [Address(str(ip), names[ip], ip not in hidden) for ip in ranked]


@dataclass
class Choice:
    """The address that the organiser chose for links. It holds whenever the machine has it."""

    host: str | None = None

    @classmethod
    def kept_in(cls, database: Database) -> "Choice":
        with database.reading() as db:
            return cls(*db.execute("SELECT value FROM settings WHERE name = 'address'").fetchone() or ())

    def keep(self, db: Connection, host: str) -> None:
        db.execute("INSERT OR REPLACE INTO settings (name, value) VALUES ('address', ?)", [host])
        self.host = host


def addresses(listening: str, choice: Choice | None = None) -> list[str]:
    chosen = choice and choice.host
    return sorted((address.host for address in own_addresses(listening)), key=lambda host: host != chosen)
