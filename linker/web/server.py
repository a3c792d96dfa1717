"""The application on gunicorn."""

import socket
from collections.abc import Callable

from flask import Flask
from gunicorn.app.base import BaseApplication

from linker.web.settings import THREADS_PER_WORKER
from sparql.errors import InputError

LONGEST_REQUEST_LINE = 8190  # the most that gunicorn allows, short of no limit


def listen(host: str, port: int) -> socket.socket:
    """Bind here, because gunicorn would retry a busy port for five seconds and then log the cause."""
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        raise InputError(
            f"Cannot listen on {host}, port {port}: {error.strerror}. Choose another --port or --host."
        ) from None


def url_of(listener: socket.socket) -> str:
    host, port, *_ = listener.getsockname()
    return f"http://[{host}]:{port}/" if ":" in host else f"http://{host}:{port}/"


class Server(BaseApplication):  # type: ignore[misc]
    """`run` ends by raising SystemExit, in the calling process and in each worker forked from it."""

    def __init__(
        self, app: Flask, listener: socket.socket, *, workers: int, on_ready: Callable[[], None]
    ) -> None:
        self._app = app
        self._settings = {
            "bind": f"fd://{listener.detach()}",
            "workers": workers,
            "worker_class": "gthread",
            "threads": THREADS_PER_WORKER,
            "limit_request_line": LONGEST_REQUEST_LINE,
            "loglevel": "warning",
            "control_socket_disable": True,
            "when_ready": lambda _arbiter: on_ready(),
        }
        super().__init__()

    def load_config(self) -> None:
        for name, value in self._settings.items():
            self.cfg.set(name, value)

    def load(self) -> Flask:
        return self._app
