"""`doser study`."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from linker.cli.progress import shown_progress
from linker.methods.names import METHODS
from linker.studies.plan import DEFAULT_FOLDER, STUDIES, Plan


def _levels(flag: str, name: str, kind: type, meaning: str) -> Callable[..., Any]:
    usual = ", ".join(map(str, getattr(Plan(), name)))
    return click.option(
        flag, name, type=kind, multiple=True, metavar="N", help=f"{meaning} [default: {usual}]"
    )


@click.command("study")
@click.argument("directory", metavar="DIR", type=click.Path(path_type=Path))
@click.argument("gold", metavar="GOLD...", nargs=-1, required=True, type=click.Path(path_type=Path))
@click.option("--study", "studies", type=click.Choice(STUDIES), multiple=True, help="By default, all.")
@click.option(
    "--method",
    "methods",
    type=click.Choice(METHODS),
    multiple=True,
    help="The answers in words are about the first. By default, those that suit each study.",
)
@click.option("--add", metavar="SOURCE", multiple=True, help="A KB to add, on top of those added before it.")
@_levels("--amount", "amounts", float, "A share of the corpus, in percent.")
@_levels("--noise", "noise", float, "A share of errors, in percent.")
@_levels("--context-length", "context_lengths", int, "A number of words around a mention.")
@_levels("--dimensions", "dimensions", int, "A length of the vectors.")
@click.option("--seed", type=int, default=0, help="Draw other samples, errors and resamples.")
@click.option(
    "-o",
    "--output",
    type=click.Path(path_type=Path, file_okay=False),
    default=DEFAULT_FOLDER,
    show_default=True,
    metavar="FOLDER",
    help="For the figures and plots, and for what a later run can use again.",
)
def command(directory: Path, gold: tuple[Path, ...], output: Path, **options: Any) -> None:
    """Measure how accuracy depends on annotation, noise, other KBs and settings.

    It trains variants of the linker in FOLDER, and leaves DIR as it is. GOLD is as for doser evaluate.
    Each option but --seed and -o may be repeated.
    """
    from linker.api import Linker
    from linker.studies.running import study
    from linker.studies.terminal import to_text

    given = {name: value for name, value in options.items() if value != ()}
    with shown_progress(quiet_start=True) as progress:
        results = study(Linker.open(directory), gold, output, progress=progress, **given)
    click.echo(to_text(results), nl=False)
    click.echo(f"\nThe figures and plots are in {output}", err=True)
