"""`doser evaluate`."""

import json
from dataclasses import asdict
from pathlib import Path

import click

from kb_store.compression import plain_suffix
from linker.cli.output import opened_output
from linker.cli.progress import shown_progress
from linker.methods.names import METHODS

_FORMAT_OF_SUFFIX = {".json": "json", ".html": "html", ".htm": "html"}


@click.command("evaluate")
@click.argument("directory", metavar="DIR", type=click.Path(path_type=Path))
@click.argument("gold", metavar="GOLD...", nargs=-1, required=True, type=click.Path(path_type=Path))
@click.option(
    "--method",
    "methods",
    type=click.Choice(METHODS),
    multiple=True,
    default=["auto"],
    show_default=True,
    help="Repeat it to compare other methods with the first.",
)
@click.option("--min-confidence", type=float, metavar="X", help="Score with NIL as the answer under X.")
@click.option("-k", default=5, show_default=True, help="How many candidates MRR, recall and MAP look at.")
@click.option("--seed", type=click.IntRange(min=0), default=0, help="Draw other resamples for the intervals.")
@click.option(
    "--format",
    "report_format",
    type=click.Choice(["text", "json", "html"]),
    help="By default: as the name after -o implies, and else text.",
)
@click.option(
    "-o", "--output", type=click.Path(path_type=Path, dir_okay=False), help="Write the report here."
)
def command(
    directory: Path,
    gold: tuple[Path, ...],
    methods: tuple[str, ...],
    min_confidence: float | None,
    k: int,
    seed: int,
    report_format: str | None,
    output: Path | None,
) -> None:
    """Score the linker against annotated documents.

    A GOLD file is JSON Lines with "entities" on its mentions, NIF with itsrdf:taIdentRef, PubTator,
    BioC, text or XML with <e id="..."> tags, or a MediaWiki dump.
    """
    from linker.api import Linker
    from linker.evaluation.page import to_html
    from linker.evaluation.scoring import evaluate
    from linker.evaluation.terminal import to_text

    linker = Linker.open(directory)
    with opened_output(output, directory, gold) as out:
        with shown_progress(quiet_start=True) as progress:
            report = evaluate(
                linker,
                gold,
                methods=methods,
                min_confidence=min_confidence,
                k=k,
                seed=seed,
                progress=progress,
            )
        match report_format or (output and _FORMAT_OF_SUFFIX.get(plain_suffix(output))):
            case "json":
                written = json.dumps(asdict(report), indent=2) + "\n"
            case "html":
                written = to_html(report)
            case _:
                written = to_text(report)
        # An id or an IRI read from JSON may hold a lone surrogate.
        out.write(written.encode(errors="backslashreplace"))
