"""The formats of answers, by name. The first of each kind is its default."""

TABLE_FORMATS = {
    "json": "application/sparql-results+json",
    "xml": "application/sparql-results+xml",
    "csv": "text/csv",
    "tsv": "text/tab-separated-values",
}
"""For SELECT and ASK."""

GRAPH_FORMATS = {
    "turtle": "text/turtle",
    "ntriples": "application/n-triples",
    "rdfxml": "application/rdf+xml",
    "json-ld": "application/ld+json",
}
"""For CONSTRUCT and DESCRIBE."""

GRAPH_FORMAT_ALIASES = {"nif": "turtle", "json": "json-ld", "xml": "rdfxml"}
