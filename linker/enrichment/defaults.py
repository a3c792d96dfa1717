"""The choices and defaults of enrichment, which the command's help shows without importing the rest."""

FORMS = ("compact", "nif", "both")
PROTOCOLS = ("update", "graph-store")
GRAPH = "urn:doser:links"
PREDICATE = "http://schema.org/mentions"
MIN_CONFIDENCE = 0.8
"""A wrong triple in somebody's store costs more than a missing one. docs/enrichment.md has the figures."""
