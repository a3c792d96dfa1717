"""The names of the formats of documents and tables, and the file suffixes that imply them."""

from pyoxigraph import RdfFormat

NIF_SYNTAXES = {
    "nif": RdfFormat.TURTLE,
    "turtle": RdfFormat.TURTLE,
    "ntriples": RdfFormat.N_TRIPLES,
    "rdfxml": RdfFormat.RDF_XML,
    "json-ld": RdfFormat.JSON_LD,
}
CORPUS_FORMATS = ("pubtator", "bioc-xml", "bioc-json", "markup", "iexml", "mediawiki")
INPUT_FORMATS = ("jsonl", "text", "page", *NIF_SYNTAXES, *CORPUS_FORMATS)
OUTPUT_FORMATS = ("jsonl", *NIF_SYNTAXES)

FORMAT_OF_SUFFIX = {
    ".jsonl": "jsonl",
    ".ndjson": "jsonl",
    ".jsonlines": "jsonl",
    ".jl": "jsonl",
    ".json": "jsonl",
    ".ttl": "turtle",
    ".nif": "turtle",
    ".n3": "turtle",
    ".nt": "ntriples",
    ".rdf": "rdfxml",
    ".xml": "rdfxml",
    ".jsonld": "json-ld",
}
DELIMITED_FORMATS = ("csv", "tsv")
TABLE_FORMATS = ("csv", "tsv", "xlsx", "html")
TABLE_FORMAT_OF_SUFFIX = {
    ".csv": "csv",
    ".tsv": "tsv",
    ".tab": "tsv",
    ".xlsx": "xlsx",
    ".html": "html",
    ".htm": "html",
    ".xhtml": "html",
}
ANY_FORMAT_OF_SUFFIX = FORMAT_OF_SUFFIX | TABLE_FORMAT_OF_SUFFIX
