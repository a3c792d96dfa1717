"""The first stage: from sources to a store."""

import hashlib
import json
import shutil
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from pyoxigraph import NamedNode, Store

from kb_store.cloning import clone_store, link_or_copy, stores_closed_on_fault
from kb_store.landing import written_whole
from kb_store.layers import shipped_profiles
from kb_store.loading import load_source, repeats
from kb_store.progress import Progress
from kb_store.sources import Filters, source_graph
from linker.building.inputs import InputFile
from linker.building.manifest import Manifest
from linker.building.stages import Stages
from sparql.errors import InputError

_SKIPPED = "findings.json"


def build_store(
    stages: Stages,
    before: Manifest,
    manifest: Manifest,
    files: Mapping[str, Path],
    *,
    strict: bool,
    progress: Progress,
) -> Path:
    """Load the sources that are new or changed into a copy of the store so far, and drop the removed.

    `files` has, by name, where the sources are that may need loading.
    """
    loaded, wanted = ({_content(source): source for source in m.loaded()} for m in (before, manifest))
    fresh = [source for content, source in wanted.items() if content not in loaded]
    kept = [source.name for content, source in wanted.items() if content in loaded]
    dropped = [source.name for content, source in loaded.items() if content not in wanted]

    def write(folder: Path) -> None:
        if (folder / _SKIPPED).exists():
            _drop_leftovers(folder)
        else:
            shutil.rmtree(folder)
            folder.mkdir()
            _note(folder, _inherit(before.folder(stages.directory, "store"), folder, kept) if kept else {})
        filters = Filters(manifest.languages, manifest.vocabularies)
        with stores_closed_on_fault():
            _load(folder, {s.name: files[s.name] for s in fresh}, dropped, filters, strict, progress)

    return stages.folder("store", list(wanted), write, resumes=True)


def _inherit(earlier: Path, folder: Path, kept: Sequence[str]) -> dict[str, Any]:
    """Start from an earlier store. Return the skipped lines of the sources that are kept."""
    clone_store(earlier / "store", folder / "store")
    for name in kept:
        if _repeats_file(earlier, name).exists():
            link_or_copy(_repeats_file(earlier, name), _repeats_file(folder, name))
    return {name: lines for name, lines in skipped_lines(earlier).items() if name in kept}


def _note(folder: Path, skipped: dict[str, Any]) -> None:
    """A source that is noted here is loaded whole."""
    with written_whole(folder / _SKIPPED) as file:
        file.write(json.dumps(skipped).encode())


def _drop_leftovers(folder: Path) -> None:
    """Delete the scratch folders of a load that was killed, and the tables that it had not handed in."""
    for path in folder.iterdir():
        if path.is_dir() and path.name != "store":
            shutil.rmtree(path)
    for path in folder.glob("store/*.sst"):
        if not path.stem.isdigit():
            path.unlink()


def _content(source: InputFile) -> tuple[str, ...]:
    return (source.name, source.digest, *source.reading)


def skipped_lines(store: Path) -> dict[str, Any]:
    """Return for each source how many lines were skipped, and some examples."""
    skipped: dict[str, Any] = json.loads((store / _SKIPPED).read_bytes())
    return skipped


def refuse_skipped_lines(store: Path, sources: Sequence[InputFile]) -> None:
    """A source that an earlier build loaded is not read again, but its faults are on record."""
    skipped = skipped_lines(store)
    for source in sources:
        count, examples = skipped[source.name]
        if count:
            raise InputError(
                f"{examples[0]}. An earlier build skipped this file's bad lines ({count:,}). "
                "Mend them, or build without --strict."
            )


def anchor_repeats(store: Path, sources: Sequence[str]) -> dict[tuple[int, str, str], int]:
    """Return the counts above 1, by the source's number, the IRI and the text."""
    counts: dict[tuple[int, str, str], int] = {}
    for number, name in enumerate(sources):
        if _repeats_file(store, name).exists():
            with _repeats_file(store, name).open("rb") as lines:
                counts |= {(number, iri, text): count for iri, text, count in map(json.loads, lines)}
    return counts


def _repeats_file(folder: Path, name: str) -> Path:
    return folder / f"repeats-{hashlib.sha256(name.encode()).hexdigest()[:16]}.jsonl"


def _load(
    folder: Path,
    files: Mapping[str, Path],
    dropped: Sequence[str],
    filters: Filters,
    strict: bool,
    progress: Progress,
) -> None:
    store, skipped = Store(folder / "store"), skipped_lines(folder)
    for name in dropped:
        if name not in skipped:  # else its new version is loaded already
            store.remove_graph(source_graph(name))
    for name in [name for name in files if name not in skipped]:
        graph, path = source_graph(name), files[name]
        lines = load_source(
            store, path, graph, strict=strict, scratch=folder, progress=progress, filters=filters
        )
        _count_anchors(store, folder, name, path, progress)
        store.flush()
        skipped[name] = [lines.count, lines.examples]
        _note(folder, skipped)
    # Left undone, the compaction would stall the first write of results, and copy the KB's files.
    progress("Compacting the store")
    store.flush()
    store.optimize()


def _count_anchors(store: Store, folder: Path, name: str, path: Path, progress: Progress) -> None:
    """A dump states an anchor text once for each link that has it, and a store keeps each triple once."""
    _repeats_file(folder, name).unlink(missing_ok=True)
    roles = (pair for profile in shipped_profiles() for pair in profile.role_of_predicate.items())
    for predicate in (predicate for predicate, role in roles if role == "anchor"):
        if next(store.quads_for_pattern(None, NamedNode(predicate), None, source_graph(name)), None):
            with _repeats_file(folder, name).open("a", encoding="utf-8") as out:
                for iri, text, count in repeats(path, predicate, scratch=folder, progress=progress):
                    if count > 1:
                        out.write(json.dumps([iri, text.strip(), count]) + "\n")
