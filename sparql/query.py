"""A query as the SPARQL protocol states it: its text, its dataset and the formats wanted."""

from dataclasses import dataclass

from sparql.errors import InputError
from sparql.formats import GRAPH_FORMAT_ALIASES, GRAPH_FORMATS, TABLE_FORMATS


@dataclass(frozen=True, slots=True)
class Query:
    """Only the parser knows a query's form, so the caller names a format for each kind of answer."""

    text: str
    table_format: str | None = "json"
    graph_format: str | None = "turtle"
    default_graphs: tuple[str, ...] = ()
    named_graphs: tuple[str, ...] = ()
    base_iri: str | None = None

    @classmethod
    def in_format(cls, text: str, format: str | None) -> Query:
        """Ask for the format of this name; without one, for JSON or Turtle as the query's form requires."""
        if format is None:
            return cls(text)
        names = TABLE_FORMATS | GRAPH_FORMATS | GRAPH_FORMAT_ALIASES
        if format not in names:
            raise InputError(f"There is no answer format {format!r}. Use one of: {', '.join(names)}.")
        graph_format = GRAPH_FORMAT_ALIASES.get(format, format)
        return cls(
            text,
            table_format=format if format in TABLE_FORMATS else None,
            graph_format=graph_format if graph_format in GRAPH_FORMATS else None,
        )
