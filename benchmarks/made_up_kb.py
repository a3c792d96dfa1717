"""A seeded KB in the shape of DBpedia's dump, at any size, with documents to link and misspelt names.

An entity has about 3 names and 15 triples. A lower number is a better known entity.
"""

import gzip
import json
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path

import numpy as np
from made_up_names import KINDS, Names, zipf

DOCUMENTS, MISSPELT = "documents.jsonl", "misspelt.jsonl"
_RESOURCE, _DBO = "http://dbpedia.org/resource/", "http://dbpedia.org/ontology/"
_RDFS = "http://www.w3.org/2000/01/rdf-schema#"
_TYPE = "<http://www.w3.org/1999/02/22-rdf-syntax-ns#type>"
_REDIRECTS, _ALIASES, _EDGES, _DATES = 1.3, 0.9, 4.5, 2.2
"""For each entity."""
_CLASSES, _PREDICATES = 400, 300
_DESCRIPTION_WORDS = 14
_COMMUNITY = 200
"""Half of the edges stay among so many entities, and the others lead to the well known."""
_DOCUMENTS, _MENTIONS, _WORDS_BETWEEN = 1000, 24, 8
_MISSPELT_NAMES, _LEAST_MISSPELT_LENGTH = 3000, 6


class MadeUpKB:
    def __init__(self, size: int, seed: int) -> None:
        self._size, self._random = size, np.random.default_rng(seed)
        self._words = Names(size, self._random)
        self._kinds = self._words.kinds(size)
        self._names = list(map(self._words.name, self._kinds))
        self._taken: set[str] = set()
        self._labels = list(map(self._title, self._names, self._kinds, strict=True))
        self._iris = list(map(_iri, self._labels))
        self._subjects = np.sort(self._skewed(_EDGES, size / 5))
        communities, count = max(size // _COMMUNITY, 1), len(self._subjects)
        near = (self._subjects % communities + communities * zipf(self._random, _COMMUNITY, count, 5)) % size
        self._objects = np.where(self._random.random(count) < 0.5, near, zipf(self._random, size, count, 5))

    def write(self, folder: Path) -> None:
        """Write the sources into `folder`/kb, and the documents beside that."""
        (folder / "kb").mkdir(parents=True)
        for part in ("labels", "redirects", "abstracts", "types", "objects", "literals", "long_names"):
            write_lines(folder / "kb" / f"{part}.nt.gz", getattr(self, part)())
        _write_documents(folder / DOCUMENTS, map(self._document, self._skewed(_DOCUMENTS / self._size, 50)))
        _write_documents(folder / MISSPELT, islice(self._misspelt(), _MISSPELT_NAMES))

    def labels(self) -> Iterator[str]:
        for iri, label in zip(self._iris, self._labels, strict=True):
            yield f'<{iri}> <{_RDFS}label> "{label}"@en .\n'

    def redirects(self) -> Iterator[str]:
        for entity, name in self._variants(_REDIRECTS):
            if name not in self._taken:
                self._taken.add(name)
                yield f'<{_iri(name)}> <{_RDFS}label> "{name}"@en .\n'
                yield f"<{_iri(name)}> <{_DBO}wikiPageRedirects> <{self._iris[entity]}> .\n"

    def abstracts(self) -> Iterator[str]:
        for iri, name, kind in zip(self._iris, self._names, self._kinds, strict=True):
            text = f"{name} is a {KINDS[kind].lower()} {self._prose(_DESCRIPTION_WORDS)}."
            yield f'<{iri}> <{_RDFS}comment> "{text}"@en .\n'

    def types(self) -> Iterator[str]:
        for kind in KINDS:
            for number in range(_CLASSES // len(KINDS)):
                yield f"<{_DBO}{kind}{number}> <{_RDFS}subClassOf> <{_DBO}{kind}> .\n"
        numbers = zipf(self._random, _CLASSES // len(KINDS), self._size).tolist()
        for iri, kind, number in zip(self._iris, self._kinds, numbers, strict=True):
            yield f"<{iri}> {_TYPE} <{_DBO}{KINDS[kind]}{number}> .\n"
            yield f"<{iri}> {_TYPE} <{_DBO}{KINDS[kind]}> .\n"
            yield f"<{iri}> {_TYPE} <http://www.w3.org/2002/07/owl#Thing> .\n"

    def objects(self) -> Iterator[str]:
        iris, predicates = self._iris, zipf(self._random, _PREDICATES, len(self._subjects), 3)
        for block in np.array_split(np.stack([self._subjects, predicates, self._objects]), 100, axis=1):
            for subject, predicate, value in zip(*block.tolist(), strict=True):
                yield f"<{iris[subject]}> <{_DBO}relation{predicate}> <{iris[value]}> .\n"

    def literals(self) -> Iterator[str]:
        for entity, name in self._variants(_ALIASES):
            yield f'<{self._iris[entity]}> <http://xmlns.com/foaf/0.1/name> "{name}"@en .\n'
        entities = np.sort(self._skewed(_DATES, self._size)).tolist()
        years = self._random.integers(1500, 2020, len(entities)).tolist()
        for number, (entity, year) in enumerate(zip(entities, years, strict=True)):
            value = f'"{year}"^^<http://www.w3.org/2001/XMLSchema#gYear>'
            yield f"<{self._iris[entity]}> <{_DBO}year{number % 20}> {value} .\n"

    def long_names(self) -> Iterator[str]:
        for iri, name in zip(self._iris[::5], self._names[::5], strict=True):
            yield f'<{iri}> <{_DBO}longName> "The {name}"@en .\n'

    def _title(self, name: str, kind: int) -> str:
        title = name
        while title in self._taken:
            title = self._words.qualified(name, kind)
        self._taken.add(title)
        return title

    def _skewed(self, per_entity: float, flatness: float) -> np.ndarray:
        return zipf(self._random, self._size, round(per_entity * self._size), flatness)

    def _variants(self, per_entity: float) -> Iterator[tuple[int, str]]:
        for entity in np.sort(self._skewed(per_entity, self._size / 20)).tolist():
            yield entity, self._words.variant(self._names[entity], self._kinds[entity])

    def _prose(self, words: int) -> str:
        return " ".join(islice(self._words.prose, words))

    def _document(self, topic: int) -> list[tuple[str, str, str]]:
        """Mention entities along short walks from the topic. A person's name is often cut to the last."""
        met, mentions = [topic], []
        for _ in range(_MENTIONS):
            entity = self._random.choice(met)
            first, last = self._subjects.searchsorted([entity, entity + 1])
            if last > first and self._random.random() < 0.8:
                entity = self._objects[self._random.integers(first, last)]
            name, die = self._names[entity], self._random.random()
            if KINDS[self._kinds[entity]] == "Person" and (entity in met[1:] or die < 0.2):
                name = name.split()[-1]
            elif die > 0.9:
                name = self._words.variant(name, self._kinds[entity])
            met.append(entity)
            mentions.append((f" {self._prose(_WORDS_BETWEEN)} ", name, self._iris[entity]))
        return mentions

    def _misspelt(self) -> Iterator[list[tuple[str, str, str]]]:
        """Each is a label without a qualifier, of any entity however obscure, with one slip."""
        for entity in self._random.permutation(self._size).tolist():
            name = self._labels[entity]
            is_plain = name == self._names[entity] and len(name) >= _LEAST_MISSPELT_LENGTH
            if is_plain and (slip := self._words.misspelt(name)) not in self._taken:
                yield [("", slip, self._iris[entity])]


def _iri(title: str) -> str:
    return _RESOURCE + title.replace(" ", "_")


def write_lines(path: Path, lines: Iterator[str]) -> None:
    with gzip.open(path, "wb", compresslevel=1) as out:
        while block := "".join(islice(lines, 10_000)):
            out.write(block.encode())


def _write_documents(path: Path, documents: Iterable[list[tuple[str, str, str]]]) -> None:
    """A document is a list of (the text before a mention, the mention, its IRI)."""
    with path.open("w", encoding="utf-8") as out:
        for parts in documents:
            text, mentions = "", []
            for before, name, iri in parts:
                text += before + name
                mentions.append({"start": len(text) - len(name), "end": len(text), "entities": [iri]})
            out.write(json.dumps({"text": text, "mentions": mentions}) + "\n")
