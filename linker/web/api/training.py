"""Retraining for the service, in a process of its own. Every worker can see how it stands."""

import json
import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from linker.api import Linker
from linker.web.api.shapes.stored import Training
from sparql.locks import locked

_INTERRUPTED = "The training was interrupted, and the linker is as it was. Start it again."


def start(directory: Path) -> None:
    folder = _folder(directory)
    (folder / "running").mkdir(parents=True, exist_ok=True)
    with locked(folder), suppress(BlockingIOError), locked(folder / "running", wait=False) as held:
        (folder / "state.json").write_text(json.dumps({"step": "Starting"}))
        # The trainer inherits the lock, so that it lasts exactly as long as the trainer does.
        trainer = subprocess.Popen(
            [sys.executable, "-P", "-m", "linker.web.trainer", str(directory), str(folder / "state.json")],
            stdin=subprocess.PIPE,
            pass_fds=[held],
        )
        threading.Thread(target=_reap, args=[trainer], daemon=True).start()


def state(current_linker: Callable[[], Linker]) -> Training:
    folder, running, told = _folder(current_linker().directory), False, {}
    if (folder / "state.json").exists():
        with locked(folder):
            try:
                with locked(folder / "running", wait=False):
                    pass
            except BlockingIOError:
                running = True
            told = json.loads((folder / "state.json").read_bytes() or "{}")
    linker = current_linker()  # the one that a run which has just ended has left
    count, digest = linker.results.corrections()
    up_to_date = digest == linker.summary.corrections_digest
    error = None if running or up_to_date else told.get("error", _INTERRUPTED if told else None)
    return Training(running, told.get("step") if running else None, error, count, up_to_date)


def _reap(trainer: "subprocess.Popen[bytes]") -> None:
    trainer.wait()
    trainer.communicate()  # closes the pipe


def _folder(directory: Path) -> Path:
    return directory / "results" / "training"
