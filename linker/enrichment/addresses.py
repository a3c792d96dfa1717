"""What the address for writing to a store tells: its protocol, and where the store takes queries."""

from contextlib import ExitStack
from urllib.parse import parse_qs, urlsplit

from kb_store.remote.scope import Scope, runs_virtuoso
from linker.enrichment.defaults import PROTOCOLS
from sparql.client import Client
from sparql.errors import InputError, QueryLimitError

_GRAPH_STORES = {
    "/store": ("/query", "/sparql"),  # Oxigraph
    "/data": ("/query", "/sparql"),  # Fuseki
    "/sparql-graph-crud-auth": ("/sparql-auth",),  # Virtuoso
    "/sparql-graph-crud": ("/sparql",),
    "/rdf-graphs/service": ("",),  # RDF4J and GraphDB
}
_UPDATE_SERVICES = {"/update": ("/query", "/sparql", "", "/update"), "/statements": ("",)}
_OWN_GRAPH_PARAMETERS = {"graph", "default", "context", "using-graph-uri", "using-named-graph-uri"}


def protocol_of(url: str, given: str | None) -> str:
    parts = urlsplit(url)
    if named := _OWN_GRAPH_PARAMETERS & parse_qs(parts.query, keep_blank_values=True).keys():
        raise InputError(
            f"{url} has the parameter {min(named)}. Take it out, and name the graph with --graph."
        )
    if given not in (None, *PROTOCOLS):
        raise InputError(f"There is no protocol {given!r}. Use one of: {', '.join(PROTOCOLS)}.")
    return given or ("graph-store" if parts.path.rstrip("/").endswith(tuple(_GRAPH_STORES)) else "update")


def query_urls(url: str) -> list[str]:
    """Return where the same server may take queries, the likeliest first."""
    parts = urlsplit(url)
    path = parts.path.rstrip("/")
    for ending, others in (_GRAPH_STORES | _UPDATE_SERVICES).items():
        if path.endswith(ending):
            return [parts._replace(path=path.removesuffix(ending) + other).geturl() for other in others]
    return [url]


def first_to_answer(urls: list[str], held: ExitStack) -> tuple[Client, Scope]:
    refusals = []
    for url in urls:
        client = held.enter_context(Client(url))
        try:
            return client, Scope(runs_virtuoso(client))
        except (InputError, QueryLimitError) as refusal:
            refusals.append(refusal)
    raise InputError(
        f"{refusals[0]} Enrichment reads its graph before it writes: if the store takes queries at another "
        "address, give that as --query-url."
    )
