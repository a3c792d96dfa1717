"""The process that retrains a served linker. It tells of its steps in a file, and ends if the server does."""

import json
import os
import sys
import threading
from pathlib import Path

from linker.api import Linker
from linker.web.logs import log_to_standard_error
from sparql.errors import DoserError


def main(directory: Path, state: Path) -> None:
    last_step = ""

    def tell(**told: str) -> None:
        aside = state.with_suffix(".partial")
        aside.write_text(json.dumps(told))
        aside.replace(state)

    def progress(step: str, done: int = 0, total: int | None = None, /) -> None:
        nonlocal last_step
        if step != last_step:
            tell(step=(last_step := step))

    threading.Thread(target=_end_with_the_server, daemon=True).start()
    try:
        Linker.build(directory, progress=progress)
    except (DoserError, OSError) as error:
        tell(error=str(error))
    else:
        tell()


def _end_with_the_server() -> None:
    os.read(sys.stdin.fileno(), 1)
    os._exit(1)


if __name__ == "__main__":
    log_to_standard_error()  # which is the server's, and must not show the stored texts
    main(*map(Path, sys.argv[1:]))
