"""The RDF that corpora imply: a wiki's pages and, where there is no KB, the entities that are annotated."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from pyoxigraph import NamedNode, RdfFormat, parse

from kb_store.identifiers import iri_of, is_iri, page_iri, spellings
from kb_store.progress import Progress, silent
from linker.building.kept import PAGES, Census
from linker.building.page_triples import label_triple
from linker.building.stages import Stages
from linker.index.endings import minted_iri

LINKS_SUFFIX = "-links"
"""Names the source of the pages that a wiki links to and lacks. It is part of the wiki's KB."""


def implied_sources(
    stages: Stages, corpora: Sequence[Path], *, alone: bool, progress: Progress = silent
) -> list[tuple[str, Path]]:
    """Return N-Triples files, each named after its corpus, given the folders of `keep_corpora`."""
    name_of = {
        folder: stage.removeprefix("corpus:")
        for stage, folder in reversed(stages.folders.items())
        if stage.startswith("corpus:")
    }
    sources = [(name_of[corpus.name], corpus / PAGES) for corpus in corpora if (corpus / PAGES).exists()]
    if alone and corpora:
        keys = [corpus.name for corpus in corpora]
        folder = stages.folder("implied", keys, lambda folder: _write_targets(corpora, folder, progress))
        for corpus in corpora:
            if (targets := _targets_file(folder, corpus)).stat().st_size:
                suffix = LINKS_SUFFIX if (corpus / PAGES).exists() else ""
                sources.append((name_of[corpus.name] + suffix, targets))
    return sources


class _Targets:
    """One IRI for each thing, however the corpora spell it."""

    def __init__(self) -> None:
        self._by_spelling: dict[str, str] = {}

    def add(self, iri: str) -> bool:
        """Return whether the IRI is new."""
        is_new = unquote(iri) not in self._by_spelling
        self._by_spelling.setdefault(unquote(iri), iri)
        return is_new

    def known(self) -> set[str]:
        return set(self._by_spelling.values())

    def iri(self, identifier: str) -> str:
        for spelling in spellings(identifier):
            if known := self._by_spelling.get(unquote(spelling)):
                return known
        try:
            iri = NamedNode(identifier if is_iri(identifier) else iri_of(identifier) or "").value
        except ValueError:
            iri = minted_iri(identifier)
        self.add(iri)
        return iri


def _write_targets(corpora: Sequence[Path], folder: Path, progress: Progress) -> None:
    targets = _Targets()
    wikis = [corpus for corpus in corpora if (corpus / PAGES).exists()]
    for wiki in wikis:
        for triple in _page_triples(wiki, "Listing the wiki's pages", progress):
            targets.add(triple.subject.value)
    for wiki in wikis:
        with _targets_file(folder, wiki).open("w", encoding="utf-8") as out:
            out.writelines(_missing_pages(wiki, targets, progress))

    titled = targets.known()
    surfaces: defaultdict[str, Counter[str]] = defaultdict(Counter)
    annotated: dict[Path, set[str]] = {corpus: set() for corpus in corpora if corpus not in wikis}
    for corpus, iris in annotated.items():
        for name, ids, uses in Census.of([corpus], progress).names():
            for iri in map(targets.iri, ids):
                if iri not in titled and name.strip():
                    iris.add(iri)
                    # A span with several ids, such as "breast and ovarian cancer", is a poor name for each.
                    surfaces[iri][" ".join(name.split())] += uses if len(ids) == 1 else 0
    for corpus, iris in annotated.items():
        with _targets_file(folder, corpus).open("w", encoding="utf-8") as out:
            out.writelines(label_triple(iri, surfaces[iri].most_common(1)[0][0]) for iri in sorted(iris))


def _targets_file(folder: Path, corpus: Path) -> Path:
    return folder / f"{corpus.name}.nt"


def _missing_pages(wiki: Path, targets: _Targets, progress: Progress) -> Iterator[str]:
    """Name the pages that are linked to, but are not in the dump."""
    site = None
    for triple in _page_triples(wiki, "Listing the wiki's links", progress):
        if site is None:  # the first triple has a page's title
            site = triple.subject.value.removesuffix(page_iri("", triple.object.value))
        if isinstance(triple.object, NamedNode) and targets.add(iri := triple.object.value):
            yield label_triple(iri, unquote(iri.removeprefix(site)).replace("_", " "))


def _page_triples(wiki: Path, step: str, progress: Progress) -> Iterator[Any]:
    total = (wiki / PAGES).stat().st_size
    with (wiki / PAGES).open("rb") as file:
        for number, triple in enumerate(parse(file, RdfFormat.N_TRIPLES, lenient=True)):
            if number % 10_000 == 0:
                progress(step, file.tell(), total)
            yield triple
