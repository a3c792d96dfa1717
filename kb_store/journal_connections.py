"""Connections to a journal: one for each call, and used again only inside `kept_open`.

Closing the last one makes SQLite fold its log into the journal. That is slow, but it leaves an idle journal
as one file that no process holds, which may be copied, moved or replaced.
"""

import os
import sqlite3
import threading
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from kb_store.journal_file import faults_of, opened


class _Open(NamedTuple):
    db: sqlite3.Connection
    inode: int | None
    process: int


_guard = threading.Lock()
_keepers: Counter[Path] = Counter()
_idle: dict[Path, list[_Open]] = {}


@contextmanager
def kept_open(path: Path) -> Iterator[None]:
    """The blocks of many threads may overlap. The last to end closes the connections."""
    with _guard:
        _keepers[path] += 1
    try:
        yield
    finally:
        with _guard:
            _keepers[path] -= 1
            if not _keepers[path]:
                del _keepers[path]
                _close_idle(path)


@contextmanager
def connected(path: Path) -> Iterator[sqlite3.Connection]:
    with faults_of(path):
        connection = _take_idle(path) or _Open(opened(path), _inode(path), os.getpid())
        try:
            yield connection.db
        except BaseException:
            connection.db.close()
            raise
        with _guard:
            if path in _keepers and connection.process == os.getpid():
                _idle.setdefault(path, []).append(connection)
                return
        connection.db.close()


def _take_idle(path: Path) -> _Open | None:
    inode = _inode(path)
    with _guard:
        if (idle := _idle.get(path)) and idle[-1].inode == inode:
            return idle.pop()
        _close_idle(path)  # if there are any, their file was moved or replaced
        return None


def _inode(path: Path) -> int | None:
    try:
        return path.stat().st_ino
    except FileNotFoundError:
        return None


def _close_idle(path: Path) -> None:
    for connection in _idle.pop(path, ()):
        connection.db.close()


def _before_fork() -> None:
    """A child would believe that it held the locks of an open connection, and it does not."""
    _guard.acquire()
    for path in list(_idle):
        _close_idle(path)


os.register_at_fork(before=_before_fork, after_in_parent=_guard.release, after_in_child=_guard.release)
