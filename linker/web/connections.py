"""A gunicorn worker with many threads, which no slow or silent caller can hold up."""

import ctypes
import platform
import socket
import struct
import sys
from contextlib import suppress
from typing import Any

from gunicorn.http.errors import LimitRequestLine
from gunicorn.util import close_graceful
from gunicorn.workers.gthread import ThreadWorker

from linker.web.settings import SILENT_SECONDS

# numpy lets go of the interpreter many times for one short text. Beside a thread that is busy with a
# book, each time would cost Python's usual 5 ms.
_SWITCH_SECONDS = 0.0005
_M_ARENA_MAX = -8  # from malloc.h
# gunicorn's own refusal is a page of HTML, and names no mend.
_TOO_LONG = "HTTP/1.1 414 URI Too Long\r\nConnection: close\r\nContent-Type: text/plain\r\n"


class PatientWorker(ThreadWorker):  # type: ignore[misc]
    def run(self) -> None:
        sys.setswitchinterval(_SWITCH_SECONDS)
        if platform.libc_ver()[0] == "glibc":
            # Threads would get heaps of their own, eight to a core, and each keeps what it once needed.
            ctypes.CDLL(None).mallopt(_M_ARENA_MAX, 2)
        super().run()

    def handle(self, conn: Any) -> Any:
        with suppress(OSError):  # the caller has gone already
            # Not `settimeout`, which gunicorn undoes.
            for option in (socket.SO_RCVTIMEO, socket.SO_SNDTIMEO):
                conn.sock.setsockopt(socket.SOL_SOCKET, option, struct.pack("ll", SILENT_SECONDS, 0))
        if not (is_kept := super().handle(conn)):
            # gunicorn would wait up to 2 s for the caller to close, in the one thread that accepts others.
            with suppress(OSError):
                close_graceful(conn.sock.dup())
                conn.sock.shutdown(socket.SHUT_RD)
        return is_kept

    def handle_error(self, req: Any, client: socket.socket, addr: Any, exc: Exception) -> None:
        if not isinstance(exc, LimitRequestLine):
            super().handle_error(req, client, addr, exc)
            return
        self.log.warning(f"Invalid request from ip={addr[0]}: the URL is too long")
        message = f"The URL is over the limit of {exc.max_size:,} bytes. Send its content in a POST's body.\n"
        with suppress(OSError):
            client.sendall(f"{_TOO_LONG}Content-Length: {len(message)}\r\n\r\n{message}".encode())
