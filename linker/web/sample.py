"""The built-in sample, in a folder that is fit for a server that forks."""

import multiprocessing
import os
import shutil
import tempfile
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from pathlib import Path

from linker.api import Linker


@contextmanager
def temporary_sample() -> Iterator[Path]:
    owner = os.getpid()
    folder = Path(tempfile.mkdtemp(prefix="doser-"))
    try:
        # Built elsewhere: a process forked from one that has written to Oxigraph inherits RocksDB's
        # thread pool without its threads, and hangs at its own first write.
        with ProcessPoolExecutor(1, multiprocessing.get_context("fork")) as builder:
            builder.submit(_build_sample, folder / "sample").result()
        yield folder / "sample"
    finally:
        if os.getpid() == owner:  # a worker that exits passes through here too
            shutil.rmtree(folder)


def _build_sample(directory: Path) -> None:
    with Linker.sample() as sample:
        shutil.copytree(sample.directory, directory)
