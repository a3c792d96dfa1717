"""Generate a KB shaped like DBpedia, build it, and link with it. What FOLDER has already is kept."""

import argparse
import json
import subprocess
import sys
import tempfile
from pathlib import Path

from made_up_kb import DOCUMENTS, MISSPELT, MadeUpKB
from watching import print_costs, watched_build

from linker import Linker


def probe(what: str, directory: Path, documents: Path) -> dict:
    command = [sys.executable, Path(__file__).with_name("probes.py"), what, directory, documents]
    return json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)


def changes(directory: Path) -> None:
    """Time the small rebuilds, and leave the linker as it was."""
    with tempfile.TemporaryDirectory() as scratch:
        table = Path(scratch, "names.csv")
        table.write_text(f'name,entity\nsugar sickness,"{Linker(directory).index.entities.iri(0)}"\n')
        orders = {"no change": [], "add a name": ["--names", table], "remove it": ["--remove", table.name]}
        print_costs({name: watched_build(directory, *order)["all"] for name, order in orders.items()})


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--entities", type=int, default=4_000_000)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--build-only", action="store_true")
    parser.add_argument(
        "--beside", nargs=2, type=Path, metavar=("LINKER", "DOCUMENTS"), help="also time these"
    )
    arguments = parser.parse_args()
    folder, built = arguments.folder, arguments.folder / "linker"
    if not (folder / MISSPELT).exists():
        MadeUpKB(arguments.entities, arguments.seed).write(folder)
    if not built.exists():
        print_costs(watched_build(built, folder / "kb"))
    summary = Linker(built).summary
    print({figure: getattr(summary, figure) for figure in ("entities", "names", "triples", "edges")})
    if not arguments.build_only:
        for job in filter(None, [(built, folder / DOCUMENTS), arguments.beside]):
            print(job[0], probe("speed", *job), flush=True)
        print("misspelt names", probe("recall", built, folder / MISSPELT), flush=True)
        changes(built)
