"""What a run did."""

from dataclasses import dataclass


@dataclass(slots=True)
class Report:
    """In a dry run, what it would have done. The first four numbers count resources."""

    graph: str
    added: int = 0
    updated: int = 0
    retracted: int = 0
    unchanged: int = 0
    triples_sent: int = 0
    foreign_triples: int = 0
    """What an undo left in the graph, because somebody else wrote it."""
    texts_read: int = 0
    texts_linked: int = 0
    texts_naming_themselves: int = 0
    """Of those linked: their resource is an entity of the KB, and they mention it."""
    texts_deleted: int = 0
    """Left out, because the user has deleted their stored documents."""
    resources_skipped: int = 0
    """They are blank nodes, or have an invalid IRI or a text that is not Unicode."""
