"""The names that the server goes by, its keys, and the links that carry them."""

import hmac
import ipaddress
import socket
from dataclasses import dataclass, field
from urllib.parse import quote, unquote, urlencode, urlsplit

from hivesight_api.http.network import Choice, addresses, is_loopback
from hivesight_api.store.guests import GuestLimits


def _address(host: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    try:
        return ipaddress.ip_address(host)
    except ValueError:
        return None


def _host_name(url: str) -> str:
    try:
        return (urlsplit(url).hostname or "").rstrip(".")
    except ValueError:
        return ""


@dataclass(frozen=True)
class Access:
    host: str = "127.0.0.1"
    token: str | None = None
    origins: list[str] = field(default_factory=list)
    port: int = 0
    https_port: int | None = None
    choice: Choice = field(default_factory=Choice)
    public_url: str | None = None  # as a browser spells it, with no slash at its end
    guests: GuestLimits | None = None  # if they are let in

    @property
    def prefix(self) -> str:
        """The sub-path that a proxy serves this under."""
        return unquote(urlsplit(self.public_url or "").path)

    def knows_origin(self, origin: str, host: str) -> bool:
        public = urlsplit(self.public_url or "")
        own = [f"{public.scheme}://{public.netloc}"] if self.public_url else []
        return origin.lower() in (f"http://{host.lower()}", f"https://{host.lower()}", *own, *self.origins)

    def knows_host(self, header: str) -> bool:
        """A website that points its own name at this machine must not pass for this server."""
        name = _host_name(f"//{header}")
        if self.public_url:  # a proxy may call it anything, and the token stands in such a website's way
            return True
        if is_loopback(name) or name in map(_host_name, self.origins):
            return True
        own = socket.gethostname().lower()
        names = self.host.lower(), own, own.partition(".")[0] + ".local"
        return self.token is not None and (_address(name) is not None or name in names)

    @property
    def spectator_key(self) -> str | None:
        """Opens the scores and nothing else."""
        return self.token and hmac.new(self.token.encode(), b"spectator", "sha256").hexdigest()[:24]

    def link(self, path: str, key: str | None = None, *, secure: bool = False, **query: str | int) -> str:
        """The address of a page, for another device. `secure` is for a page that films, which needs HTTPS."""
        scheme, port = ("https", self.https_port) if secure and self.https_port else ("http", self.port)
        parameters = urlencode(query | ({"token": key} if key else {}), quote_via=quote)
        root = f"{scheme}://{addresses(self.host, self.choice)[0]}:{port}"
        # Behind a proxy without HTTPS, only our own HTTPS port lets a phone film.
        if self.public_url and (scheme == "http" or self.public_url.startswith("https:")):
            root = self.public_url
        return f"{root}{path}?{parameters}".rstrip("?")

    def links(self) -> dict[str, str]:
        """They are plain HTTP, since OBS shows nothing under a self-signed certificate."""
        return {
            "home": self.link("/", self.token),
            "referee": self.link("/referee", self.token),
            "setup": self.link("/setup", self.token),
            "live": self.link("/live", self.spectator_key),
            "overlay": self.link("/overlay", self.spectator_key),
        }
