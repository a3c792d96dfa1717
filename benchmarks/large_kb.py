"""Generate a KB shaped like DBpedia, build it, and link with it. What FOLDER has already is kept."""

import argparse
import json
import shutil
import subprocess
import sys
import tempfile
from itertools import islice
from pathlib import Path

from made_up_kb import DOCUMENTS, MISSPELT, MadeUpKB
from watching import print_costs, watched_build

from linker import Linker, read_documents

_CORRECTIONS = 5


def probe(what: str, directory: Path, documents: Path) -> dict:
    command = [sys.executable, Path(__file__).with_name("probes.py"), what, directory, documents]
    return json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)


def changes(directory: Path, documents: Path) -> None:
    """Time the small rebuilds, and leave the linker as it was."""
    linker, costs = Linker(directory), {"no change": watched_build(directory)["all"]}
    entity = linker.index.entities.iri(0)
    with tempfile.TemporaryDirectory() as scratch:
        (table := Path(scratch, "names.csv")).write_text(f'name,entity\nsugar sickness,"{entity}"\n')
        costs["a name added"] = watched_build(directory, "--names", table)["all"]
    stored = list(islice(read_documents(documents), _CORRECTIONS))
    for document, receipt in zip(stored, linker.results.add(linker.link_all(stored)), strict=True):
        linker.results.correct(
            receipt.key, entity, span=(document.mentions[0].start, document.mentions[0].end)
        )
    costs[f"{_CORRECTIONS} corrections"] = watched_build(directory)["all"]
    shutil.rmtree(directory / "results")
    Linker.build(directory, remove=table.name)
    print_costs(costs)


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
        changes(built, folder / DOCUMENTS)
