"""How the retraining stands, which every worker can see."""

from collections.abc import Callable

from linker.api import Linker
from linker.web import trainer
from linker.web.api.shapes.stored import Training

_INTERRUPTED = "The training was interrupted, and the linker is as it was. Start it again."


def state(current_linker: Callable[[], Linker]) -> Training:
    running, told = trainer.told(current_linker().directory)
    linker = current_linker()  # the one that a run which has just ended has left
    count, digest = linker.results.corrections()
    up_to_date = digest == linker.summary.corrections_digest
    error = None if running or up_to_date else told.get("error", _INTERRUPTED if told else None)
    return Training(running, told.get("step") if running else None, error, count, up_to_date)
