"""A request's parameters, read strictly: Werkzeug would turn bytes that are not UTF-8 into other text."""

from urllib.parse import parse_qsl

from flask import request
from werkzeug.datastructures import MultiDict

from sparql.errors import InputError

FORM = "application/x-www-form-urlencoded"


def decode_parameters(encoded: bytes) -> MultiDict[str, str]:
    try:
        return MultiDict(parse_qsl(encoded.decode(), keep_blank_values=True, errors="strict"))
    except UnicodeDecodeError as error:
        raise InputError(f"A parameter is not UTF-8 ({error.reason}). Encode it as UTF-8.") from None


def request_parameters() -> MultiDict[str, str]:
    """Those of the URL, and those of a posted URL-encoded form."""
    parameters = decode_parameters(request.query_string)
    if request.method == "POST" and request.mimetype == FORM:
        parameters.update(decode_parameters(request.get_data()))
    return parameters
