"""Reading every byte of a linker's folder, which opening it does not."""

import os
from pathlib import Path

from kb_store.journal import Journal
from kb_store.journal_copies import check_journal, copy_journal
from kb_store.journal_file import DamagedJournalError, UnreadableJournalError
from kb_store.progress import Progress, silent
from kb_store.results import journal_in
from kb_store.scratch import scratch_folder
from linker.arguments import File
from linker.building.checksums import damage_in
from linker.building.manifest import Manifest
from linker.building.opening import DamagedLinkerError, open_index
from linker.stored.corrections import Correction


def check(directory: File, progress: Progress = silent) -> int:
    """Return the number of stored documents and tables, or raise an error that names the mend."""
    directory = Path(directory)
    manifest = Manifest.read(directory)
    names, found = sorted(set(manifest.stages.values())), []
    for done, name in enumerate(names):  # all of them, so that one build mends all
        progress("Checking the linker", done, len(names))
        found.append(damage_in(directory / "stages" / name, thorough=True))
    if Manifest.read(directory) != manifest:  # a build took effect meanwhile
        return check(directory, progress)
    if damage := next(filter(None, found), None):
        raise DamagedLinkerError(directory, damage)
    open_index(directory)
    progress("Checking the stored results")
    journal = journal_in(directory / "results")
    if not journal.is_begun() or os.access(directory / "results", os.W_OK):
        return checked_count(journal)
    with scratch_folder() as scratch:  # SQLite writes beside a journal even to read it
        return copied_count(journal, journal_in(scratch))


def copied_count(journal: Journal, copy: Journal) -> int:
    """Copy a journal, and check the copy. A fault is told of the original."""
    if journal.is_begun():
        copy_journal(journal, copy)
    try:
        return checked_count(copy)
    except DamagedJournalError as error:
        raise DamagedJournalError(journal.path, error.args[1]) from error
    except UnreadableJournalError:
        journal.position()  # raises likewise
        raise


def checked_count(journal: Journal) -> int:
    if not journal.is_begun():
        return 0
    check_journal(journal)
    for content in journal.all_corrections():
        Correction.from_json(content)
    return journal.count()
