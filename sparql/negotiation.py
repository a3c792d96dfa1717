"""Choose a media type by the request's Accept header."""

from collections.abc import Mapping

from flask import request
from werkzeug.datastructures import MIMEAccept


def negotiate(offers: Mapping[str, str]) -> tuple[str, str] | tuple[None, None]:
    """Return the best of the offered media types, and the format that it maps to. Ties go to the first."""
    # Werkzeug would not match `text/turtle;charset=utf-8` with `text/turtle`.
    accepted = [(value.partition(";")[0].strip(), quality) for value, quality in request.accept_mimetypes]
    media_type = MIMEAccept(accepted or [("*/*", 1)]).best_match(offers)
    return (None, None) if media_type is None else (media_type, offers[media_type])
