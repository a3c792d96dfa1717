"""Single statements of the KB, for what the index does not hold, such as literals."""

from collections.abc import Iterable
from functools import cached_property
from itertools import chain, islice
from pathlib import Path

from pyoxigraph import Literal, NamedNode, Quad, Store

from kb_store.view import STORE_FAULTS
from linker.index.index import Index
from sparql.errors import StorageError


def named_nodes(iris: Iterable[str]) -> list[NamedNode]:
    """Leave out what is no IRI, and so cannot be in a store or in a query."""
    nodes = []
    for iri in iris:
        try:
            nodes.append(NamedNode(iri))
        except ValueError:
            continue
    return nodes


class Statements:
    """Nothing writes to a built store, and each look-up has a limit, so none needs a process of its own."""

    def __init__(self, index: Index, kb_store: Path) -> None:
        self._index, self._kb_store = index, kb_store

    def nodes(self, entity: int) -> list[NamedNode]:
        """Return the IRIs under which the sources speak of an entity."""
        federation = self._index.federation
        twins = federation.twin_iris.take(federation.twins[entity])
        return named_nodes([self._index.entities.iri(entity), *twins])

    def about(self, nodes: Iterable[NamedNode], predicate: NamedNode | None, limit: int) -> list[Quad]:
        found = (self._store.quads_for_pattern(node, predicate, None) for node in nodes)
        return list(islice(chain.from_iterable(found), limit))

    def having(self, predicate: NamedNode, value: NamedNode | Literal | None, limit: int) -> list[Quad]:
        return list(islice(self._store.quads_for_pattern(None, predicate, value), limit))

    @cached_property
    def _store(self) -> Store:
        try:
            return Store.read_only(str(self._kb_store))
        except STORE_FAULTS as error:
            raise StorageError(
                f"The KB's store, {self._kb_store}, cannot be read ({error}). "
                "If the linker was rebuilt or moved, open it again."
            ) from error
