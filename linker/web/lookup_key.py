"""A way in for clients that take a URL and can send no header: OpenRefine, spacy-dbpedia-spotlight.

Such a URL ends up in project files and histories. So it holds a key that is derived from the token, does
not reveal it, and opens only the routes that look things up in the KB.
"""

import hmac
import re
from collections.abc import Iterable
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from flask import request

_GIVEN = "doser.lookup_key"
_PREFIX = re.compile(r"/key/([0-9a-f]+)(?=/)")


def lookup_key(token: str) -> str:
    return hmac.digest(token.encode(), b"doser look-up key", "sha256")[:16].hex()


def given_key() -> str:
    return str(request.environ.get(_GIVEN, ""))


def lookup_urls(token: str | None) -> dict[str, str]:
    root = request.url_root + (f"key/{lookup_key(token)}/" if token else "")
    return {"reconciliation": f"{root}reconcile", "spotlight": f"{root}rest"}


def under_key(application: WSGIApplication) -> WSGIApplication:
    """Make /key/KEY a part of the root, so that the URLs in a reconciliation manifest have it too."""

    def mounted(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        if prefix := _PREFIX.match(environ.get("PATH_INFO", "")):
            environ[_GIVEN] = prefix[1]
            environ["SCRIPT_NAME"] = environ.get("SCRIPT_NAME", "") + prefix[0]
            environ["PATH_INFO"] = environ["PATH_INFO"][prefix.end() :]
        return application(environ, start_response)

    return mounted
