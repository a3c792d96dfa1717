"""Faults as HTTP replies: a fitting status, and the message in plain text."""

from flask import Blueprint, Flask, Response
from werkzeug.exceptions import HTTPException

from sparql.errors import (
    BusyError,
    DoserError,
    InputError,
    NotFoundError,
    QueryFormatError,
    QueryLimitError,
    TooLargeError,
)
from sparql.room import NoRoomError

STATUSES = {
    QueryFormatError: 406,
    NotFoundError: 404,
    TooLargeError: 413,
    InputError: 400,
    QueryLimitError: 422,
    BusyError: 503,
    NoRoomError: 507,
}


def refuse_in_plain_text(routes: Flask | Blueprint) -> None:
    routes.register_error_handler(DoserError, _explain_fault)
    routes.register_error_handler(HTTPException, _explain_status)


def status_of(error: DoserError) -> tuple[int, list[tuple[str, str]]]:
    """The status and the headers of the reply that reports `error`."""
    status = next((status for kind, status in STATUSES.items() if isinstance(error, kind)), 500)
    return status, [("Retry-After", "5")] if isinstance(error, BusyError) else []


def _explain_fault(error: DoserError) -> Response:
    return _plain(str(error), *status_of(error))


def _explain_status(error: HTTPException) -> Response:
    return _plain(error.description or error.name, error.code or 500, error.get_headers())


def _plain(message: str, status: int, headers: list[tuple[str, str]]) -> Response:
    # A message may quote input, and input may hold half a surrogate pair.
    return Response(f"{message}\n".encode(errors="backslashreplace"), status, headers, mimetype="text/plain")
