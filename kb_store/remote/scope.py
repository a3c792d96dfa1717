"""Which graphs of an endpoint make up the knowledge base, and how a query reaches them."""

from dataclasses import dataclass
from urllib.parse import parse_qs, urljoin, urlsplit

from sparql.client import Client
from sparql.errors import InputError, QueryError
from sparql.terms import iri_text, is_valid_iri

_TRIPLE = "?s ?p ?o"
_VIRTUOSO_GRAPHS = (
    "http://www.openlinksw.com/schemas/virtrdf#",
    "http://www.w3.org/2002/07/owl#",
    "http://www.w3.org/ns/ldp#",
    "http://localhost:8890/DAV/",
    "urn:activitystreams-owl:map",
    "urn:core:services:sparql",
)
_SERVICE = "<http://www.w3.org/ns/sparql-service-description#Service>"


@dataclass(frozen=True, slots=True)
class Scope:
    is_virtuoso: bool
    dataset: str = ""
    """The FROM clauses."""
    default_graph: bool = True
    named_graphs: bool = False
    left_out: tuple[str, ...] = ()

    def anywhere(self, pattern: str) -> str:
        """Return a pattern that matches `pattern` within any one graph of the scope."""
        places = [f"{{ {pattern} }}"] if self.default_graph else []
        if self.named_graphs:
            unless = f"FILTER(?g NOT IN ({', '.join(self.left_out)}))" if self.left_out else ""
            places.append(f"{{ GRAPH ?g {{ {pattern} }} {unless} }}")
        return " UNION ".join(places)


def find_scope(client: Client, graphs: tuple[str, ...]) -> Scope:
    """Return the given graphs, or else all that hold the user's data."""
    # Only Virtuoso takes such an IRI for a blank node. Its Server header may be hidden by a proxy.
    probe = client.select('SELECT (IF(isBlank(<nodeID://b10000>), "yes", "no") AS ?blank) WHERE { }')
    is_virtuoso = any("blank" in row and row["blank"].value == "yes" for row in probe)
    if graphs:
        for graph in graphs:
            if not _matches(client, _TRIPLE, f"FROM <{graph}>"):
                raise InputError(f"{client.url}: the graph <{graph}> has no triples. Check its IRI.")
        return Scope(is_virtuoso, " ".join(f"FROM <{graph}>" for graph in graphs))
    if "default-graph-uri" in parse_qs(urlsplit(client.url).query):
        return Scope(is_virtuoso)
    if is_virtuoso:
        return Scope(is_virtuoso, default_graph=False, named_graphs=True, left_out=_system_graphs(client))
    try:
        named = _matches(client, f"GRAPH ?g {{ {_TRIPLE} }}")
    except QueryError:  # a store of triples, such as Wikidata's, refuses GRAPH
        named = False
    return Scope(is_virtuoso, default_graph=not named or _matches(client, _TRIPLE), named_graphs=named)


def _system_graphs(client: Client) -> tuple[str, ...]:
    """Two of them are named after the host in Virtuoso's settings."""
    rows = client.select(f"SELECT DISTINCT ?g WHERE {{ GRAPH ?g {{ ?g a {_SERVICE} }} }}")
    services = [row["g"].value for row in rows if is_valid_iri(row["g"].text)]
    return tuple(map(iri_text, [*_VIRTUOSO_GRAPHS, *services, *(urljoin(iri, "/DAV/") for iri in services)]))


def _matches(client: Client, pattern: str, dataset: str = "") -> bool:
    return bool(client.select(f"SELECT ?s {dataset} WHERE {{ {pattern} }} LIMIT 1"))
