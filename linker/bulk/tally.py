"""What a run has done, and the line between a bad document and a wrong file."""

from collections.abc import Callable
from dataclasses import dataclass, field

from linker.documents.unread import WrongFileError

_FAULTS_OF_A_WRONG_FILE = 100


@dataclass(slots=True)
class Tally:
    """It counts the part before an interruption too."""

    documents: int = 0
    """Those that were linked."""
    skipped: int = 0
    stored: dict[str, int] = field(default_factory=dict)
    """How many documents each outcome of storing had: stored, unchanged, updated or superseded."""
    stored_tables: dict[str, int] = field(default_factory=dict)


@dataclass(slots=True)
class Doubts:
    """Faults are held back until a good document shows that their file is of the right kind."""

    held: list[str] = field(default_factory=list)
    file: int = -1
    last_good_file: int | None = None

    def hear(self, file: int, fault: str | None, skip: Callable[[str], None]) -> None:
        if file != self.file and self.last_good_file is not None:
            self.settle(skip)
        self.file = file
        if fault is None:
            self.last_good_file = file
        else:
            self.held.append(fault)
        if self.last_good_file == file:
            self.settle(skip)
        elif len(self.held) >= _FAULTS_OF_A_WRONG_FILE:
            raise self._wrong()

    def settle(self, skip: Callable[[str], None]) -> None:
        if self.held and self.last_good_file is None:
            raise self._wrong()
        for fault in self.held:
            skip(fault)
        self.held.clear()

    def _wrong(self) -> WrongFileError:
        first, *others = self.held
        rest = f"\nThe next {len(others)} failed too. If the format is another, name it with --input-format."
        return WrongFileError(first + rest * bool(others))
