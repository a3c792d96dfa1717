"""A request's body is received whole, and within its limit, before any work on it starts."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from tempfile import SpooledTemporaryFile, gettempdir
from typing import IO

from flask import Flask, g, request
from werkzeug.exceptions import BadRequest, HTTPException, RequestEntityTooLarge, RequestTimeout
from werkzeug.wsgi import get_input_stream

from linker.documents.limits import check_limit
from linker.web.settings import SILENT_SECONDS
from sparql.limits import MEGABYTE
from sparql.parameters import FORM
from sparql.room import room_for

MAX_FIELDS = 10_000
_CHUNK = 1 << 16
_DISCARDED_CHUNKS = 256 * MEGABYTE // _CHUNK
_CUT_SHORT = "The request body ended before it was complete. Send it again."


def limit_body(app: Flask, megabytes: float) -> None:
    max_bytes = int(megabytes * MEGABYTE)
    app.config.update(MAX_FORM_MEMORY_SIZE=None, MAX_FORM_PARTS=MAX_FIELDS)

    def too_large(rest: Iterator[bytes]) -> RequestEntityTooLarge:
        # Most clients read the reply only after sending everything, and would see a broken pipe instead.
        with suppress(HTTPException):
            all(islice(rest, _DISCARDED_CHUNKS))
        return RequestEntityTooLarge(
            f"The request body is over the limit of {megabytes:g} MB. Send less, or raise --max-body."
        )

    @app.before_request
    def receive_body() -> None:
        chunks, fields, is_form = _chunks(), 1, request.mimetype == FORM
        if (request.content_length or 0) > max_bytes:
            raise too_large(chunks)
        # On disk, so that uploads that are slow, or wait for their turn, take no memory.
        body: IO[bytes] = SpooledTemporaryFile(MEGABYTE)  # noqa: SIM115
        g.body = request.stream = body
        with room_for(gettempdir()):
            for chunk in chunks:
                if body.tell() + len(chunk) > max_bytes:
                    raise too_large(chunks)
                body.write(chunk)
                fields += chunk.count(b"&") if is_form else 0
            g.body_size = body.tell()
            body.seek(0)
        if g.body_size < (request.content_length or 0):
            raise BadRequest(_CUT_SHORT)
        check_limit(fields, MAX_FIELDS, "The form", "fields", "Write each & in a value as %26")

    @app.teardown_request
    def drop_body(_: BaseException | None) -> None:
        if "body" in g:
            with suppress(OSError):
                g.pop("body").close()


def _chunks() -> Iterator[bytes]:
    stream = get_input_stream(request.environ)
    try:
        while chunk := stream.read(_CHUNK):
            yield chunk
    except BlockingIOError:
        raise RequestTimeout(f"Nothing of the body came for {SILENT_SECONDS} s. Send it again.") from None
    except OSError:
        raise BadRequest(_CUT_SHORT) from None
