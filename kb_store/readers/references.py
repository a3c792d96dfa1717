"""The ids of a vocabulary, and which row a cell means that gives a parent or a type."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from decimal import Decimal
from functools import cached_property

from pyoxigraph import NamedNode

from kb_store.identifiers import iri_of, is_iri, own_iri
from kb_store.iris import mended_iri
from kb_store.readers.cells import NO_VALUE, NO_VALUE_OR_A_WORD, items
from sparql.errors import InputError

_NUMBER = re.compile(r"\d{1,30}(?:[.,]0+)?|\d(?:\.\d{1,30})?E\+\d\d")


def absolute(identifier: str) -> str | None:
    address = identifier.removeprefix("<").removesuffix(">")
    return address if is_iri(address) else None


def node_of(identifier: str, stem: str, place: str) -> str:
    if not (address := absolute(identifier) or iri_of(identifier)):
        return f"<{own_iri(stem, identifier)}>"
    try:
        return str(NamedNode(mended_iri(address)))
    except ValueError as error:
        raise InputError(f"{place}: {identifier!r} is not a valid IRI ({error}). Mend it there.") from None


class References:
    def __init__(self, stem: str, by_id: Mapping[str, str], names: Mapping[str, Mapping[str, str]]) -> None:
        """`names` has those of each node, by language."""
        self._stem, self._by_id, self._names = stem, by_id, names

    def targets(self, cell: str, child: str, place: str) -> Iterator[str]:
        """Commas separate parents only where each piece is known, and the whole is not."""
        if cell in self._by_id:
            yield from {self._by_id[cell]} - {child}
            return
        for item in [cell] if self._is_known(cell) else items(cell):
            pieces = [] if self._is_known(item) else [piece.strip() for piece in item.split(",")]
            for each in pieces if pieces and all(self._is_known(p) or iri_of(p) for p in pieces) else [item]:
                is_blank = (each in NO_VALUE or each in NO_VALUE_OR_A_WORD) and not (
                    each in self._by_id or each in self._by_exact_name
                )
                if not is_blank and (target := self._target(each, child, place)) != child:
                    yield target

    def _is_known(self, text: str) -> bool:
        return text in self._by_id or _folded(text) in self._by_name

    def _target(self, reference: str, child: str, place: str) -> str:
        if reference in self._by_id:
            return self._by_id[reference]
        namesakes = self._by_name.get(_folded(reference)) or self._by_spelling.get(_plainly(reference), set())
        found = (namesakes - {child}) or namesakes
        if len(found) > 1:
            found = found & self._by_exact_name.get(reference, set())
            if len(found) != 1:
                raise InputError(
                    f"{place}: several rows are named {reference!r}. Give the id of the one meant."
                )
        return next(iter(found)) if found else node_of(reference, self._stem, place)

    @cached_property
    def _by_name(self) -> dict[str, set[str]]:
        return self._nodes_by(_folded)

    @cached_property
    def _by_exact_name(self) -> dict[str, set[str]]:
        return self._nodes_by(str)

    def _nodes_by(self, spelling: Callable[[str], str]) -> dict[str, set[str]]:
        nodes = defaultdict[str, set[str]](set)
        for node, by_language in self._names.items():
            for name in by_language.values():
                nodes[spelling(name)].add(node)
        return nodes

    @cached_property
    def _by_spelling(self) -> dict[str, set[str]]:
        nodes: dict[str, set[str]] = {}
        for identifier, node in self._by_id.items():
            nodes.setdefault(_plainly(identifier), set()).add(node)
        return {plain: found for plain, found in nodes.items() if len(found) == 1}


def _folded(name: str) -> str:
    return " ".join(unicodedata.normalize("NFC", name).casefold().split())


def _plainly(identifier: str) -> str:
    """A column with gaps often becomes numbers where the ids stay text: 007 is then 7, or 7.0."""
    if _NUMBER.fullmatch(identifier) and (number := Decimal(identifier.replace(",", "."))) == int(number):
        return str(int(number))
    return identifier
