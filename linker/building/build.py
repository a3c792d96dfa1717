"""The order of a build's stages."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from kb_store.layers import Layers
from kb_store.progress import Progress
from linker.building.arrivals import Arrivals, examined
from linker.building.implied import implied_sources
from linker.building.indexing import build_trained
from linker.building.inputs import InputFile, Inputs, changes, with_files, without
from linker.building.kept import keep_corpora, keep_name_tables
from linker.building.knowledge import build_entities
from linker.building.manifest import Manifest
from linker.building.matchers import check_texts
from linker.building.mending import Mending
from linker.building.order import Order
from linker.building.origins import check_preferred
from linker.building.stages import Stages
from linker.building.store import build_store, refuse_skipped_lines
from linker.building.usage import Usage
from linker.building.workplace import workplace
from linker.methods.names import CORPUS_METHODS
from sparql.errors import InputError


def build(directory: Path, order: Order, progress: Progress) -> None:
    """Make a linker, or change one."""
    with workplace(directory) as (stages, before):
        progress("Checking the files")
        home, manifest = directory.resolve(), order.options_over(before)
        inputs = without(_inputs(before), order.remove)
        for kind, paths in (("corpora", order.corpora), ("name_tables", order.name_tables)):
            inputs = with_files(inputs, kind, [examined(path, home) for path in paths], home)
        arrivals = Arrivals.of_files(order, manifest, home)
        # The small files first, so that a slip in one shows before the long wait for the KB.
        layers = _layers(directory, order, manifest)
        mending = Mending.of(stages, before)
        mending.check_copies("corpus", inputs["corpora"])
        mending.check_copies("table", inputs["name_tables"])
        corpora = keep_corpora(stages, inputs["corpora"], progress)
        tables = keep_name_tables(stages, inputs["name_tables"], progress)
        arrivals = arrivals.with_downloads(stages.downloads, progress)
        inputs = with_files(inputs, "sources", arrivals.sources(), home, arrivals.folders())
        manifest = replace(
            manifest,
            sources=tuple(inputs["sources"]),
            corpora=tuple(inputs["corpora"]),
            name_tables=tuple(inputs["name_tables"]),
        )
        if not manifest.sources and not corpora:
            raise InputError(f"A linker needs a KB to link to: doser build {directory} SOURCE...")
        for method in order.methods:
            if method in CORPUS_METHODS and not corpora:
                raise InputError(
                    f"The method {method} needs annotated documents: "
                    f"doser build {directory} --method {method} --corpus FILE"
                )
        arrivals.refuse_stale(manifest.sources)
        manifest, files = _with_implied(stages, manifest, corpora, progress)
        files |= arrivals.files(manifest.sources)
        files |= mending.lost_sources(manifest.sources, files)
        mending.clear()
        loaded = before if mending.has_store else Manifest()
        store = build_store(stages, loaded, manifest, files, strict=order.strict, progress=progress)
        if order.strict:
            given = [source for source in manifest.sources if source.name in files]
            refuse_skipped_lines(store, given or manifest.sources)
        knowledge, summary = build_entities(stages, store, manifest, layers, progress)
        check_preferred(order.prefer, summary.kbs)
        usage = Usage(knowledge.entities, corpora, tables, progress, corrections=order.corrections)
        changed = {kind: changes(files, inputs[kind]) for kind, files in _inputs(before).items()}
        optional = [source.name for source in manifest.sources if source.optional]
        summary = replace(
            summary, inputs=changed, optional=optional, passed_over=arrivals.passed_over(), **usage.findings()
        )
        for matching in order.matchings():
            check_texts(knowledge.entities, usage.corpus, matching)
        build_trained(stages, knowledge, usage, manifest, progress)
        replace(manifest, stages=stages.folders, summary=summary).write(stages.directory)


def _layers(directory: Path, order: Order, manifest: Manifest) -> Layers:
    if order.profile is None:
        try:
            Layers.read(manifest.profile, f"The profile that {directory} has kept from an earlier build")
        except InputError as error:
            raise InputError(f"{error} Mend its file, and give it again with --profile FILE.") from error
    return Layers.read(manifest.profile, str(order.profile), manifest.labels)


def _inputs(manifest: Manifest) -> Inputs:
    return {"sources": manifest.sources, "corpora": manifest.corpora, "name_tables": manifest.name_tables}


def _with_implied(
    stages: Stages, manifest: Manifest, corpora: Sequence[Path], progress: Progress
) -> tuple[Manifest, dict[str, Path]]:
    alone = manifest.is_corpus_alone()
    files = dict(implied_sources(stages, corpora, alone=alone, progress=progress))
    implied = (InputFile(name, "", path.parent.name, optional=not alone) for name, path in files.items())
    return replace(manifest, implied=tuple(implied)), files
