"""The choices and defaults of enrichment, which the command's help shows without importing the rest."""

FORMS = ("compact", "nif", "both")
PROTOCOLS = ("update", "graph-store")
GRAPH = "urn:doser:links"
PREDICATE = "http://schema.org/mentions"
MIN_CONFIDENCE = 0.6
"""The best F0.5, as a wrong triple in somebody's store costs more than a missing one: docs/enrichment.md."""
