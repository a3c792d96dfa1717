"""The complete answer to a query."""

from dataclasses import dataclass, field
from io import BytesIO
from typing import TYPE_CHECKING, Any

from sparql.errors import InputError
from sparql.formats import GRAPH_FORMATS, TABLE_FORMATS

if TYPE_CHECKING:
    import rdflib
    import rdflib.query

# rdflib is imported where it is used: most answers are only passed on as bytes.


@dataclass(frozen=True, slots=True)
class Answer:
    """The serialised answer, and the means to read it from Python."""

    body: bytes = field(repr=False)
    format: str
    form: str
    """`select`, `ask` or, for CONSTRUCT and DESCRIBE, `graph`."""

    @property
    def media_type(self) -> str:
        return (TABLE_FORMATS | GRAPH_FORMATS)[self.format]

    def rows(self) -> list[dict[str, Any]]:
        """The rows of a SELECT: IRIs as strings, literals as Python values, and None where unbound."""
        self._require("select")
        table = self._parse_table()
        return [{str(name): _value(row.get(name)) for name in table.vars or ()} for row in table.bindings]

    def boolean(self) -> bool:
        """The answer to an ASK."""
        self._require("ask")
        if self.format in ("csv", "tsv"):
            return self.body.strip() == b"true"
        return bool(self._parse_table().askAnswer)

    def graph(self) -> "rdflib.Graph":  # noqa: UP037 - unquoted, it would fail inspect.signature
        """The triples of a CONSTRUCT or DESCRIBE."""
        import rdflib

        self._require("graph")
        return rdflib.Graph().parse(data=self.body, format=self.media_type)

    def _parse_table(self) -> rdflib.query.Result:
        from rdflib.query import Result

        return Result.parse(BytesIO(self.body), format=self.format)

    def _require(self, form: str) -> None:
        if self.form != form:
            reader = {"select": "rows", "ask": "boolean", "graph": "graph"}[self.form]
            raise InputError(f"The answer to this form of query is read with {reader}().")


def _value(term: Any) -> Any:
    return None if term is None else term.toPython()
