"""One run of enrichment, from its arguments to its report."""

import os
from collections.abc import Iterable
from contextlib import ExitStack
from pathlib import Path
from typing import TextIO

from kb_store.progress import Progress, silent
from linker.api import Linker, LinkOptions
from linker.arguments import several
from linker.documents.naming import digest
from linker.enrichment import addresses, defaults
from linker.enrichment.files import LinkFile
from linker.enrichment.in_place import InPlace
from linker.enrichment.ledger import opened_ledger
from linker.enrichment.mirroring import Mirror
from linker.enrichment.records import Records
from linker.enrichment.rehearsal import stand_in
from linker.enrichment.report import Report
from linker.enrichment.selecting import selection
from linker.enrichment.sending import Sender
from linker.enrichment.source import Source
from linker.enrichment.statements import Wording
from linker.enrichment.survey import Surveyor
from linker.enrichment.vocabulary import checked_node, predicate_node
from linker.methods.linking import LEAST_CONFIDENCE_WHEN_SPOTTING
from sparql.credentials import check_address
from sparql.errors import InputError, QueryLimitError
from sparql.writing import GraphStore, Updater


def enrich(
    linker: Linker,
    to: str | os.PathLike[str],
    *,
    graph: str = defaults.GRAPH,
    form: str = "compact",
    predicate: str = defaults.PREDICATE,
    min_confidence: float = defaults.MIN_CONFIDENCE,
    text: str | Iterable[str] = (),
    select: str | None = None,
    from_url: str | None = None,
    from_graphs: str | Iterable[str] = (),
    link_options: LinkOptions | None = None,
    relink: bool = False,
    query_url: str | None = None,
    protocol: str | None = None,
    undo: bool = False,
    take_over: bool = False,
    dry_run: bool = False,
    preview: TextIO | None = None,
    progress: Progress = silent,
) -> Report:
    """Make a graph at the address `to`, or the file `to`, hold the links of the stored documents.

    With `text` or `select`, it holds those of the texts in the store instead. `preview` gets the changes
    as N-Triples. See `doser enrich --help`.
    """
    to, options = os.fspath(to), (link_options or LinkOptions()).copy()
    wording = Wording(checked_node("graph", graph), form, predicate_node(predicate), min_confidence)
    predicates = tuple(map(predicate_node, several(text)))
    graphs = tuple(checked_node("graph", iri) for iri in several(from_graphs))
    selected = None if select is None else selection(select)
    in_place, is_remote = bool(predicates or selected), "://" in to
    if predicates and selected:
        raise InputError("--text and --select both say where the texts are. Give one of them.")
    if not in_place and (from_url or graphs or options or relink):
        raise InputError(
            "The options for reading and linking need texts. Give --text or --select too, or leave "
            "them out to write the stored links."
        )
    if in_place and not (is_remote or from_url):
        raise InputError(f"{to} is a file, so the texts need a store. Give its query endpoint as --from.")
    if min_confidence < LEAST_CONFIDENCE_WHEN_SPOTTING:
        options.setdefault("min_confidence", min_confidence)
    report = Report(graph)
    with ExitStack() as held:
        linker = held.enter_context(stand_in(linker)) if dry_run else linker.latest()
        ledger = held.enter_context(opened_ledger(linker.directory))
        held.enter_context(linker.results.kept_open())
        conduct = (ledger, report, progress, take_over, dry_run, preview)
        target: Mirror | LinkFile
        if is_remote:
            check_address(to)
            is_update = addresses.protocol_of(to, protocol) == "update"
            writer = Updater(to) if is_update else GraphStore(to, wording.graph)
            held.enter_context(writer)
            client, scope = addresses.first_to_answer(
                [query_url] if query_url else addresses.query_urls(to), held
            )
            surveyor = Surveyor(client, scope, wording.graph, ledger, progress)
            target = Mirror(*conduct, surveyor, Sender(writer, wording.graph, surveyor, ledger))
            from_url, job = from_url or client.url, digest(f"{to} {graph}".encode())
        else:
            target, job = LinkFile(*conduct, Path(to)), digest(os.fsencode(Path(to).resolve()))
        try:
            if undo:
                target.undo()
                return report
            if in_place or not is_remote:
                target.inspect()  # before the long work; a remote graph is looked at again after it
            if in_place and from_url:
                texts = InPlace(linker, options, ledger, job, report, relink)
                for batch in Source(from_url, predicates, selected, graphs).read(ledger, report, progress):
                    texts.take(batch)
                texts.finish(pruning=not dry_run)
            target.write(Records(linker.results, wording, ledger, job, in_place=in_place))
        except QueryLimitError as error:
            raise QueryLimitError(
                f"{error} The enrichment is incomplete. Run the same command to resume."
            ) from error
    return report
