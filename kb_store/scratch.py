"""Temporary folders that do not pile up, even where their owners are killed."""

import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from sparql.locks import locked

PREFIX = ".doser-scratch-"


@contextmanager
def scratch_folder(parent: Path | None = None) -> Iterator[Path]:
    """Yield a private folder in `parent` or in $TMPDIR, after sweeping there.

    A forked process holds it too. systemd-tmpfiles spares a held folder, however old.
    """
    parent, owner = parent or Path(tempfile.gettempdir()), os.getpid()
    sweep(parent)
    with ExitStack() as held:
        while not _hold(folder := Path(tempfile.mkdtemp(prefix=PREFIX, dir=parent)), held):
            continue
        try:
            yield folder
        finally:
            if os.getpid() == owner:  # a fork that exits passes through here too
                shutil.rmtree(folder, ignore_errors=True)


def sweep(parent: Path) -> None:
    """Remove the scratch folders that nobody holds any more."""
    for other in parent.glob(f"{PREFIX}*"):
        with suppress(OSError), locked(other, wait=False) as descriptor:
            if os.fstat(descriptor).st_uid == os.getuid():
                shutil.rmtree(other)


def _hold(folder: Path, held: ExitStack) -> bool:
    """Until it is locked, another process may take it for a leftover."""
    with suppress(FileNotFoundError):
        held.enter_context(locked(folder, shared=True))
    return folder.exists()
