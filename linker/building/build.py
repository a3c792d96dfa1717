"""The order of a build's stages."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from kb_store.compression import open_binary
from kb_store.profile import read_profile
from kb_store.progress import Progress
from kb_store.sources import source_files
from linker.building.indexing import build_index, build_models
from linker.building.inputs import Inputs, changes, examined, with_files, without
from linker.building.knowledge import build_entities, build_store, refuse_skipped_lines
from linker.building.manifest import Manifest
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
    remove: Sequence[str],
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
        home = directory.resolve()
        given = [
            examined(file, home, from_folder=file != source)
            for source in sources
            for file in source_files(source)
        ]
        folders = [source.resolve() for source in sources if source.is_dir()]
        inputs = with_files(without(_inputs(before), remove), "sources", given, home, folders)
        for kind, paths in (("corpora", corpora), ("name_tables", name_tables)):
            inputs = with_files(inputs, kind, [examined(path, home) for path in paths], home)
        manifest = replace(
            before,
            sources=tuple(inputs["sources"]),
            corpora=tuple(inputs["corpora"]),
            name_tables=tuple(inputs["name_tables"]),
            methods=tuple(sorted({*before.methods, *methods})),
            labels=tuple(sorted({*before.labels, *labels})),
            profile=_profile_text(profile) if profile else before.profile,
            settings=settings or before.settings,
        )
        if not manifest.sources:
            raise InputError(f"A linker needs RDF to link to: doser build {directory} SOURCE...")
        # The small files first, so that a slip in one shows before the long wait for the KB.
        roles = read_profile(manifest.profile, str(profile), manifest.labels)
        kept = (
            keep_corpora(stages, manifest.corpora, progress),
            keep_name_tables(stages, manifest.name_tables, progress),
        )
        store = build_store(stages, before, manifest.sources, strict=strict, progress=progress)
        if strict:
            digests = {file.digest for file in given or manifest.sources}
            refuse_skipped_lines(store, [file for file in manifest.sources if file.digest in digests])
        entities, summary = build_entities(stages, store, manifest, roles, progress)
        usage = Usage(entities, *kept)
        changed = {kind: changes(files, inputs[kind]) for kind, files in _inputs(before).items()}
        summary = replace(summary, inputs=changed, **usage.findings())
        index = build_index(stages, usage, manifest, progress)
        build_models(stages, index, usage, manifest.settings.seed, progress)
        replace(manifest, stages=stages.folders, summary=summary).write(stages.directory)


def _inputs(manifest: Manifest) -> Inputs:
    return {"sources": manifest.sources, "corpora": manifest.corpora, "name_tables": manifest.name_tables}


def _profile_text(path: Path) -> str:
    with open_binary(path) as file:
        return decode(file.read(), str(path))
