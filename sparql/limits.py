"""What one query may use."""

from dataclasses import dataclass, fields

from sparql.errors import InputError


@dataclass(frozen=True, slots=True)
class QueryLimits:
    """A query that passes a limit fails; its answer is never cut short."""

    seconds: float = 30
    memory_mb: int = 1024
    output_mb: float = 64
    concurrency: int = 4
    """How many queries run at once on one store, counted over all processes."""

    def __post_init__(self) -> None:
        for limit in fields(self):
            # The upper bound keeps a value within what the system's timers and limits can hold.
            if not 0 < getattr(self, limit.name) <= 1_000_000:
                raise InputError(f"The query limit {limit.name} must be above 0, and at most 1000000.")


DEFAULT_LIMITS = QueryLimits()
