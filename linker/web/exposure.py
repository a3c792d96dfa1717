"""To whom the service is open, and under which address: checked once, before anything listens."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from ipaddress import IPv4Network, IPv6Network, ip_network
from typing import Self
from urllib.parse import urlsplit

from linker.web.origins import is_loopback, origin_of
from linker.web.settings import TOKEN_VARIABLE
from sparql.errors import InputError

# No user name, query, wildcard, or character that means something in a header.
_PLAIN_URL = re.compile(r"https?://[\w.:\[\]-]+(?P<path>(/[A-Za-z0-9._~-]+)*)/?", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Exposure:
    token: str | None = field(default=None, repr=False)
    allowed_origins: tuple[str, ...] = ()
    """Besides the service's own."""
    public_url: str | None = None
    trusted_proxies: tuple[IPv4Network | IPv6Network, ...] = ()

    @classmethod
    def of(
        cls,
        token: str | None,
        *,
        host: str = "127.0.0.1",
        allowed_origins: Iterable[str] = (),
        public_url: str | None = None,
        trusted_proxies: Iterable[str] = (),
    ) -> Self:
        exposure = cls(
            token or None,
            tuple(map(_origin, allowed_origins)),
            None if public_url is None else _public_url(public_url),
            tuple(map(_network, trusted_proxies)),
        )
        is_proxied = exposure.public_url or exposure.trusted_proxies
        if not token and (is_proxied or not is_loopback(host)):
            raise InputError(
                f"{'A proxy' if is_proxied else f'--host {host}'} lets other machines read and write. "
                f"Set {TOKEN_VARIABLE} to a secret, which callers then send as a bearer token."
            )
        return exposure


# The next two do not quote a faulty URL, since it may hold a password.
def _origin(given: str) -> str:
    plain, origin = _PLAIN_URL.fullmatch(given), origin_of(given)
    if not plain or plain["path"] or not origin:
        raise InputError(
            "--allow-origin takes one site's scheme, host and port, such as https://refine.example:3333. "
            "Give no path, user name or wildcard, and repeat the option for more sites."
        )
    return origin


def _public_url(given: str) -> str:
    origin = origin_of(given)
    if not _PLAIN_URL.fullmatch(given) or not origin:
        raise InputError(
            "--public-url takes the address that callers use, such as https://example.org/doser. "
            "Give no user name or query, and only ASCII letters, digits and ._~- in the path."
        )
    return origin + urlsplit(given).path.rstrip("/")


def _network(given: str) -> IPv4Network | IPv6Network:
    try:
        return ip_network(given, strict=False)
    except ValueError:
        raise InputError(
            f"--trust-proxy cannot be {given!r}. Give the proxy's IP address or network, such as 127.0.0.1."
        ) from None
