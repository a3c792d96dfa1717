"""The ids in an annotation, as PubTator and BioC write them."""

import re
from functools import lru_cache

from kb_store.identifiers import iri_of, is_iri, prefix_for, title_of
from linker.documents.corpora.record import Ids

_NO_CONCEPT = frozenset({"-1", "-", "nil", "none", "null", "cui-less"})
_SEPARATOR = re.compile(r"[|+,;]")
_SPECIES_OF_GENE = re.compile(r"\((?:Tax|Species):\d+\)")
# tmVar writes one variant as p|SUB|V|600|E, and may add ;RS#:113488022 and the gene.
_VARIANT = re.compile(r"tmVar:|[a-z]?\|(SUB|DEL|INS|INDEL|DUP|FS|Allele)\|")
_RS_NUMBER = re.compile(r"RS#:(\d+)")


@lru_cache(maxsize=1 << 14)
def ids_in(field: str, *types: str) -> Ids:
    """Return the ids of a field. `types` say what is annotated, the most telling first."""
    if not (field := field.strip()):
        return None
    if _VARIANT.match(field):
        return tuple(f"dbSNP:rs{number}" for number in _RS_NUMBER.findall(field)) or (field.split(";")[0],)
    parts = field.split("|") if is_whole(field) else _SEPARATOR.split(_SPECIES_OF_GENE.sub("", field))
    # A star marks a species that was inferred rather than named.
    ids = (part.strip().removeprefix("*") for part in parts)
    return tuple(
        dict.fromkeys(
            prefixed(each, *types)
            for each in ids
            if each and each.lower().removeprefix("mesh:") not in _NO_CONCEPT
        )
    )


def is_whole(identifier: str) -> bool:
    """Whether punctuation is a part of this id, as in a URL or a page's title."""
    return is_iri(identifier) or title_of(identifier) is not None


def prefixed(identifier: str, *types: str) -> str:
    """Give a bare id the prefix that its type implies. The type may stand in for a prefix: Species:9606."""
    if iri_of(identifier) or is_iri(identifier):
        return identifier
    stated, _, bare = identifier.rpartition(":")
    if (
        not stated
        and re.fullmatch(r"[A-Za-z]+_\w*\d\w*", bare)
        and iri_of(curie := bare.replace("_", ":", 1))
    ):
        return curie
    prefixes = (prefix_for(bare, kind) for kind in ([stated] if stated else types))
    return next((f"{prefix}:{bare}" for prefix in prefixes if prefix), identifier)
