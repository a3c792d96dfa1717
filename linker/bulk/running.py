"""`link_corpus`, from its arguments to its tally."""

import io
import logging
import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, closing
from itertools import islice
from pathlib import Path
from typing import BinaryIO, Unpack

from kb_store.compression import plain_suffix
from kb_store.progress import Progress, silent
from linker.api import File, Linker, LinkOptions
from linker.bulk.batches import Batch, Batches, Input, can_be_read_again, size_of
from linker.bulk.draft import Checkpoint, Draft, file_draft, stream_draft
from linker.bulk.job import Job, Rendering, build_of
from linker.bulk.run import Run
from linker.bulk.sink import Sink
from linker.bulk.tally import Tally
from linker.bulk.workers import linked_batches
from linker.documents.destination import STANDARD_INPUT, check_destination, is_device
from linker.documents.formats import ANY_FORMAT_OF_SUFFIX, DELIMITED_FORMATS, OUTPUT_FORMATS
from linker.documents.model import Document
from linker.documents.tables.model import LinkedTable
from linker.documents.writing import unknown_format
from sparql.children import cores
from sparql.errors import InputError

Report = Callable[[str], None]
_FORMATS = (*OUTPUT_FORMATS, *DELIMITED_FORMATS)
_LOG = logging.getLogger("doser")


def link_corpus(
    linker: Linker,
    inputs: Input | Iterable[Input],
    output: File | BinaryIO,
    *,
    output_format: str | Rendering | None = None,
    input_format: str | None = None,
    store: bool = False,
    workers: int | None = None,
    scheduler: str | None = None,
    progress: Progress = silent,
    report: Report = _LOG.warning,
    **options: Unpack[LinkOptions],
) -> Tally:
    """Link files, folders, binary streams or Documents, and write the results in the same order.

    The work is shared by `workers` processes, by default one a core, or by the Dask cluster of `scheduler`.
    A bad document is skipped, and `report` hears why. If `output` is a path, the same call carries on
    after an interruption. `output_format` is a name, or an importable function from a result to bytes.
    """
    if workers is not None and scheduler:
        raise InputError("--workers is for this machine, and a cluster has its own. Leave one option out.")
    if workers is not None and workers < 1:
        raise InputError(f"{workers} workers link nothing. Use 1 or more.")
    is_one = isinstance(inputs, str | os.PathLike | io.IOBase | Document | LinkedTable)
    several: Iterable[Input] = [inputs] if is_one else inputs  # type: ignore[assignment, list-item]
    path = Path(output) if isinstance(output, str | os.PathLike) else None
    output_format = output_format or ANY_FORMAT_OF_SUFFIX.get(plain_suffix(path) if path else "", "jsonl")
    if isinstance(output_format, str) and output_format not in _FORMATS:
        raise unknown_format(_FORMATS, output_format)
    linker.link_all([], **options)  # refuses bad options before anything is touched
    job = Job(linker.directory, build_of(linker), options, output_format, store)
    count = workers or cores()
    with ExitStack() as stack:
        if isinstance(output, str | os.PathLike) and not is_device(Path(output)):
            several = _checked(several, Path(output), linker.directory)
            draft = stack.enter_context(file_draft(Path(output), report))
        else:
            out = (
                stack.enter_context(Path(output).open("wb"))
                if isinstance(output, str | os.PathLike)
                else output
            )
            draft = stack.enter_context(stream_draft(out))
        if store:
            stack.enter_context(linker.results.kept_open())
        total = size_of(several)
        state, batches = _resumed(draft, job, several, input_format, progress, report)
        run = Run(
            linker, job, draft, stack.enter_context(closing(Sink(draft.out, path, count))), state, report
        )
        answers = stack.enter_context(
            closing(linked_batches(linker, job, batches, count, scheduler, progress))
        )
        for batch, linked in answers:
            run.take(batch, linked, progress)
            progress(f"Linking ({state.tally.documents:,} done)", batch.position, total)
        run.finish()
    return state.tally


def _checked(inputs: Iterable[Input], output: Path, directory: Path) -> Iterable[Input]:
    """Refuse an output that would replace an input. Those of a generator are checked as they come."""

    def files(given: Input) -> list[Path]:
        name = given if isinstance(given, str | os.PathLike) else getattr(given, "name", None)
        return (
            [STANDARD_INPUT if name == "<stdin>" else Path(name)]
            if isinstance(name, str | os.PathLike)
            else []
        )

    def checked(given: Input) -> Input:
        if found := files(given):
            check_destination(output, directory, found)
        return given

    known = inputs if isinstance(inputs, Sequence) else ()
    check_destination(output, directory, (file for given in known for file in files(given)))
    return known or map(checked, inputs)


def _resumed(
    draft: Draft,
    job: Job,
    inputs: Iterable[Input],
    input_format: str | None,
    progress: Progress,
    report: Report,
) -> tuple[Checkpoint, Iterator[Batch]]:
    """Return where to go on from, and the batches after that.

    The finished part is read again, though not linked: only its content shows that it is the same.
    """
    saved = draft.saved()
    if saved and saved.job == job.identity():
        batches = iter(Batches(inputs, input_format))
        for number, batch in enumerate(islice(batches, saved.batches), start=1):
            progress("Checking the finished part", number, saved.batches)
            if (number, batch.digest) == (saved.batches, saved.digest):
                report(f"Resuming after {saved.tally.documents:,} documents.")
                draft.go_back(saved)
                return saved, batches
        if not can_be_read_again(inputs):
            draft.go_back(None)
            raise InputError(
                "The input differs from that of the interrupted run, and was used up in finding that out. "
                "That run's output has been dropped: send the input again, to start over."
            )
    if saved:
        changed = "input" if saved.job == job.identity() else "options or the linker"
        report(f"Starting over: the {changed} changed since the interrupted run.")
    draft.go_back(None)
    return Checkpoint(job.identity()), iter(Batches(inputs, input_format))
