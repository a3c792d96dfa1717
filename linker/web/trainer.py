"""A server's builds, each in a process that tells of its steps in a file, and ends if its parent does.

A process forked from one that has written to Oxigraph would hang at its own first write.
"""

import json
import logging
import subprocess
import sys
import threading
from contextlib import suppress
from importlib.resources import as_file, files
from pathlib import Path

from kb_store.landing import written_whole
from linker.api import Linker
from linker.web.logs import log_to_standard_error
from sparql.children import end_with_parent, start_child
from sparql.errors import DoserError, StorageError
from sparql.locks import locked
from sparql.room import room_for

_STATE = "state.json"


def start(directory: Path) -> None:
    """Retrain a linker, unless that is under way."""
    folder = _folder(directory)
    with room_for(folder):
        (folder / "running").mkdir(parents=True, exist_ok=True)
        with locked(folder), suppress(BlockingIOError), locked(folder / "running", wait=False) as held:
            _tell(folder, step="Starting")
            # The trainer inherits the lock, so that it lasts exactly as long as the trainer does.
            trainer = start_child(__name__, directory, folder, pass_fds=[held])
            threading.Thread(target=_reap, args=[trainer], daemon=True).start()


def told(directory: Path) -> tuple[bool, dict[str, str]]:
    """Return whether a trainer runs, and the last `step` or `error` that one told, if it did not succeed."""
    folder = _folder(directory)
    try:
        with locked(folder), locked(folder / "running", wait=False):
            return False, _last_told(folder)
    except BlockingIOError:
        return True, _last_told(folder)
    except FileNotFoundError:
        return False, {}


def build_sample(scratch: Path) -> Path:
    with as_file(files("ontologies").joinpath("sample/kb.ttl")) as source:
        _reap(start_child(__name__, directory := scratch / "sample", scratch, source))
    if not directory.exists():
        raise StorageError(_last_told(scratch).get("error", "The sample's build was ended. Start again."))
    return directory


def _folder(directory: Path) -> Path:
    return directory / "results" / "training"


def _reap(trainer: subprocess.Popen[bytes]) -> None:
    with trainer:  # closes its pipe, which ends it if we are interrupted
        trainer.wait()


def _tell(folder: Path, **state: str) -> None:
    with written_whole(folder / _STATE) as file:
        file.write(json.dumps(state).encode())


def _last_told(folder: Path) -> dict[str, str]:
    try:
        return dict(json.loads((folder / _STATE).read_bytes()))
    except FileNotFoundError, ValueError, TypeError:
        return {}


def _main(directory: Path, folder: Path, *sources: Path) -> None:
    last_step = ""

    def progress(step: str, done: int = 0, total: int | None = None, /) -> None:
        nonlocal last_step
        if step != last_step:
            _tell(folder, step=(last_step := step))

    end_with_parent()
    outcome = {}
    try:
        Linker.build(directory, sources, progress=progress)
    except (DoserError, OSError) as error:
        outcome["error"] = str(error)
    with suppress(OSError):  # on a full disk, it then counts as interrupted
        _tell(folder, **outcome)


if __name__ == "__main__":
    log_to_standard_error()  # which is the server's, and must not show the stored texts
    logging.getLogger("gensim").setLevel(logging.ERROR)  # it warns of the rates that we set on purpose
    _main(*map(Path, sys.argv[1:]))
