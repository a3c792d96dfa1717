"""Each request as a line of the log and as figures. Both name its route's pattern, never its URL."""

import logging
import time
from collections.abc import Iterable
from http import HTTPMethod
from ipaddress import ip_address
from typing import Any
from wsgiref.types import StartResponse, WSGIEnvironment

from flask import Flask, Response, request
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import HTTPException

from linker.web.logs import OUR_LOGGER
from linker.web.metrics import Metrics

_REPLY, _FAULT = "doser.reply", "doser.fault"
_POLLED = ("/health", "/metrics")
_log = logging.getLogger(OUR_LOGGER)


class MonitoredFlask(Flask):
    def __init__(self, import_name: str) -> None:
        super().__init__(import_name, static_folder=None)
        self.metrics = Metrics()

    def wsgi_app(self, environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        started = time.perf_counter()
        try:
            with self.metrics.in_progress.track_inprogress():
                return super().wsgi_app(environ, start_response)
        finally:
            self._record(environ, time.perf_counter() - started)

    def process_response(self, response: Response) -> Response:
        route = request.url_rule.rule if request.url_rule else "none"
        request.environ[_REPLY] = route.replace(" ", ""), response.status_code, response.content_length
        return super().process_response(response)

    def handle_user_exception(self, e: Exception) -> HTTPException | ResponseReturnValue:
        request.environ[_FAULT] = type(e).__name__
        return super().handle_user_exception(e)

    def log_exception(self, exc_info: Any) -> None:
        """Flask's own message has the path, which may hold a document's key."""
        _log.error("A fault in the view %s", request.endpoint, exc_info=exc_info)

    def _record(self, environ: WSGIEnvironment, seconds: float) -> None:
        route, status, size = environ.get(_REPLY, ("none", 500, None))
        method = environ["REQUEST_METHOD"] if environ["REQUEST_METHOD"] in HTTPMethod.__members__ else "other"
        self.metrics.count_request(method, route, status, seconds)
        if route not in _POLLED or status != 200:
            _log.info(
                "client=%s method=%s route=%s status=%d ms=%.1f bytes=%s%s",
                *(_client(environ), method, route, status, 1000 * seconds, "-" if size is None else size),
                f" fault={environ[_FAULT]}" if _FAULT in environ else "",
            )


def _client(environ: WSGIEnvironment) -> str:
    """A forwarded address is text from a header."""
    try:
        return str(ip_address(environ.get("REMOTE_ADDR", "").partition("%")[0]))
    except ValueError:
        return "-"
