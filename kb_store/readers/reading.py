"""What every reader is given, what it returns, and how it accounts for bad lines."""

from collections.abc import Callable, Generator, Iterator
from dataclasses import dataclass, field

from pyoxigraph import RdfFormat

from kb_store.progress import Progress
from kb_store.readers.files import SourceFile
from sparql.errors import InputError

_EXAMPLES_KEPT = 5
_BAD_LINES_BEFORE_A_GOOD_ONE = 10_000

Chunks = Generator[bytes]


@dataclass(frozen=True, slots=True)
class Filters:
    """Which part of UMLS to read. An empty field keeps everything."""

    languages: tuple[str, ...] = ()
    """BCP 47 primary tags, such as `en`."""
    vocabularies: tuple[str, ...] = ()
    """Source abbreviations (SAB), in any case."""


@dataclass(frozen=True, slots=True)
class Rdf:
    """A file's triples, as text that is made while it is consumed."""

    chunks: Chunks
    syntax: RdfFormat = RdfFormat.N_TRIPLES
    checked: bool = True
    """Whether the text is known to be valid. If not, its lines are numbered as in the file."""


@dataclass(slots=True)
class Reading:
    """One pass over one source, which may have many members."""

    strict: bool
    progress: Progress
    filters: Filters = field(default_factory=Filters)
    skipped: int = 0
    examples: list[str] = field(default_factory=list)


@dataclass(slots=True)
class Tally:
    """The good and the bad lines of one file."""

    file: SourceFile
    format_name: str
    reading: Reading
    good: int = 0
    bad: int = 0
    line: int = 0
    """The number of the one that `rows` read last."""
    first_fault: InputError | None = None

    def skip(self, number: int, cause: str) -> None:
        self.first_fault = self.first_fault or invalid(self.file, number, self.format_name, cause)
        self.bad += 1
        if self.reading.strict or (self.bad > _BAD_LINES_BEFORE_A_GOOD_ONE and not self.good):
            raise self.first_fault
        self.reading.skipped += 1
        if len(self.reading.examples) < _EXAMPLES_KEPT:
            self.reading.examples.append(f"{self.file.label}, line {number}: {cause}")

    def finish(self) -> None:
        if self.first_fault and self.good <= self.bad:  # not a dump with a few flaws, but some other format
            raise InputError(f"{self.first_fault} Bad lines are skipped only where most lines are good.")

    def rows[Row](self, parse: Callable[[bytes], Row | None]) -> Iterator[Row]:
        """Parse each line that is not blank. A bad one raises ValueError or SyntaxError."""
        with self.file.open(self.reading.progress) as lines:
            for self.line, line in enumerate(lines, 1):
                if line.isspace():
                    continue
                try:
                    row = parse(line)
                except (ValueError, SyntaxError) as error:
                    self.skip(self.line, cause_of(error))
                    continue
                self.good += 1
                if row is not None:
                    yield row
        self.finish()


def invalid(file: SourceFile, line: int | None, format_name: str, cause: str) -> InputError:
    place = f"{file.place}, line {line}" if line else file.place
    if "UTF-8" in cause.upper() or b"\0" in file.head:
        return InputError(f"{place}: this is not UTF-8 text. Save it as UTF-8.")
    return InputError(
        f"{place}: this is not valid {format_name} ({cause}). "
        "Mend it there, or give the file the ending of the format that it is in."
    )


def cause_of(error: ValueError | SyntaxError) -> str:
    if isinstance(error, SyntaxError):
        return error.msg.partition(": ")[2] if error.msg.startswith("Parser error") else error.msg
    return "the line is not UTF-8" if isinstance(error, UnicodeError) else str(error)
