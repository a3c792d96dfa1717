"""RDF written out as N-Triples, within bounds. Run as a module, it does that in a confined process.

A long prefix or base counts at each use, and the parser copies a JSON-LD context into every object that
amends it. So a megabyte can take all of the memory, or minutes, before a triple comes out.
"""

import re
import subprocess
import sys
from contextlib import suppress
from io import BytesIO
from typing import IO, Any

from pyoxigraph import RdfFormat, parse, serialize

from sparql.child import confine
from sparql.children import start_child
from sparql.limits import MEGABYTE

MAX_GROWTH = 20
"""NIF in compact Turtle grows about tenfold."""
FREE_GROWTH_MB = 16
_HARMLESS_BYTES = 64 << 10
_HARMLESS_PLAIN_BYTES = MEGABYTE
_LONG_IRI = re.compile(rb"<[^<>\s]{1000}")
_BASE = re.compile(rb"base\s*+[<#]")
_SYNTAX_ERROR = 65


class TooCostlyError(Exception):
    """The message says which bound was passed."""


def expanded(data: bytes, syntax: RdfFormat, base: str, *, contexts: int = 0) -> bytes:
    """Raise SyntaxError as the parser does. `contexts` is the number of JSON-LD contexts."""
    room = FREE_GROWTH_MB * MEGABYTE + MAX_GROWTH * len(data)
    is_harmless = contexts <= 1 and (len(data) <= _HARMLESS_BYTES or _is_plain(data, syntax))
    if not is_harmless and (lines := _expanded_apart(data, syntax, base, room)) is not None:
        return lines
    # Also for the SyntaxError, now that a child has come as far as that unharmed.
    _expand(data, syntax, base, out := _Room(room))
    return out.getvalue()


def _is_plain(data: bytes, syntax: RdfFormat) -> bool:
    """Starting a process takes longer than linking most documents."""
    return (
        syntax in (RdfFormat.TURTLE, RdfFormat.N_TRIPLES)
        and len(data) <= _HARMLESS_PLAIN_BYTES
        and not (_LONG_IRI.search(data) or _BASE.search(data.lower()))
    )


class _Room(BytesIO):
    def __init__(self, size: int) -> None:
        super().__init__()
        self._size = size

    def write(self, chunk: Any) -> int:
        if self.tell() + len(chunk) > self._size:
            raise TooCostlyError(f"written out, its triples pass the limit of {self._size >> 20} MB")
        return super().write(chunk)


def _expand(data: bytes, syntax: RdfFormat, base: str, out: IO[bytes]) -> None:
    quads = parse(data, syntax, base_iri=base)
    serialize(
        (quad.triple for quad in quads) if syntax.supports_datasets else quads, out, RdfFormat.N_TRIPLES
    )


def _expanded_apart(data: bytes, syntax: RdfFormat, base: str, room: int) -> bytes | None:
    """Return None for a syntax error."""
    megabytes = len(data) // MEGABYTE
    seconds, memory_mb, out = 10 + 2 * megabytes, 256 + 50 * megabytes, _Room(room)
    arguments = syntax.media_type, base, str(seconds), str(memory_mb)
    with start_child(__name__, *arguments, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as child:
        assert child.stdin and child.stdout
        try:
            with suppress(BrokenPipeError), child.stdin:
                child.stdin.write(data)
            while chunk := child.stdout.read(MEGABYTE):
                out.write(chunk)
            child.wait()
        finally:
            child.kill()
    if child.returncode not in (0, _SYNTAX_ERROR):
        raise TooCostlyError(f"parsing it passes the limit of {seconds} s or of {memory_mb} MB")
    return None if child.returncode else out.getvalue()


def _main(media_type: str, base: str, seconds: str, memory_mb: str) -> None:
    syntax, data = RdfFormat.from_media_type(media_type), sys.stdin.buffer.read()
    assert syntax is not None
    confine(int(seconds), int(memory_mb))
    try:
        _expand(data, syntax, base, sys.stdout.buffer)
    except SyntaxError:
        sys.exit(_SYNTAX_ERROR)


if __name__ == "__main__":
    _main(*sys.argv[1:])
