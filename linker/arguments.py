"""What a program may hand to a Linker, and its checking."""

import os
import reprlib
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, TypedDict

from linker.documents.limits import check_document
from linker.documents.model import Document, Mention
from linker.methods.options import Options
from sparql.errors import InputError

File = str | os.PathLike[str]
_BATCH_LENGTH = 200_000
"""In code points. Documents are linked in batches, which spreads numpy's cost per call."""


class LinkOptions(TypedDict, total=False):
    method: str
    """auto by default. `doser link --help` lists the others."""
    min_confidence: float | None
    """Answer NIL under this. 0 always answers where there is a candidate; None leaves it to the method."""
    types: str | Sequence[str]
    """Link only to entities of these classes or their subclasses, each an IRI or its last part."""
    sources: str | Sequence[str]
    """Link only to entities that these KBs or source files name."""
    explain: bool
    """Fill in each link's `ranking`."""
    top: int
    """How many candidates a ranking holds at most; by default 10."""
    matcher: str | None
    """The context matcher: tf-idf, bm25, language-model, lda, pv-dm or pv-dbow."""
    matcher_over: str | None
    """What it compares a context with: descriptions (the default), or the corpus's contexts."""
    context_words: int | None
    """The length of a context, both sides together; by default 200, and 100 for the ranking linkers."""
    weighting: str | None
    """tf-idf or bm25. Like the next, it makes entity-centric rank without learned weights."""
    name_query: str | None
    """fuzzy or term: whether a word of a name may be spelt otherwise."""
    tau: int | None
    """How many documents vote, for document-centric and federated."""


def checked_options(options: LinkOptions) -> Options:
    known = LinkOptions.__annotations__
    if unknown := options.keys() - known:
        raise TypeError(f"{min(unknown)!r} is none of the options {', '.join(known)}.")
    given: dict[str, Any] = dict(options)
    given |= {name: several(given.get(name, ())) for name in ("types", "sources")}
    return Options(**given)


def several(value: object) -> tuple[Any, ...]:
    return tuple(value) if isinstance(value, Iterable) and not isinstance(value, str) else (value,)


def as_document(text: object) -> Document:
    if isinstance(text, Document):
        return text
    if isinstance(text, str):
        return Document(text)
    raise InputError(
        f"{reprlib.repr(text)} is not a text. Give a str or a Document: decode bytes first, "
        "and link several texts with link_all."
    )


def as_mentions(spans: Iterable[tuple[int, int] | Mention]) -> tuple[Mention, ...]:
    try:
        return tuple(span if isinstance(span, Mention) else _mention(*span) for span in spans)
    except TypeError as error:
        raise InputError(
            f"{reprlib.repr(spans)} is not a list of spans. Give (start, end) pairs, such as [(0, 3)]."
        ) from error


def _mention(start: int, end: int) -> Mention:
    """Unlike Mention, this takes no third value, such as a recogniser's label, for the candidates."""
    return Mention(start, end)


def in_batches(documents: Iterable[str | Document]) -> Iterator[list[Document]]:
    batch: list[Document] = []
    length = 0
    for document in [documents] if isinstance(documents, str | bytes | Document) else documents:
        batch.append(as_document(document))
        check_document(batch[-1])
        length += len(batch[-1].text) + 100
        if length >= _BATCH_LENGTH:
            yield batch
            batch, length = [], 0
    if batch:
        yield batch
