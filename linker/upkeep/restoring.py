"""Putting a backup in a new folder, or in the place of a linker that may be damaged, or in use."""

import shutil
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from kb_store.journal import Journal
from kb_store.journal_copies import putting_back, set_aside
from kb_store.journal_file import DamagedJournalError, UnreadableJournalError
from kb_store.progress import Progress, silent
from kb_store.results import journal_in
from kb_store.scratch import scratch_folder
from linker.arguments import File
from linker.building.checksums import CHECKSUMS, damage_in, is_sealed, sync
from linker.building.manifest import Manifest
from linker.building.opening import DamagedLinkerError
from linker.building.stages import discard
from linker.building.workplace import held_place, keep_only
from linker.upkeep.checking import checked_count
from linker.upkeep.copying import LEDGER, copy_results, copy_stages
from sparql.errors import InputError


@dataclass(frozen=True, slots=True)
class Restored:
    stored: int
    """The documents and tables that the linker has now."""
    set_aside: Path | None
    """Where its earlier journal is, if that could not be read."""


def restore(
    backup: File,
    directory: File,
    *,
    results: Literal["keep", "replace"] | None = None,
    progress: Progress = silent,
) -> Restored:
    """If `directory` has stored results that the backup lacks, `results` must say what becomes of them."""
    backup, directory = Path(backup), Path(directory)
    if results not in ("keep", "replace", None):
        raise InputError(f"results={results!r} is unknown. Give 'keep', 'replace' or nothing.")
    if not backup.is_dir():
        raise InputError(f"There is no backup at {backup}. Give the folder that `doser backup` made first.")
    if backup.resolve() == directory.resolve():
        raise InputError(f"{backup} is both the backup and its place. Use: doser restore BACKUP DIR")
    Manifest.read(backup)
    with held_place(directory) as place:
        try:
            if place != directory.resolve():
                place.chmod(backup.stat().st_mode | 0o700)
            return _restore(backup, place, results, progress)
        except BaseException:
            if place != directory.resolve():
                shutil.rmtree(place)
            raise


def _restore(backup: Path, place: Path, results: str | None, progress: Progress) -> Restored:
    journal = journal_in(place / "results")
    keeps = results == "keep" and journal.is_begun()
    with scratch_folder(place) as copy:
        try:
            manifest = copy_stages(backup, copy, progress)
            if not keeps:
                copy_results(backup, copy, progress)
        except (DamagedLinkerError, DamagedJournalError) as error:
            fault = " is damaged: ".join(map(str, error.args))
            raise InputError(f"The backup cannot be used, as {fault}. Restore another one.") from error
        for path in copy.rglob("*"):
            sync(path)
        progress("Restoring")
        aside = None
        if keeps:
            checked_count(journal)
        elif journal.is_begun() or (copy / "results").exists():
            aside = _put_results_back(copy, journal, even_if_newer=results == "replace")
        for stage in list((copy / "stages").iterdir()):
            if not _is_the_same(stage, own := place / "stages" / stage.name):
                discard(own)
                stage.rename(own)
        sync(place / "stages")
        manifest.write(place)
    keep_only(place, manifest.stages.values())
    return Restored(journal.count() if journal.is_begun() else 0, aside)


def _put_results_back(copy: Path, journal: Journal, *, even_if_newer: bool) -> Path | None:
    aside, place, copied = None, journal.path.parent.parent, journal_in(copy / "results")
    try:
        checked_count(journal)
    except UnreadableJournalError:
        aside = set_aside(journal)
    wanted = copied.position()
    is_unchanged = journal.is_begun() and journal.position() == wanted
    if not journal.is_begun():
        journal.path.parent.mkdir(exist_ok=True)
        journal.path.touch(copied.path.stat().st_mode)
    ledger = place / LEDGER
    # The ledger goes first: left by a kill beside the earlier results, it would pass for theirs.
    with putting_back(copied, journal, even_if_newer=even_if_newer):
        if not is_unchanged or not ledger.exists():  # else it fits, and knows later runs
            for file in ledger.parent.glob(f"{LEDGER.name}*"):
                file.unlink()
    if not ledger.exists() and (copy / LEDGER).exists():
        ledger.parent.mkdir(exist_ok=True)
        (copy / LEDGER).rename(ledger)
    return aside


def _is_the_same(stage: Path, own: Path) -> bool:
    if not (is_sealed(stage) and is_sealed(own)):
        return False
    return (stage / CHECKSUMS).read_bytes() == (own / CHECKSUMS).read_bytes() and not damage_in(
        own, thorough=True
    )
