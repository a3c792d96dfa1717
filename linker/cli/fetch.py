"""`doser fetch`."""

import shlex
from pathlib import Path

import click

from linker.cli.progress import shown_progress


@click.command("fetch")
@click.argument("name", required=False)
@click.argument("folder", required=False, type=click.Path(path_type=Path, file_okay=False))
@click.option("--mirror", metavar="URL", help="Download from here, not from the publisher.")
def command(name: str | None, folder: Path | None, mirror: str | None) -> None:
    """Download a public knowledge base. Without NAME, list them."""
    from kb_store.catalogue import catalogue, publication

    if name is None:
        for known, entry in catalogue().items():
            click.echo(f"{known:12}{entry.title}")
        return

    from kb_store.fetching import fetch
    from kb_store.transfer import readable_size

    with shown_progress() as progress:
        files = fetch(name, folder, mirror=mirror, progress=progress)
    home = files[0].parent
    size = readable_size(sum(file.stat().st_size for file in files))
    click.echo(f"\n{name} is in {home} ({size}). Build a linker from it with:", err=True)
    click.echo(_build_command(name, files, publication(name).option))


def _build_command(name: str, files: list[Path], option: str) -> str:
    home = files[0].parent
    if option:
        inputs = [word for file in files for word in (option, str(file))]
    elif all(each in files or each.name.startswith(".") for each in home.iterdir()):
        inputs = [str(home)]
    else:  # the folder would give the user's other files too
        inputs = list(map(str, files))
    return shlex.join(["doser", "build", f"{name.lower().rpartition(':')[2]}-linker", *inputs])
