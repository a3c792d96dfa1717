"""A worker's part: from a batch's bytes to those of its output."""

import pickle
from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import count

from kb_store.progress import silent
from kb_store.versions import Version
from linker.api import Linker
from linker.bulk.job import Job, opened
from linker.bulk.pieces import Piece, piece_of
from linker.documents.model import Document, LinkedDocument
from linker.documents.reading import outcomes_of
from linker.documents.unread import Unread, WrongFileError
from linker.stored.versions import versions_of
from sparql.errors import DoserError, InputError, TooLargeError

_NOT_THE_DOCUMENTS_FAULT = (WrongFileError, MemoryError, OSError)


@dataclass(slots=True)
class Linked:
    pieces: list[Piece] = field(default_factory=list)
    """One for each document that was not skipped."""
    versions: list[Version] = field(default_factory=list)
    """Likewise, if they are to be stored."""
    verdicts: list[tuple[int, str | None]] = field(default_factory=list)
    """For each document, the number of its share and its fault, if it has one."""


def link_shares(linker: Linker, job: Job, shares: list[Unread], *, corrected: bool = False) -> Linked:
    """With `corrected`, the pieces show the user's corrections. The versions never do."""
    linked = Linked()
    outcomes = [(number, each) for number, share in enumerate(shares) for each in _read(share)]
    result_of = _linked(linker, job, [each for _, each in outcomes if isinstance(each, Document)])
    positions = count()
    for number, outcome in outcomes:
        if isinstance(outcome, str):
            linked.verdicts.append((number, outcome))
            continue
        try:
            result = result_of(next(positions))
            piece = piece_of(
                linker.results.corrected([result])[0] if corrected else result, job.output_format
            )
            linked.versions += list(versions_of(result, silent)) if job.store else []
        except _NOT_THE_DOCUMENTS_FAULT:
            raise
        except Exception as error:
            if isinstance(error, DoserError) and not isinstance(error, InputError):
                raise
            linked.verdicts.append((number, _fault(shares[number], error)))
        else:
            linked.pieces.append(piece)
            linked.verdicts.append((number, None))
    return linked


def _read(share: Unread) -> list[Document | str]:
    """Return each document, or what is wrong with it."""
    try:
        return [each if isinstance(each, Document) else str(each) for each in outcomes_of(share)]
    except _NOT_THE_DOCUMENTS_FAULT:
        raise
    except Exception as error:
        return [str(error) if isinstance(error, InputError) else _fault(share, error)]


def _linked(linker: Linker, job: Job, documents: list[Document]) -> Callable[[int], LinkedDocument]:
    """If one document trips the linker up, each is linked alone, so that it cannot bar the whole corpus."""
    try:
        return list(linker.link_all(documents, **job.options)).__getitem__
    except Exception as error:
        is_general = isinstance(error, (DoserError, *_NOT_THE_DOCUMENTS_FAULT))
        if is_general and not isinstance(error, TooLargeError):
            raise
        return lambda position: linker.link(documents[position], **job.options)


def _fault(share: Unread, error: Exception) -> str:
    if isinstance(error, InputError):
        return f"{share.place}: {error}"
    return f"{share.place}: DoSeR failed on this document ({error!r}). Please report it."


def packed(job: Job, shares: list[Unread]) -> bytes:
    return pickle.dumps((job, shares))


def work(order: bytes) -> bytes:
    """What a worker runs. Bytes travel whole, where Dask would search every tuple for tasks."""
    job, shares = pickle.loads(order)
    try:
        return pickle.dumps(link_shares(opened(job.directory, job.build), job, shares))
    except DoserError as error:
        return pickle.dumps(error)


def unpacked(answer: bytes) -> Linked:
    linked: Linked | DoserError = pickle.loads(answer)
    if isinstance(linked, DoserError):
        raise linked
    return linked
