"""Entities by the last part of their IRI, for ids that come without a known namespace."""

import re
from collections.abc import Iterator
from urllib.parse import unquote

import numpy as np
from marisa_trie import Trie

from kb_store.identifiers import iri_of, own_iri, scheme_of, split_iri, title_of
from linker.index.words import without_humps

_NUMBER = re.compile(r"[\d.-]+")
_WORD = re.compile(r"[a-z0-9]+")


def minted_iri(identifier: str) -> str:
    """Return the IRI of an id that only a corpus defines."""
    return own_iri("corpus", identifier)


class Endings:
    def __init__(self, iris: Trie) -> None:
        self._iris = iris
        # Hashes, since the strings of millions of IRIs would take ten times the memory.
        endings = (hash(split_iri(iris.restore_key(entity))[1]) for entity in range(len(iris)))
        hashes = np.fromiter(endings, np.int64, len(iris))
        self._entities = hashes.argsort().astype(np.int32)
        self._hashes = hashes[self._entities]

    def only_entity(self, identifier: str) -> int | None:
        """Return the entity whose IRI ends with this bare id or CURIE, if exactly one does."""
        prefix, _, local = identifier.partition(":")
        fitting = {entity for entity, _ in self._ending_with(identifier)}
        if local and not fitting:
            known = scheme_of(identifier)
            prefixes = {prefix, known[0].prefix} if known else {prefix}
            wholes = [f"{spelt}{joint}{local}" for spelt in prefixes for joint in ":_"]
            fitting = {entity for whole in wholes for entity, _ in self._ending_with(whole)} or {
                entity for entity, iri in self._ending_with(local) if _may_be_of(identifier, iri)
            }
        return fitting.pop() if len(fitting) == 1 else None

    def _ending_with(self, ending: str) -> Iterator[tuple[int, str]]:
        first, last = (
            self._hashes.searchsorted(hash(ending)),
            self._hashes.searchsorted(hash(ending), "right"),
        )
        for entity in self._entities[first:last].tolist():
            iri = self._iris.restore_key(entity)
            # "DC" is not the last part of "AC/DC".
            if split_iri(iri)[1] == ending and title_of(iri) in (None, ending.replace("_", " ")):
                yield entity, iri


def _may_be_of(curie: str, iri: str) -> bool:
    """Whether an IRI that ends with a CURIE's id may be of the CURIE's scheme."""
    prefix, _, local = curie.partition(":")
    if scheme_of(iri) or (iri_of(curie) and title_of(iri)):
        return False  # had it been of the same scheme, one of the CURIE's spellings would have matched
    if not _NUMBER.fullmatch(local):
        return True
    known = scheme_of(curie)
    namespace = unquote(split_iri(iri)[0])
    words = _WORD.findall(f"{namespace} {without_humps(namespace)}".lower())
    return any(
        name in words or f"{name}s" in words for name in (known[0].words if known else [prefix.lower()])
    )
