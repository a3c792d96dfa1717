"""Writing a file that is never seen half done."""

import fcntl
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from sparql.errors import BusyError


@contextmanager
def written_whole(path: Path) -> Iterator[BinaryIO]:
    """Yield a draft that replaces `path` once it is synced. It keeps the old file's permissions and symlink.

    The draft's name is fixed, so the next writer takes over the one that a killed process left.
    """
    target = path.resolve()
    draft = target.with_name(f".{target.name}.partial")
    with draft.open("ab") as claim:
        if not _is_claimed(claim, draft):
            raise BusyError(f"Another command is writing {path}. Wait for it to end, or write elsewhere.")
        try:
            with draft.open("wb") as file:
                with suppress(FileNotFoundError):
                    draft.chmod(target.stat().st_mode)
                yield file
            os.fsync(claim.fileno())
            draft.replace(target)
        except BaseException:
            draft.unlink(missing_ok=True)
            raise


def _is_claimed(claim: BinaryIO, draft: Path) -> bool:
    try:
        fcntl.flock(claim, fcntl.LOCK_EX | fcntl.LOCK_NB)
        # Its last holder may have renamed it since it was opened here.
        return os.path.samestat(os.fstat(claim.fileno()), draft.stat())
    except BlockingIOError, FileNotFoundError:
        return False
