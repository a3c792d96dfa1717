"""XML as a stream. A DTD may be named, as BioC and MEDLINE do, but is never fetched."""

import re
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from typing import BinaryIO
from xml.etree import ElementTree
from xml.parsers import expat

from sparql.errors import InputError


class _WithoutEntities:
    """A file whose prolog is checked as it is read, before the real parser sees it."""

    def __init__(self, file: BinaryIO, name: str) -> None:
        self._file, self._name, self._in_prolog = file, name, True
        self._parser = expat.ParserCreate()
        self._parser.EntityDeclHandler = self._refuse
        self._parser.StartElementHandler = self._end_prolog

    def read(self, size: int = -1, /) -> bytes:
        block = self._file.read(size)
        try:
            if self._in_prolog:
                self._parser.Parse(block)
        except (expat.ExpatError, ValueError, LookupError) as error:  # the last two are for its encoding
            self._in_prolog = False
            raise ElementTree.ParseError(str(error)) from None
        return block

    def _end_prolog(self, *_: object) -> None:
        self._in_prolog = False

    def _refuse(self, entity: str, *_: object) -> None:
        raise InputError(
            f"{self._name}, line {self._parser.CurrentLineNumber}: the entity {entity!r} is refused, because "
            "entities can read files and expand without bound. Remove its declaration, and write it out."
        )


@contextmanager
def guarded(file: BinaryIO, name: str) -> Iterator[_WithoutEntities]:
    """Yield the file for ElementTree to parse, and explain what that finds wrong with it."""
    try:
        yield _WithoutEntities(file, name)
    except ElementTree.ParseError as error:
        # mwxml raises the error anew with bytes of the file appended, and only the message has the line.
        fault = re.split(r": b['\"]", str(error))[0]
        raise InputError(
            f"{name}: this is not well-formed XML ({fault}). Mend it and save it as UTF-8, or get it again."
        ) from None


def local_name(element: ElementTree.Element) -> str:
    return element.tag.rpartition("}")[2]


def outermost(file: BinaryIO, name: str, tags: Collection[str]) -> Iterator[ElementTree.Element]:
    """Yield these elements, whole, and forget each one after. If there are none, yield the root."""
    with guarded(file, name) as xml:
        ancestors: list[ElementTree.Element] = []
        depth, found = 0, False
        for event, element in ElementTree.iterparse(xml, ("start", "end")):
            is_wanted = local_name(element) in tags
            if event == "start":
                ancestors.append(element)
                depth += is_wanted
                continue
            ancestors.pop()
            depth -= is_wanted
            if (is_wanted and not depth) or not (ancestors or found):
                found = True
                yield element
            if found and ancestors and not depth:
                ancestors[-1].remove(element)
