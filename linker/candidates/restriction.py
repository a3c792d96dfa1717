"""Limiting the candidates to some types, or to some of the KB's sources."""

from collections.abc import Sequence
from difflib import get_close_matches

import numpy as np

from kb_store.identifiers import is_iri, split_iri
from linker.index.arrays import Bools
from linker.index.index import Index
from linker.index.ragged import Ragged
from sparql.errors import InputError


def allowed_entities(index: Index, types: Sequence[str], sources: Sequence[str]) -> Bools:
    """Return which entities have one of the types, or a subclass of it, and one of the sources."""
    entities, federation = index.entities, index.federation
    allowed = np.ones(len(entities), bool)
    if types:
        wanted = _chosen(types, list(entities.classes), "type")
        while (grown := wanted | _any_of(entities.superclasses, wanted)).sum() > wanted.sum():
            wanted = grown
        allowed &= _any_of(entities.types, wanted)
    if sources:
        kbs = np.array([kb.lower() in map(str.lower, sources) for kb in federation.kbs])
        files = [
            name
            for name in sources
            if name.lower() not in map(str.lower, federation.kbs)
            or name in map(_ending, entities.source_graphs)
        ]
        allowed &= (
            kbs[federation.kb_of]
            | _any_of(federation.twins, np.append(kbs, False)[federation.twin_kbs])
            | _any_of(entities.sources, _chosen(files, list(entities.source_graphs), "source"))
        )
    return allowed


def _any_of(rows: Ragged, wanted: Bools) -> Bools:
    return np.bincount(rows.owners()[wanted[rows.values]], minlength=len(rows)) > 0


def _ending(iri: str) -> str:
    return split_iri(iri)[1]


def _chosen(names: Sequence[str], iris: list[str], noun: str) -> Bools:
    """A name is a whole IRI, or its last part with or without a prefix."""
    endings = list(map(_ending, iris))
    chosen = np.zeros(len(iris), bool)
    for name in names:
        matches = [n for n, iri in enumerate(iris) if name in (iri, endings[n])]
        if not matches and ":" in name and not is_iri(name):
            matches = [
                n for n, ending in enumerate(endings) if ending in (_ending(name), name.replace(":", "_"))
            ]
        if not matches:
            close = get_close_matches(_ending(name), set(endings), n=5, cutoff=0)
            hint = f"The closest are: {', '.join(close)}." if close else f"It has no {noun}s."
            raise InputError(f"No entity of this KB has the {noun} {name!r}. {hint}")
        chosen[matches] = True
    return chosen
