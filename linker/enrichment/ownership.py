"""Which triples of a graph are ours, as SPARQL.

The graph says so itself: each record names the nodes that it describes. So nothing is deleted by its
value, which a store may have rewritten, and no copy of what was sent has to be kept.
"""

from collections.abc import Sequence

from pyoxigraph import NamedNode

from kb_store.remote.paging import named
from linker.documents.vocabulary import TYPE
from linker.enrichment import vocabulary as e

_IS_OWN = " || ".join(f'STRSTARTS(STR(?p), "{namespace}")' for namespace in e.OWN_NAMESPACES)
RECORDS = f'?s {TYPE} {e.ACTIVITY} FILTER(STRSTARTS(STR(?s), "{e.RECORD_NAMESPACE}"))'
_PARTS = (
    (
        "?x",
        f"?s {e.DESCRIBES} ?link . ?link {e.WAS_GENERATED_BY} ?s ; {e.SUBJECT} ?x ; {e.PREDICATE} ?p ; "
        f"{e.OBJECT} ?o . ?x ?p ?o",
    ),
    ("?x", f"?s {e.DESCRIBES} ?x . ?x ?p ?o FILTER({_IS_OWN})"),
    ("?s", f"?s ?p ?o FILTER({_IS_OWN})"),
)
"""The subject and pattern of the record ?s's triples. Each part is found through the later ones."""


def owned(graph: NamedNode, records: str) -> str:
    """Return a pattern with one distinct ?s ?x ?p ?o for each triple; ?x is unbound in the record's own."""
    return " UNION ".join(f"{{ {records} GRAPH {graph} {{ {pattern} }} }}" for _, pattern in _PARTS)


def retraction(graph: NamedNode, records: Sequence[str]) -> list[str]:
    """Return the updates that remove records. If they are cut short, what is left has no seal."""
    values = named([str(NamedNode(record)) for record in records])
    parts = [(f"?s {e.SEAL} ?o",) * 2, *((f"{subject} ?p ?o", pattern) for subject, pattern in _PARTS)]
    return [
        f"DELETE {{ GRAPH {graph} {{ {template} }} }} WHERE {{ {values} GRAPH {graph} {{ {pattern} }} }}"
        for template, pattern in parts
    ]
