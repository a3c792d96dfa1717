"""Who may call: without a token, only programs on this machine; and never another site's web page."""

import hmac
import ipaddress

from flask import request
from werkzeug.datastructures import WWWAuthenticate
from werkzeug.exceptions import Forbidden, Unauthorized


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"


def check_access(token: str | None) -> None:
    if token is None:
        _refuse_foreign_host()
    elif request.endpoint != "health":
        _require_token(token)
    origin = request.headers.get("Origin")
    if origin is not None and origin.partition("://")[2].lower() != request.host.lower():
        raise Forbidden(f"Requests from pages of another origin, here {origin!r}, are refused.")


def _refuse_foreign_host() -> None:
    """A web page can make its own name resolve to 127.0.0.1, but the name then shows in Host."""
    host = request.host
    name = host[1:].partition("]")[0] if host.startswith("[") else host.partition(":")[0]
    if not is_loopback(name):
        raise Forbidden(f"The host {host!r} is refused. Call localhost, or start the server with a token.")


def _require_token(token: str) -> None:
    scheme, _, given = request.headers.get("Authorization", "").partition(" ")
    if scheme.lower() != "bearer" or not hmac.compare_digest(given.strip().encode("latin-1"), token.encode()):
        raise Unauthorized(
            "This server needs its token. Send the header `Authorization: Bearer TOKEN`.",
            www_authenticate=WWWAuthenticate("bearer"),
        )
