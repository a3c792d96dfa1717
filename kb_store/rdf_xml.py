"""What Oxigraph's RDF/XML parser leaves undone: noticing a cut or harmful file, and naming a line."""

import re
from collections import deque
from dataclasses import dataclass
from typing import BinaryIO, cast
from xml.parsers import expat

from pyoxigraph import RdfFormat, parse

from kb_store.nesting import MAX_NESTING, too_deep
from sparql.errors import InputError

MAX_ENTITY_LENGTH = 10_000
# Oxigraph expands each of these as it meets it: also one that is unused, repeated or in a comment.
_ENTITY = re.compile(r'<!ENTITY\s*+%?\s*+([^\s<]++)\s++"([^"<]*+)')
_REFERENCE = re.compile(r"&([^&;]++);")


def check_xml(file: BinaryIO, name: str, *, deepest: int = MAX_NESTING, has_doctype: bool = False) -> None:
    """With `has_doctype` it may declare short entities, as ontology editors do for namespaces."""
    parser, depth, doctype = expat.ParserCreate("utf-8"), 0, list[str]()

    def place() -> str:
        return f"{name}, line {parser.CurrentLineNumber}"

    def enter_doctype(_root: str, system: str | None, *_: object) -> None:
        if not has_doctype:
            raise InputError(
                f"{place()}: a DOCTYPE is refused, because its entities can expand without bound. "
                "Remove it, and write the entities out."
            )
        doctype.append(system or "")
        parser.DefaultHandlerExpand = doctype.append

    def leave_doctype() -> None:
        parser.DefaultHandlerExpand = None
        _check_entities("".join(doctype), place())

    def enter(*_: object) -> None:
        nonlocal depth
        depth += 1
        if depth > deepest:
            raise too_deep(place(), "the elements are", deepest)

    def leave(_: str) -> None:
        nonlocal depth
        depth -= 1

    parser.ordered_attributes = True  # a list is made sooner than a dict
    parser.StartDoctypeDeclHandler, parser.EndDoctypeDeclHandler = enter_doctype, leave_doctype
    parser.StartElementHandler, parser.EndElementHandler = enter, leave
    try:
        parser.ParseFile(file)
    except expat.ExpatError as error:
        raise InputError(
            f"{name}, line {error.lineno}: this is not well-formed XML ({expat.ErrorString(error.code)}). "
            "Mend it there, and save it as UTF-8. If it is cut short, get it again."
        ) from None


def _check_entities(doctype: str, place: str) -> None:
    lengths: dict[str, int] = {}
    for entity, value in _ENTITY.findall(doctype):
        lengths[entity] = len(value) + sum(lengths.get(inner, 0) for inner in _REFERENCE.findall(value))
        if lengths[entity] > MAX_ENTITY_LENGTH:
            raise InputError(
                f"{place}: the entity {entity!r} expands to over {MAX_ENTITY_LENGTH:,} characters, which is "
                "the limit. Remove its declaration, and write it out."
            )


@dataclass(slots=True)
class _LineAtATime:
    file: BinaryIO
    line: int = 0
    at_line_start: bool = True

    def read(self, size: int = -1) -> bytes:
        if piece := self.file.readline(size):
            self.line += self.at_line_start
            self.at_line_start = piece.endswith(b"\n")
        return piece


def failing_line(file: BinaryIO, base_iri: str) -> int | None:
    """The parser reports no position, so see how far it has read when it fails."""
    source = _LineAtATime(file)
    try:
        deque(parse(cast(BinaryIO, source), RdfFormat.RDF_XML, base_iri=base_iri), maxlen=0)
    except SyntaxError:
        return source.line
    return None
