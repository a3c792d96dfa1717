"""The built-in sample, built in a way that is fit for a server that forks."""

import multiprocessing
import shutil
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from linker.api import Linker


def build_sample(directory: Path) -> Path:
    # Built elsewhere: a process forked from one that has written to Oxigraph inherits RocksDB's
    # thread pool without its threads, and hangs at its own first write.
    with ProcessPoolExecutor(1, multiprocessing.get_context("fork")) as builder:
        builder.submit(_build, directory).result()
    return directory


def _build(directory: Path) -> None:
    with Linker.sample() as sample:
        shutil.copytree(sample.directory, directory)
