"""The limit on a request's size."""

from flask import Flask, request
from werkzeug.exceptions import RequestEntityTooLarge
from werkzeug.wsgi import get_input_stream

MEGABYTE = 1 << 20
MAX_DISCARDED_MB = 256


def limit_body(app: Flask, megabytes: float) -> None:
    max_bytes = int(megabytes * MEGABYTE)
    # Werkzeug silently cuts a chunked body at its limit. The byte to spare shows that it did.
    app.config.update(MAX_CONTENT_LENGTH=max_bytes + 1, MAX_FORM_MEMORY_SIZE=None)

    @app.before_request
    def refuse_large_body() -> None:
        if (request.content_length or len(request.get_data())) > max_bytes:
            _discard_body()
            raise RequestEntityTooLarge(
                f"The request body is over the limit of {megabytes:g} MB. Send less, or raise --max-body."
            )


def _discard_body() -> None:
    """Most clients read the reply only after sending everything, and would see a broken pipe instead."""
    body = get_input_stream(request.environ)
    for _ in range(MAX_DISCARDED_MB):
        if not body.read(MEGABYTE):
            break
