"""A request's parameters, read strictly: Werkzeug would turn bytes that are not UTF-8 into other text."""

import re
from urllib.parse import unquote_to_bytes

from flask import request
from werkzeug.datastructures import MultiDict

from sparql.errors import InputError

FORM = "application/x-www-form-urlencoded"
_PIECE = re.compile(rb"(?s).{1,65536}[^%]*")


def decode_parameters(encoded: bytes) -> MultiDict[str, str]:
    try:
        pairs = (field.partition(b"=") for field in encoded.split(b"&") if field)
        return MultiDict((_unquoted(name), _unquoted(value)) for name, _, value in pairs)
    except UnicodeDecodeError as error:
        raise InputError(f"A parameter is not UTF-8 ({error.reason}). Encode it as UTF-8.") from None


def request_parameters() -> MultiDict[str, str]:
    """Those of the URL, and those of a posted URL-encoded form."""
    parameters = decode_parameters(request.query_string)
    if request.method == "POST" and request.mimetype == FORM:
        parameters.update(decode_parameters(request.get_data()))
    return parameters


def _unquoted(encoded: bytes) -> str:
    """In pieces that end before a %: given the whole, urllib takes 17 bytes for each of its bytes."""
    return b"".join(map(unquote_to_bytes, _PIECE.findall(encoded.replace(b"+", b" ")))).decode()
