"""RDF with a triple a line. Bad lines are taken out on the way to the store, in one pass."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import chain, groupby

from pyoxigraph import RdfFormat, parse

from kb_store.nesting import MAX_NESTING, check_turtle, checked_turtle
from kb_store.readers.files import SourceFile
from kb_store.readers.reading import Chunks, Rdf, Reading, Tally, cause_of
from sparql.errors import InputError

_BLOCK_BYTES = 1 << 16
_LINES_TO_END_A_STATEMENT = 100
_DIRECTIVE = re.compile(rb"""\s*(@prefix|@base|(?i:prefix\s+\S*:|base)\s*<)""")
# The start of a long string, a blank node or a list, as the last thing on a line or as its object.
_OPENING = re.compile(rb"""[^"']*(\"\"\"|''')|[^"']*\s[\[(]\s*$""")
_LITERAL_END = re.compile(rb'"(@[\w-]+|\^\^[^\s"]+)?\s+\.\s*$')


def read(file: SourceFile, reading: Reading) -> Rdf:
    syntax = RdfFormat.N_QUADS if file.ending == ".nq" else RdfFormat.N_TRIPLES
    return Rdf(Dump(Tally(file, syntax.name, reading), syntax).good_lines(), syntax)


def read_turtle(file: SourceFile, reading: Reading) -> Rdf:
    """DBpedia's `.ttl` files are N-Triples, and are read as such until they prove to be more."""
    dump = Dump(Tally(file, "Turtle", reading), RdfFormat.N_TRIPLES, may_be_turtle=True)
    return Rdf(dump.good_lines(), RdfFormat.TURTLE, checked=False)


@dataclass(slots=True)
class Dump:
    tally: Tally
    syntax: RdfFormat
    """What a line is expected to be."""
    may_be_turtle: bool = False
    """Whether statements may span lines. Once one does, no line can be skipped with safety."""
    directives: bytes = b""
    """The prefixes and the base under which each line is read."""
    mend: Callable[[bytes], bytes] = bytes
    """Turns a block of lines into as many lines of `syntax`."""

    def good_lines(self) -> Chunks:
        """Yield the text with its bad lines left blank."""
        blocks, first = self._blocks(), 1
        for block in blocks:
            try:
                self.tally.good += self._count(block, self.syntax)
            except SyntaxError:
                # After a fault the parser can swallow good lines, so each line is tried alone.
                lines = [line + b"\n" for line in block.split(b"\n")[:-1]]
                faults = [self._fault(line, self.syntax) for line in lines]
                if self.may_be_turtle and self._spans_lines(lines, faults):
                    if self.tally.first_fault:
                        raise self.tally.first_fault from None
                    file = self.tally.file
                    yield from checked_turtle(chain([block], blocks), file.chunks, file.place)
                    return
                block = b"".join(self._sifted(lines, faults, first))
            yield block
            first += block.count(b"\n")
        self.tally.finish()

    def _blocks(self) -> Iterator[bytes]:
        with self.tally.file.open(self.tally.reading.progress) as content:
            while block := content.read(_BLOCK_BYTES):
                lines = [block + content.readline()]
                while (
                    self.may_be_turtle
                    and len(lines) < _LINES_TO_END_A_STATEMENT
                    and not lines[-1].rstrip().endswith(b".")
                ):
                    lines.append(content.readline())
                yield self.mend(b"".join(lines).removesuffix(b"\n") + b"\n")

    def _sifted(self, lines: list[bytes], faults: list[str | None], first: int) -> Iterator[bytes]:
        for number, (line, fault) in enumerate(zip(lines, faults, strict=True), first):
            if fault and self.may_be_turtle:
                fault = self._fault(line, RdfFormat.TURTLE)
            if fault:
                self.tally.skip(number, fault)
                yield b"\n"
            else:
                self.tally.good += line.lstrip()[:1] not in b"#@"
                yield line

    def _spans_lines(self, lines: list[bytes], faults: list[str | None]) -> bool:
        filled = [pair for pair in zip(lines, faults, strict=True) if pair[0].lstrip()[:1] not in b"#"]
        for is_odd, pairs in groupby(filled, key=lambda pair: bool(pair[1])):
            if not is_odd:
                continue
            run = [line for line, _ in pairs]
            # A line that a whole triple follows is merely bad, however it ends.
            if any(map(_DIRECTIVE.match, run)) or (len(run) > 1 and any(map(self._leads_on, run))):
                return True
            if self._fault(run[0], RdfFormat.TURTLE) and len(run) > 1:
                is_indented = run[1][:1].isspace() and run[1].lstrip().startswith((b"<", b"a "))
                if is_indented or not self._fault(b"".join(run), RdfFormat.TURTLE):
                    return True
        return False

    def _leads_on(self, line: bytes) -> bool:
        """Whether the lines after this one depend on it."""
        text = line.rstrip()
        if text.endswith((b";", b",")) and not self._fault(text[:-1] + b" .", RdfFormat.TURTLE):
            return True
        return bool(_OPENING.match(line) and not _LITERAL_END.search(line))

    def _count(self, text: bytes, syntax: RdfFormat) -> int:
        try:
            check_turtle(text, "")
        except InputError:
            raise SyntaxError(f"triples in << >> are nested more than {MAX_NESTING} deep") from None
        return len(list(parse(self.directives + text, syntax, base_iri=self.tally.file.base_iri)))

    def _fault(self, text: bytes, syntax: RdfFormat) -> str | None:
        try:
            self._count(text, syntax)
        except SyntaxError as error:
            return cause_of(error)
        return None
