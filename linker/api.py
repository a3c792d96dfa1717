"""The Python API. The command line and the service are thin layers over it."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import cached_property
from importlib.resources import as_file, files
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self, Unpack

from kb_store.progress import Progress, silent
from kb_store.results import journal_in
from kb_store.scratch import scratch_folder
from linker.arguments import File, LinkOptions, as_document, as_mentions, checked_options, in_batches, several
from linker.building.manifest import MANIFEST, Manifest, Summary
from linker.building.opening import open_index
from linker.building.settings import Settings
from linker.documents.model import Document, LinkedDocument, Mention
from linker.documents.tables.model import LinkedTable, Table
from linker.methods.linking import Linking
from linker.stored import StoredResults
from linker.stored.lessons import corrections_in

if TYPE_CHECKING:
    from linker.browsing import KnowledgeBase
    from linker.methods.tables.linking import TableLinking
    from linker.reconciliation import Reconciler

__all__ = ["File", "LinkOptions", "Linker"]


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
        core, others = sources_of([several(sources), several(optional)], several(classes), several(graphs))
        order = Order(
            sources=core,
            optional=others,
            corpora=[Path(file) for file in several(corpus)],
            name_tables=[Path(file) for file in several(names)],
            remove=several(remove),
            methods=several(methods),
            matchers=several(matchers),
            matcher_over=matcher_over,
            context_words=context_words,
            labels=several(labels),
            languages=several(languages),
            vocabularies=several(vocabularies),
            prefer=several(prefer),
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
        with scratch_folder() as folder, as_file(kb) as source:
            yield cls.build(folder / "sample", source, progress=progress)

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
        return StoredResults(
            self.directory / "results", self._latest_kb_store, self._linking.answers.resolved
        )

    @cached_property
    def kb(self) -> KnowledgeBase:
        """The knowledge base: look entities up, search them, and see their classes and edges."""
        from linker.browsing import KnowledgeBase

        return KnowledgeBase(self.index, self._kb_store(self._manifest))

    @cached_property
    def reconciler(self) -> Reconciler:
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
        document = as_document(text)
        if spans is not None:
            document = replace(document, mentions=as_mentions(spans))
        return next(self.link_all([document], **options))

    def link_all(
        self, documents: Iterable[str | Document], **options: Unpack[LinkOptions]
    ) -> Iterator[LinkedDocument]:
        """Link a stream of documents, in order. This is faster than one call for each."""
        checked = checked_options(options)
        return (result for batch in in_batches(documents) for result in self._linking.link(batch, checked))

    def link_table(
        self,
        table: Any,
        columns: int | str | Iterable[int | str] | None = None,
        *,
        progress: Progress = silent,
        **options: Unpack[LinkOptions],
    ) -> LinkedTable:
        """Link a Table, a file, a DataFrame, or rows under a header. By default it finds the columns."""
        from linker.documents.tables.first_rows import link_given_table
        from linker.documents.tables.limits import check_table

        def link(each: Table, numbers: list[int] | None) -> LinkedTable:
            check_table(each)
            return self._tables.link(each, numbers, checked_options(options), progress)

        return link_given_table(table, columns, link)

    @cached_property
    def _tables(self) -> TableLinking:
        from linker.methods.tables.linking import TableLinking

        return TableLinking(self.index, self._models, self._linking)

    def _kb_store(self, manifest: Manifest) -> Path:
        return manifest.folder(self.directory, "store") / "store"

    def _latest_kb_store(self) -> Path:
        return self._kb_store(self._manifest if self._is_current() else Manifest.read(self.directory))

    def _is_current(self) -> bool:
        return self._current_version() == self._version

    def _current_version(self) -> tuple[int, int] | None:
        try:
            status = (self.directory / MANIFEST).stat()
        except OSError:
            return None
        return status.st_ino, status.st_mtime_ns
