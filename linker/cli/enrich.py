"""doser enrich"""

import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import click

from linker.cli.progress import shown_progress
from linker.enrichment import defaults
from linker.enrichment.report import Report
from linker.methods.names import METHODS


@click.command("enrich")
@click.argument("directory", metavar="DIR", type=click.Path(path_type=Path))
@click.option(
    "--to",
    required=True,
    metavar="URL|FILE",
    help="The store's address for updates, its graph store, or a file.",
)
@click.option(
    "--graph", metavar="IRI", default=defaults.GRAPH, show_default=True, help="The graph for the links."
)
@click.option("--form", type=click.Choice(defaults.FORMS), default="compact", show_default=True)
@click.option(
    "--predicate",
    metavar="IRI",
    default=defaults.PREDICATE,
    show_default=True,
    help="Of a compact statement.",
)
@click.option(
    "--min-confidence",
    type=float,
    metavar="X",
    default=defaults.MIN_CONFIDENCE,
    show_default=True,
    help="Write no link under X.",
)
@click.option("--text", multiple=True, metavar="IRI", help="In place: link the values of this predicate.")
@click.option("--select", metavar="SPARQL", help="In place: link what this selects, a resource and its text.")
@click.option(
    "--from", "from_url", metavar="URL", help="Read the texts at this endpoint, not from that store."
)
@click.option(
    "--from-graph", "from_graphs", multiple=True, metavar="IRI", help="Read them only in this graph."
)
@click.option("--method", type=click.Choice(METHODS), help="How to link them. By default: auto.")
@click.option("--type", "types", multiple=True, metavar="CLASS", help="Link them only to this class.")
@click.option("--source", "sources", multiple=True, metavar="NAME", help="Link them only to this KB.")
@click.option("--relink", is_flag=True, help="Link all anew, even texts whose stored documents were deleted.")
@click.option("--query-url", metavar="URL", help="The store's query endpoint. By default --to tells.")
@click.option("--protocol", type=click.Choice(defaults.PROTOCOLS), help="By default --to tells.")
@click.option("--dry-run", is_flag=True, help="Print what would change, and change nothing.")
@click.option("--undo", is_flag=True, help="Remove all that DoSeR wrote to the graph.")
@click.option("--take-over", is_flag=True, help="Replace the links that another linker wrote there.")
def command(directory: Path, to: str, **given: Any) -> None:
    """Write links into a graph of their own in your triple store, or to a file.

    These are the links of the stored documents or, with --text or --select, of the texts in the store.
    Run it again to send what has changed, or to resume. Logins come from the DOSER_LOGIN_* variables.
    """
    from linker.api import Linker
    from linker.enrichment.running import enrich

    options: Any = {name: value for name in ("method", "types", "sources") if (value := given.pop(name))}
    preview = sys.stdout if given["dry_run"] else None
    with shown_progress(quiet_start=True) as progress:
        report = enrich(
            Linker.open(directory), to, link_options=options, preview=preview, progress=progress, **given
        )
    for line in _summary(report, to, undo=given["undo"]):
        click.echo(line, err=True)
    if given["dry_run"]:
        click.echo("This was a dry run: nothing has changed.", err=True)


def _summary(report: Report, to: str, *, undo: bool) -> Iterator[str]:
    if report.texts_read:
        yield f"Texts: {report.texts_read:,} read, {report.texts_linked:,} linked anew."
    if report.texts_naming_themselves:
        yield (
            f"Texts that name their own resource, which is an entity of the KB: "
            f"{report.texts_naming_themselves:,}. No resource is said to mention itself. To keep such "
            "resources from being link targets, give --type or --source."
        )
    if report.texts_deleted:
        yield f"Left out, as their documents were deleted: {report.texts_deleted:,}. --relink links them."
    if report.resources_skipped:
        yield f"Skipped, as blank nodes or invalid: {report.resources_skipped:,} resources."
    if "://" not in to:
        yield f"{to}: " + (
            "removed." if undo else f"{report.added:,} resources, {report.triples_sent:,} triples."
        )
    else:
        yield (
            f"Resources in <{report.graph}>: {report.added:,} added, {report.updated:,} updated, "
            f"{report.retracted:,} retracted, {report.unchanged:,} unchanged; "
            f"{report.triples_sent:,} triples sent."
        )
    if report.foreign_triples:
        yield f"Left in the graph, as DoSeR did not write them: {report.foreign_triples:,} triples."
    if not (undo or report.added or report.updated or report.unchanged):
        yield (
            "There are no links to write. Store some with `doser link --store`, give --text or --select, "
            "or lower --min-confidence."
        )
