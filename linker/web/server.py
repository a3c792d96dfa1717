"""The application on gunicorn."""

import logging
import math
import signal
import socket
from collections.abc import Callable
from typing import Any

from flask import Flask
from gunicorn.app.base import BaseApplication
from gunicorn.arbiter import Arbiter
from gunicorn.glogging import Logger

from linker.web.connections import PatientWorker
from linker.web.logs import log_to_standard_error
from linker.web.monitoring import MonitoredFlask
from linker.web.scratch import FigureFiles
from linker.web.settings import THREADS_PER_WORKER
from sparql.errors import InputError

LONGEST_REQUEST_LINE = 8190  # the most that gunicorn allows, short of no limit
STOP_SIGNALS = (signal.SIGTERM, signal.SIGINT, signal.SIGQUIT)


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
        self,
        app: MonitoredFlask,
        listener: socket.socket,
        figures: FigureFiles,
        *,
        workers: int,
        stop_seconds: float,
        on_ready: Callable[[], None],
    ) -> None:
        self._app, self._figures = app, figures
        self._settings = {
            "bind": f"fd://{listener.detach()}",
            "workers": workers,
            "worker_class": _Worker,
            "threads": THREADS_PER_WORKER,
            "limit_request_line": LONGEST_REQUEST_LINE,
            "graceful_timeout": math.ceil(stop_seconds),
            "logger_class": _Logger,
            "loglevel": "warning",
            "forwarded_allow_ips": "",  # by default, gunicorn believes any caller on loopback
            "pre_fork": figures.assign_seat,
            "post_fork": figures.take_seat,
            "child_exit": lambda _arbiter, worker: self._note_exit(worker),
            "control_socket_disable": True,
            "when_ready": lambda _arbiter: on_ready(),
        }
        super().__init__()

    def load_config(self) -> None:
        for name, value in self._settings.items():
            self.cfg.set(name, value)

    def load(self) -> Flask:
        return self._app

    def run(self) -> None:
        log_to_standard_error()
        _Arbiter(self).run()

    def _note_exit(self, worker: Any) -> None:
        self._figures.vacate_seat(worker)
        self._app.metrics.worker_exits.inc()


class _Arbiter(Arbiter):  # type: ignore[misc]
    def handle_int(self) -> None:
        """Ctrl-C lets requests finish, as SIGTERM does. gunicorn takes a second one for a stop at once."""
        self.handle_term()

    def spawn_worker(self) -> Any:
        """A stop that reached a new worker before it had its own handlers would be lost, so it waits."""
        signal.pthread_sigmask(signal.SIG_BLOCK, STOP_SIGNALS)
        try:
            return super().spawn_worker()
        finally:
            signal.pthread_sigmask(signal.SIG_UNBLOCK, STOP_SIGNALS)


class _Worker(PatientWorker):
    def init_signals(self) -> None:
        super().init_signals()
        # A terminal sends Ctrl-C to every process. The queries' processes inherit this setting.
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        signal.pthread_sigmask(signal.SIG_UNBLOCK, STOP_SIGNALS)

    def is_parent_alive(self) -> bool:
        """An orphan finishes its requests, but takes no more, and frees the port for the next server."""
        if not (is_alive := bool(super().is_parent_alive())):
            self.alive = False
            self.set_accept_enabled(False)
            for listener in self.sockets:
                listener.close()
        return is_alive


class _Logger(Logger):  # type: ignore[misc]
    def setup(self, cfg: Any) -> None:
        super().setup(cfg)
        self.error_log.handlers = list(logging.root.handlers)
