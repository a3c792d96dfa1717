"""Which web pages may call the service, and the CORS headers that tell their browsers so."""

import ipaddress
import reprlib
from collections.abc import Collection
from urllib.parse import urlsplit

from flask import Flask, Response, request
from werkzeug.exceptions import Forbidden

PREVIEW = "reconciliation.preview"
# A link may lead to these from anywhere. Opening them changes nothing, and shows the other page nothing.
LINKABLE = ("page.index", "reconciliation.view", PREVIEW)
# They show the KB, and neither show nor change what is stored.
LOOKUP_BLUEPRINTS = ("reconciliation", "spotlight")
DEFAULT_PORTS = {"http": 80, "https": 443}


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"


def origin_of(url: str) -> str | None:
    """The origin as a browser writes it, if `url` is an HTTP URL."""
    try:
        parts = urlsplit(url)
        host, port = (parts.hostname or "").encode("idna").decode(), parts.port
    except ValueError:
        return None
    if parts.scheme not in DEFAULT_PORTS or not host:
        return None
    name = f"[{host}]" if ":" in host else host
    return f"{parts.scheme}://{name}" + ("" if port in (None, DEFAULT_PORTS[parts.scheme]) else f":{port}")


def refuse_foreign_pages(app: Flask, allowed: Collection[str]) -> None:
    """This holds with a token too, because a proxy may add the token to whatever a browser sends."""

    def is_welcome(url: str) -> bool:
        origin = origin_of(url)
        if origin is None:
            return False
        parts = urlsplit(origin)
        # The scheme is not compared: behind a TLS proxy, ours may be unknown.
        if origin in allowed or parts.netloc == request.host.lower():
            return True
        # OpenRefine's page is on loopback, but so is any downloaded page that a notebook server shows.
        return is_loopback(parts.hostname or "") and request.blueprint in LOOKUP_BLUEPRINTS

    @app.before_request
    def check_page() -> Response | None:
        page = request.origin if request.origin is not None else _page_that_sent_no_origin()
        if page is not None and not is_welcome(page):
            raise Forbidden(
                f"Requests from pages of another origin, here {reprlib.repr(origin_of(page) or 'null')}, "
                "are refused. To let that origin in, start the server with --allow-origin."
            )
        if request.method == "OPTIONS" and request.origin and request.access_control_request_method:
            return _preflight()
        return None

    @app.after_request
    def share_with_page(response: Response) -> Response:
        response.vary.add("Origin")
        if request.origin and is_welcome(request.origin):
            response.headers["Access-Control-Allow-Origin"] = request.origin
            response.headers["Access-Control-Expose-Headers"] = "*"
        return response


def _page_that_sent_no_origin() -> str | None:
    """Links, images, scripts and frames send no Origin. A page can hide its Referer, but not forge it."""
    if request.method == "GET" and request.endpoint in LINKABLE:
        return None
    site = request.headers.get("Sec-Fetch-Site")
    if site in ("same-origin", "none"):
        return None
    return request.referrer or (None if site is None else "null")


def _preflight() -> Response:
    """A browser sends it without the token."""
    headers = {
        "Access-Control-Allow-Methods": "GET, POST, PUT, PATCH, DELETE",
        "Access-Control-Allow-Headers": "Authorization, *",  # the wildcard does not cover Authorization
        "Access-Control-Allow-Private-Network": "true",
        "Access-Control-Max-Age": "600",
    }
    return Response(status=204, headers=headers)
