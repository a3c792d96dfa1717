"""`doser build`."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from linker.building.settings import PRESETS
from linker.cli.options import context_words, matcher_over
from linker.cli.progress import shown_progress
from linker.methods.names import MATCHERS, METHODS

_FILE = click.Path(path_type=Path)


@click.command("build")
@click.argument("directory", metavar="DIR", type=_FILE)
@click.argument("sources", metavar="[SOURCE]...", nargs=-1)
@click.option(
    "--optional", multiple=True, metavar="SOURCE", help="Adds names, text and edges, but no targets."
)
@click.option(
    "--corpus", multiple=True, type=_FILE, metavar="FILE", help="Annotated documents, or a wiki's dump."
)
@click.option("--names", multiple=True, type=_FILE, metavar="FILE", help="A table of name, entity and count.")
@click.option("--remove", multiple=True, metavar="NAME", help="Take out an input, as the summary names it.")
@click.option("--prefer", multiple=True, metavar="KB", help="Put this KB first, as the summary names it.")
@click.option("--language", "languages", multiple=True, metavar="TAG", help="Keep only texts in it, or: all.")
@click.option(
    "--vocabulary", "vocabularies", multiple=True, metavar="SAB", help="Read only this part of UMLS, or: all."
)
@click.option(
    "--class", "classes", multiple=True, metavar="IRI", help="Read only its instances from endpoints."
)
@click.option("--graph", "graphs", multiple=True, metavar="IRI", help="Read only this graph from endpoints.")
@click.option(
    "--named-entities/--all-entities",
    default=None,
    help="Link only to the people, organisations and places of DBpedia and YAGO. At first: all.",
)
@click.option(
    "--method", "methods", multiple=True, type=click.Choice(METHODS), help="Also train what it needs."
)
@click.option(
    "--matcher",
    "matchers",
    multiple=True,
    type=click.Choice(MATCHERS),
    help="Also train this context matcher.",
)
@matcher_over
@context_words
@click.option("--label", "labels", multiple=True, metavar="IRI", help="A further predicate that holds names.")
@click.option("--profile", type=_FILE, metavar="FILE", help="TOML that says what the KB's predicates mean.")
@click.option("--preset", type=click.Choice(list(PRESETS)), help="The vectors' settings. At first: laptop.")
@click.option("--seed", type=int, help="The seed of walks and vectors. At first: 1.")
@click.option("--strict", is_flag=True, help="Stop at a bad line of a dump; do not skip it.")
def command(directory: Path, preset: str | None, seed: int | None, **options: Any) -> None:
    """Build a linker in DIR, or change one. A SOURCE is a file, a folder or a SPARQL endpoint's URL."""
    from linker.api import Linker
    from linker.building.manifest import MANIFEST, Manifest
    from linker.cli.summary import described

    settings = None
    if preset or seed is not None:
        before = (Manifest.read(directory) if (directory / MANIFEST).exists() else Manifest()).settings
        settings = replace(PRESETS[preset] if preset else before, seed=before.seed if seed is None else seed)
    with shown_progress() as progress:
        linker = Linker.build(directory, settings=settings, progress=progress, **options)
    click.echo(f"\nBuilt {directory}\n{described(linker.summary)}", err=True)
