"""The headers that tell a browser what a reply may do, and who may frame it."""

from collections.abc import Collection

from flask import Flask, Response, request

from linker.web.origins import PREVIEW

POLICY = "default-src 'self'; img-src 'self' data:; object-src 'none'; base-uri 'none'; form-action 'self'"
# A policy cannot name an IPv6 address.
LOOPBACK_PAGES = [
    f"{scheme}://{host}:*" for scheme in ("http", "https") for host in ("localhost", "127.0.0.1")
]


def set_browser_policy(app: Flask, allowed_origins: Collection[str]) -> None:
    framers = " ".join(["'self'", *LOOPBACK_PAGES, *allowed_origins])

    @app.after_request
    def add_headers(response: Response) -> Response:
        headers = response.headers
        if request.endpoint == PREVIEW:
            policy = headers.get("Content-Security-Policy", POLICY)
            headers["Content-Security-Policy"] = f"frame-ancestors {framers}; {policy}"
        else:
            headers.setdefault("Content-Security-Policy", f"{POLICY}; frame-ancestors 'none'")
            headers["X-Frame-Options"] = "DENY"
        headers["X-Content-Type-Options"] = "nosniff"
        headers["Cross-Origin-Resource-Policy"] = "same-origin"
        # Our URLs may hold a text, a query or the look-up key.
        headers["Referrer-Policy"] = "same-origin"
        headers.setdefault("Cache-Control", "no-store")
        return response
