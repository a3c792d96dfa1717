"""What people are shown of the knowledge base."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Term:
    """A class or a predicate."""

    iri: str
    label: str


@dataclass(frozen=True, slots=True)
class Entity:
    iri: str
    label: str
    description: str
    types: tuple[Term, ...]
    """The most specific first."""
    names: tuple[str, ...]
    """Its other names; only the first few, if it has many."""
    source: str
    twins: tuple[str, ...]
    related: tuple[str, ...]
    """The labels of its best connected neighbours, the least of them first: a county, a state, a country."""

    more_names: int = 0
    """How many `names` leaves out."""

    @property
    def gist(self) -> str:
        """A line that tells it from its namesakes."""
        return self.description.partition("\n")[0] or (
            f"Related: {', '.join(self.related)}" if self.related else ""
        )


@dataclass(frozen=True, slots=True)
class Edge:
    subject: str
    predicate: Term
    object: str


@dataclass(frozen=True, slots=True)
class Usage:
    """A class with the number of its entities, or a predicate with that of its edges."""

    term: Term
    count: int
