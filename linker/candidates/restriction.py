"""Limiting the candidates to some types, or to some of the KB's sources."""

import re
from collections.abc import Sequence
from difflib import get_close_matches
from urllib.parse import unquote

import numpy as np

from linker.index.arrays import Bools, Ragged
from linker.index.entities import Entities
from sparql.errors import InputError


def allowed_entities(entities: Entities, types: Sequence[str], sources: Sequence[str]) -> Bools:
    """Return which entities have one of the types, or a subclass of it, and one of the sources."""
    allowed = np.ones(len(entities), bool)
    if types:
        wanted = _chosen(types, list(entities.classes), "type")
        while (grown := wanted | _any_of(entities.superclasses, wanted)).sum() > wanted.sum():
            wanted = grown
        allowed &= _any_of(entities.types, wanted)
    if sources:
        allowed &= _any_of(entities.sources, _chosen(sources, list(entities.source_graphs), "source"))
    return allowed


def _any_of(rows: Ragged, wanted: Bools) -> Bools:
    return np.bincount(rows.owners()[wanted[rows.values]], minlength=len(rows)) > 0


def _chosen(names: Sequence[str], iris: list[str], noun: str) -> Bools:
    """A name is a whole IRI, or its last part."""
    endings = [unquote(re.split("[#/:]", iri)[-1]) for iri in iris]
    chosen = np.zeros(len(iris), bool)
    for name in names:
        matches = [n for n, iri in enumerate(iris) if name in (iri, endings[n])]
        if not matches:
            close = get_close_matches(re.split("[#/:]", name)[-1], set(endings), n=5, cutoff=0)
            hint = f"The closest are: {', '.join(close)}." if close else f"It has no {noun}s."
            raise InputError(f"No entity of this KB has the {noun} {name!r}. {hint}")
        chosen[matches] = True
    return chosen
