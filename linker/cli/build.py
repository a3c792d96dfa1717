"""`doser build`."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import click

from linker.building.settings import PRESETS
from linker.cli.progress import shown_progress
from linker.methods.names import METHODS

if TYPE_CHECKING:
    from linker.building.manifest import Summary

_FILE = click.Path(path_type=Path)
_ROLES_SHOWN = (
    "label",
    "alias",
    "title",
    "description",
    "type",
    "popularity",
    "relation",
    "identity",
    "excluded",
)
_PREDICATES_SHOWN = 6
_NEXT_LINE = "\n" + " " * 18


@click.command("build")
@click.argument("directory", metavar="DIR", type=_FILE)
@click.argument("sources", metavar="[SOURCE]...", nargs=-1)
@click.option(
    "--corpus", multiple=True, type=_FILE, metavar="FILE", help="Annotated documents: NIF or JSON Lines."
)
@click.option("--names", multiple=True, type=_FILE, metavar="FILE", help="A table of name, entity and count.")
@click.option("--remove", multiple=True, metavar="NAME", help="Take out an input, as the summary names it.")
@click.option(
    "--method", "methods", multiple=True, type=click.Choice(METHODS), help="Also train what it needs."
)
@click.option("--label", "labels", multiple=True, metavar="IRI", help="A further predicate that holds names.")
@click.option("--profile", type=_FILE, metavar="FILE", help="TOML that says what the KB's predicates mean.")
@click.option("--preset", type=click.Choice(list(PRESETS)), help="The vectors' settings. At first: laptop.")
@click.option("--seed", type=int, help="The seed of walks and vectors. At first: 1.")
@click.option("--strict", is_flag=True, help="Stop at a bad line of N-Triples or N-Quads; do not skip it.")
def command(
    directory: Path,
    sources: tuple[str, ...],
    corpus: tuple[Path, ...],
    names: tuple[Path, ...],
    remove: tuple[str, ...],
    methods: tuple[str, ...],
    labels: tuple[str, ...],
    profile: Path | None,
    preset: str | None,
    seed: int | None,
    strict: bool,
) -> None:
    """Build a linker in DIR from RDF files or folders, or change one."""
    from linker.api import Linker
    from linker.building.manifest import MANIFEST, Manifest

    settings = None
    if preset or seed is not None:
        before = (Manifest.read(directory) if (directory / MANIFEST).exists() else Manifest()).settings
        settings = replace(PRESETS[preset] if preset else before, seed=before.seed if seed is None else seed)
    with shown_progress() as progress:
        linker = Linker.build(
            directory,
            sources,
            corpus=corpus,
            names=names,
            remove=remove,
            methods=methods,
            labels=labels,
            profile=profile,
            settings=settings,
            strict=strict,
            progress=progress,
        )
    click.echo(f"\nBuilt {directory}\n{described(linker.summary)}", err=True)


def described(summary: "Summary") -> str:
    rows = {
        kind.replace("_", " "): _NEXT_LINE.join(f"{name} ({change})" for name, change in files.items())
        for kind, files in summary.inputs.items()
        if files
    }
    rows |= {
        "triples": f"{summary.triples:,}",
        "entities": f"{summary.entities:,}, of which {summary.described:,} have a description",
        "names": f"{summary.names:,}"
        + (f", and {summary.listed_names:,} from tables" if summary.listed_names else ""),
        "edges": f"{summary.edges:,}, with {summary.hidden_nodes:,} hidden nodes",
    }
    if summary.schema_classes:
        examples = ", ".join(summary.schema_examples)
        rows["schema classes"] = (
            f"{summary.schema_classes:,} are types and no link targets, such as {examples}"
        )
    if summary.named_blank_nodes:
        rows["blank nodes"] = f"{summary.named_blank_nodes:,} have a name but no IRI, and are no link targets"
    if summary.documents:
        rows["corpus"] = f"{summary.documents:,} documents, {summary.annotations:,} annotations"
    if summary.unknown_iris:
        examples = ", ".join(summary.unknown_examples)
        rows["not in the KB"] = f"{summary.unknown_iris:,} annotations or names, such as {examples}"
    for role in _ROLES_SHOWN:
        if played := [f"{name} ({count:,})" for name, count in summary.roles.get(role, {}).items()]:
            more = f" and {len(played) - _PREDICATES_SHOWN:,} more" if len(played) > _PREDICATES_SHOWN else ""
            rows[f"as {role}"] = ", ".join(played[:_PREDICATES_SHOWN]) + more
    rows["lines skipped"] = _NEXT_LINE.join([f"{summary.skipped_lines:,}", *summary.skipped_examples])
    return "\n".join(f"  {heading:16}{value}" for heading, value in rows.items())
