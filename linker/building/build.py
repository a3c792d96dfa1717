"""The order of a build's stages."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from kb_store.compression import open_binary
from kb_store.profile import read_profile
from kb_store.progress import Progress
from kb_store.sources import rdf_files, with_files
from linker.building.indexing import build_index, build_models
from linker.building.knowledge import build_entities, build_store
from linker.building.settings import Settings
from linker.building.stages import workplace
from linker.building.usage import Usage, keep_corpora, keep_name_tables
from linker.documents.decoding import decode
from linker.methods.names import check_method
from sparql.errors import InputError


def build(
    directory: Path,
    sources: Sequence[Path],
    *,
    corpora: Sequence[Path],
    name_tables: Sequence[Path],
    methods: Sequence[str],
    labels: Sequence[str],
    profile: Path | None,
    settings: Settings | None,
    strict: bool,
    progress: Progress,
) -> None:
    """Make a linker, or add to one. What is not given stays as it was."""
    for method in methods:
        check_method(method)
    with workplace(directory) as (stages, before):
        progress("Checking the files")
        manifest = replace(
            before,
            sources=with_files(before.sources, rdf_files(sources)),
            corpora=with_files(before.corpora, corpora),
            name_tables=with_files(before.name_tables, name_tables),
            methods=tuple(sorted({*before.methods, *methods})),
            labels=tuple(sorted({*before.labels, *labels})),
            profile=_profile_text(profile) if profile else before.profile,
            settings=settings or before.settings,
        )
        if not manifest.sources:
            raise InputError(f"A new linker needs RDF to link to: doser build {directory} SOURCE...")
        # The small files first, so that a slip in one shows before the long wait for the KB.
        roles = read_profile(manifest.profile, str(profile), manifest.labels)
        kept = (
            keep_corpora(stages, manifest.corpora, progress),
            keep_name_tables(stages, manifest.name_tables, progress),
        )
        store = build_store(stages, before, manifest.sources, strict=strict, progress=progress)
        entities, summary = build_entities(stages, store, manifest, roles, progress)
        usage = Usage(entities, *kept)
        summary = replace(summary, **usage.findings())
        index = build_index(stages, usage, manifest, progress)
        build_models(stages, index, usage, manifest.settings.seed, progress)
        replace(manifest, stages=stages.folders, summary=summary).write(stages.directory)


def _profile_text(path: Path) -> str:
    with open_binary(path) as file:
        return decode(file.read(), str(path))
