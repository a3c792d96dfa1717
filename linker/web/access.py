"""Who may call: whoever has the token or, without one, only programs on this machine."""

import hmac

from flask import Flask, request
from werkzeug.datastructures import WWWAuthenticate
from werkzeug.exceptions import Forbidden, Unauthorized

from linker.web.lookup_key import given_key, lookup_key
from linker.web.origins import LOOKUP_BLUEPRINTS, is_loopback
from linker.web.settings import TOKEN_VARIABLE

# They hold nothing of the user's.
PUBLIC_VIEWS = ("health", "api.description", "page.index", "page.static")
PROXY_HEADERS = ("Forwarded", "Via", "X-Forwarded-For", "X-Forwarded-Host", "X-Forwarded-Proto", "X-Real-IP")


def guard_access(app: Flask, token: str | None) -> None:
    @app.before_request
    def check_caller() -> None:
        if token is None:
            _refuse_foreign_host()
            _refuse_proxy()
        elif request.endpoint not in PUBLIC_VIEWS:
            _require_credentials(token)


def _refuse_foreign_host() -> None:
    """A web page can make its own name resolve to 127.0.0.1, but the name then shows in Host."""
    host = request.host
    name = host[1:].partition("]")[0] if host.startswith("[") else host.partition(":")[0]
    if not is_loopback(name):
        raise Forbidden(f"The host {host!r} is refused. Call localhost, or start the server with a token.")


def _refuse_proxy() -> None:
    """Through a proxy on this machine, everybody would seem to call from loopback."""
    # With a bare proxy_pass, nginx adds no header. It shows by asking to close what HTTP/1.0 closes anyway.
    is_bare_nginx = (
        request.environ.get("SERVER_PROTOCOL") == "HTTP/1.0" and request.headers.get("Connection") == "close"
    )
    if is_bare_nginx or any(name in request.headers for name in PROXY_HEADERS):
        raise Forbidden(
            "This request came through a proxy, and the server has no token to tell callers apart. "
            f"Start it with {TOKEN_VARIABLE} set to a secret."
        )


def _require_credentials(token: str) -> None:
    scheme, _, given = request.headers.get("Authorization", "").partition(" ")
    if scheme.lower() == "bearer" and _matches(given.strip(), token):
        return
    mend = "Send the header `Authorization: Bearer TOKEN`."
    if request.blueprint in LOOKUP_BLUEPRINTS:
        if _matches(given_key(), lookup_key(token)):
            return
        mend += " For a client that cannot, GET /lookup-urls gives a URL that needs no header."
    raise Unauthorized(f"This server needs its token. {mend}", www_authenticate=WWWAuthenticate("bearer"))


def _matches(given: str, secret: str) -> bool:
    return hmac.compare_digest(given.encode("latin-1"), secret.encode())
