"""What every worker must know of a run."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from importlib.metadata import version
from pathlib import Path

from linker.api import Linker, LinkOptions
from linker.documents.naming import digest
from linker.documents.writing import Result
from sparql.errors import DoserError

Rendering = Callable[[Result], bytes]


class WorkerError(DoserError):
    """A worker cannot do its part of a run."""


@dataclass(frozen=True, slots=True)
class Job:
    directory: Path
    build: str
    options: LinkOptions
    output_format: str | Rendering
    store: bool

    def identity(self) -> str:
        """Two jobs with the same identity give the same output for the same input."""
        form = self.output_format
        name = form if isinstance(form, str) else f"{form.__module__}.{form.__qualname__}"
        return repr((self.build, sorted(self.options.items()), name, self.store and self.directory))


def build_of(linker: Linker) -> str:
    """A stage is named after its inputs. Its time tells it from one trained anew on the same inputs."""
    stages = linker.stages
    try:
        times = [(linker.directory / "stages" / stage).stat().st_mtime_ns for stage in stages]
    except FileNotFoundError:
        raise WorkerError(f"{linker.directory} has been rebuilt since it was opened. Start again.") from None
    return digest(repr((version("doser"), stages, times)).encode())


@lru_cache(maxsize=1)
def opened(directory: Path, build: str) -> Linker:
    """Return the linker for a worker. Once open, it outlasts a rebuild."""
    try:
        linker = Linker.open(directory)
    except DoserError as error:
        raise WorkerError(
            f"A worker cannot open {directory}. Give all workers the linker under this path. It says: {error}"
        ) from None
    if build_of(linker) != build:
        raise WorkerError(
            f"A worker found another build in {directory} than this run began with: the linker was rebuilt, "
            "or the worker has another release of DoSeR. Start again, with one release everywhere."
        )
    return linker
