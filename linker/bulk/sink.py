"""The output's bytes, compressed on several cores if its name asks for that."""

import io
from collections import deque
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from typing import BinaryIO

from kb_store.compression import compressing, plain_name

_LARGEST_BLOCK = 1 << 23
_MOST_THREADS = 16
"""Each needs about 100 MB for xz."""


class Sink:
    """Each block is compressed alone, so a file can be cut after any, and carried on.

    gzip, bzip2 and xz all read such blocks as one stream.
    """

    def __init__(self, out: BinaryIO, name: Path | None, cores: int) -> None:
        self._out = out
        self._name = name if name and plain_name(name).name != name.name else None
        self._block = bytearray()
        self._count = min(cores, _MOST_THREADS)
        self._threads = ThreadPoolExecutor(self._count)
        self._waiting: deque[Future[bytes]] = deque()
        self._is_empty = True

    def write(self, data: bytes) -> None:
        self._block += data
        if len(self._block) >= _LARGEST_BLOCK:
            self.end_block()

    def end_block(self) -> None:
        block, self._block = self._block, bytearray()
        if self._name is None:
            self._out.write(block)
            self._out.flush()
        elif block:
            self._is_empty = False
            self._waiting.append(self._threads.submit(_compressed, block, self._name))
            self._write_all_but(self._count)

    def flush(self) -> None:
        self._write_all_but(0)
        self._out.flush()

    def finish(self, *, is_whole_output: bool) -> None:
        self.end_block()
        if self._name and self._is_empty and is_whole_output:
            self._out.write(_compressed(self._block, self._name))
        self.flush()

    def close(self) -> None:
        self._threads.shutdown(cancel_futures=True)

    def _write_all_but(self, count: int) -> None:
        while len(self._waiting) > count:
            self._out.write(self._waiting.popleft().result())


def _compressed(block: bytearray, name: Path) -> bytes:
    with compressing(packed := io.BytesIO(), name) as out:
        out.write(block)
    return packed.getvalue()
