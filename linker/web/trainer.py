"""The process that retrains a served linker. It tells of its steps in a file, and ends if the server does."""

import json
import sys
from pathlib import Path

from linker.api import Linker
from linker.building.processes import end_with_parent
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

    end_with_parent()
    try:
        Linker.build(directory, progress=progress)
    except (DoserError, OSError) as error:
        tell(error=str(error))
    else:
        tell()


if __name__ == "__main__":
    log_to_standard_error()  # which is the server's, and must not show the stored texts
    main(*map(Path, sys.argv[1:]))
