"""What one query may use."""

from dataclasses import dataclass, fields

from sparql.errors import InputError, QueryLimitError

MEGABYTE = 1 << 20
_HIGHEST = 1_000_000
"""Within what the system's timers and limits can hold."""


@dataclass(frozen=True, slots=True)
class QueryLimits:
    """A query that passes a limit fails; its answer is never cut short."""

    seconds: float = 30
    memory_mb: int = 1024
    output_mb: float = 64
    concurrency: int = 4
    """How many queries run at once on one store, counted over all processes."""
    rows: int = 10_000_000
    """Of a table, or triples of a graph."""
    length_mb: float = 8
    """Of the query's own text."""
    nesting: int = 200
    """How many brackets of any kind may be open at once."""

    def __post_init__(self) -> None:
        for limit in fields(self):
            highest = _HIGHEST * _HIGHEST if limit.name == "rows" else _HIGHEST
            if not 0 < getattr(self, limit.name) <= highest:
                raise InputError(f"The query limit {limit.name} must be above 0, and at most {highest}.")

    def check_length(self, size: int) -> None:
        if size > self.length_mb * MEGABYTE:
            raise QueryLimitError(
                f"The query is longer than the limit of {self.length_mb:g} MB. "
                "Send its VALUES in several queries, or raise --query-length."
            )

    def check_nesting(self, depth: int) -> None:
        if depth > self.nesting:
            raise QueryLimitError(
                f"The query nests brackets deeper than the limit of {self.nesting:,}. "
                "Flatten it, or raise --query-nesting."
            )

    def check_rows(self, count: int) -> None:
        if count > self.rows:
            raise QueryLimitError(
                f"The answer has more rows or triples than the limit of {self.rows:,}. "
                "Add a LIMIT, or raise --query-rows."
            )

    def check_output(self, size: int) -> None:
        if size > self.output_mb * MEGABYTE:
            raise QueryLimitError(
                f"The answer is larger than the output limit of {self.output_mb:g} MB. "
                "Add a LIMIT, or raise --query-output."
            )


DEFAULT_LIMITS = QueryLimits()
