"""The Python API. The command line and the service are thin layers over it."""

import os
import reprlib
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import cached_property
from importlib.resources import as_file, files
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self, TypedDict, Unpack

from kb_store.progress import Progress, silent
from kb_store.results import journal_in
from linker.building.manifest import MANIFEST, Manifest, Summary
from linker.building.opening import open_index
from linker.building.settings import Settings
from linker.documents.model import Document, LinkedDocument, Mention
from linker.documents.tables.model import LinkedTable
from linker.methods.linking import Linking, Options
from linker.stored import StoredResults
from linker.stored.lessons import corrections_in
from sparql.errors import InputError

if TYPE_CHECKING:
    from linker.browsing import KnowledgeBase
    from linker.methods.tables.linking import TableLinking
    from linker.reconciliation import Reconciler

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


class Linker:
    """A built linker. Threads may share one."""

    def __init__(self, directory: File) -> None:
        self.directory = Path(directory).absolute()
        self._version = self._current_version()
        self._manifest, self.index, models = open_index(Path(directory))
        self._linking = Linking(self.index, models)
        self._models = models

    @classmethod
    def open(cls, directory: File) -> Self:
        return cls(directory)

    @classmethod
    def build(
        cls,
        directory: File,
        sources: File | Iterable[File] = (),
        *,
        optional: File | Iterable[File] = (),
        corpus: File | Iterable[File] = (),
        names: File | Iterable[File] = (),
        remove: str | Iterable[str] = (),
        methods: str | Iterable[str] = (),
        matchers: str | Iterable[str] = (),
        matcher_over: str | None = None,
        context_words: int | None = None,
        labels: str | Iterable[str] = (),
        languages: str | Iterable[str] = (),
        vocabularies: str | Iterable[str] = (),
        classes: str | Iterable[str] = (),
        graphs: str | Iterable[str] = (),
        prefer: str | Iterable[str] = (),
        named_entities: bool | None = None,
        profile: File | None = None,
        settings: Settings | None = None,
        strict: bool = False,
        progress: Progress = silent,
    ) -> Self:
        """Make a linker from files, folders or SPARQL endpoints, or change one. See `doser build --help`.

        Every build learns from the stored corrections, so `Linker.build(directory)` alone retrains on them.
        """
        from linker.building.arrivals import sources_of
        from linker.building.build import build
        from linker.building.order import Order

        directory = Path(directory).absolute()
        core, others = sources_of(
            [_several(sources), _several(optional)], _several(classes), _several(graphs)
        )
        order = Order(
            sources=core,
            optional=others,
            corpora=[Path(file) for file in _several(corpus)],
            name_tables=[Path(file) for file in _several(names)],
            remove=_several(remove),
            methods=_several(methods),
            matchers=_several(matchers),
            matcher_over=matcher_over,
            context_words=context_words,
            labels=_several(labels),
            languages=_several(languages),
            vocabularies=_several(vocabularies),
            prefer=_several(prefer),
            named_entities=named_entities,
            profile=None if profile is None else Path(profile),
            settings=settings,
            strict=strict,
            corrections=corrections_in(journal_in(directory / "results")),
        )
        build(directory, order, progress)
        return cls(directory)

    @classmethod
    @contextmanager
    def sample(cls, progress: Progress = silent) -> Iterator[Self]:
        """Build the built-in sample in a temporary folder."""
        kb = files("ontologies").joinpath("sample/kb.ttl")
        with tempfile.TemporaryDirectory(prefix="doser-") as folder, as_file(kb) as source:
            yield cls.build(Path(folder, "sample"), source, progress=progress)

    @property
    def summary(self) -> Summary:
        return self._manifest.summary

    @property
    def stages(self) -> list[str]:
        """The names of its built parts. Each holds a digest of its inputs, so they tell builds apart."""
        return sorted(self._manifest.stages.values())

    @property
    def results(self) -> StoredResults:
        """The stored documents: add to them, query them beside the KB, or export them."""
        manifest = self._manifest if self._is_current() else Manifest.read(self.directory)
        return StoredResults(self.directory / "results", self._kb_store(manifest), self._linking.resolved)

    @cached_property
    def kb(self) -> "KnowledgeBase":
        """The knowledge base: look entities up, search them, and see their classes and edges."""
        from linker.browsing import KnowledgeBase

        return KnowledgeBase(self.index, self._kb_store(self._manifest))

    @cached_property
    def reconciler(self) -> "Reconciler":
        """The Reconciliation Service API, apart from HTTP."""
        from linker.reconciliation import Reconciler

        return Reconciler(self.index, self._models.ranker, self.kb)

    def latest(self) -> Self:
        """Return this linker, or a new one if its folder has been rebuilt."""
        return self if self._is_current() else type(self)(self.directory)

    def link(
        self,
        text: str | Document,
        spans: Iterable[tuple[int, int] | Mention] | None = None,
        **options: Unpack[LinkOptions],
    ) -> LinkedDocument:
        """Link the given (start, end) spans of a text or, without any, find its mentions."""
        document = _document(text)
        if spans is not None:
            document = replace(document, mentions=_mentions(spans))
        return next(self.link_all([document], **options))

    def link_all(
        self, documents: Iterable[str | Document], **options: Unpack[LinkOptions]
    ) -> Iterator[LinkedDocument]:
        """Link a stream of documents, in order. This is faster than one call for each."""
        checked = _checked(options)
        return (result for batch in _batches(documents) for result in self._linking.link(batch, checked))

    def link_table(
        self,
        table: Any,
        columns: int | str | Iterable[int | str] | None = None,
        *,
        progress: Progress = silent,
        **options: Unpack[LinkOptions],
    ) -> LinkedTable:
        """Link a Table, a file, a DataFrame, or rows under a header. By default it finds the columns."""
        from linker.documents.tables.arguments import as_table, column_numbers

        table = as_table(table)
        numbers = None if columns is None else column_numbers(table, columns)
        return self._tables.link(table, numbers, _checked(options), progress)

    @cached_property
    def _tables(self) -> "TableLinking":
        from linker.methods.tables.linking import TableLinking

        return TableLinking(self.index, self._models, self._linking)

    def _kb_store(self, manifest: Manifest) -> Path:
        return manifest.folder(self.directory, "store") / "store"

    def _is_current(self) -> bool:
        return self._current_version() == self._version

    def _current_version(self) -> tuple[int, int] | None:
        try:
            status = (self.directory / MANIFEST).stat()
        except OSError:
            return None
        return status.st_ino, status.st_mtime_ns


def _checked(options: LinkOptions) -> Options:
    known = LinkOptions.__annotations__
    if unknown := options.keys() - known:
        raise TypeError(f"{min(unknown)!r} is none of the options {', '.join(known)}.")
    given: dict[str, Any] = dict(options)
    given |= {name: _several(given.get(name, ())) for name in ("types", "sources")}
    return Options(**given)


def _several(value: File | Iterable[File]) -> tuple[Any, ...]:
    return tuple(value) if isinstance(value, Iterable) and not isinstance(value, str) else (value,)


def _document(text: object) -> Document:
    if isinstance(text, Document):
        return text
    if isinstance(text, str):
        return Document(text)
    raise InputError(
        f"{reprlib.repr(text)} is not a text. Give a str or a Document: decode bytes first, "
        "and link several texts with link_all."
    )


def _mentions(spans: Iterable[tuple[int, int] | Mention]) -> tuple[Mention, ...]:
    try:
        return tuple(span if isinstance(span, Mention) else _mention(*span) for span in spans)
    except TypeError as error:
        raise InputError(
            f"{reprlib.repr(spans)} is not a list of spans. Give (start, end) pairs, such as [(0, 3)]."
        ) from error


def _mention(start: int, end: int) -> Mention:
    """Unlike Mention, this takes no third value, such as a recogniser's label, for the candidates."""
    return Mention(start, end)


def _batches(documents: Iterable[str | Document]) -> Iterator[list[Document]]:
    batch: list[Document] = []
    length = 0
    for document in [documents] if isinstance(documents, str | bytes | Document) else documents:
        batch.append(_document(document))
        length += len(batch[-1].text) + 100
        if length >= _BATCH_LENGTH:
            yield batch
            batch, length = [], 0
    if batch:
        yield batch
