"""The results as files: all of them as JSON, the figures as CSV, and a plot for each study."""

import csv
import json
from dataclasses import asdict, astuple
from pathlib import Path

from linker.evaluation.terminal import escaped
from linker.studies.plots import to_svg
from linker.studies.results import Results, shown

_COLUMNS = ("study", "series", "level", "accuracy", "low", "high", "change", "change_low", "change_high")


def write_results(results: Results, folder: Path) -> None:
    (folder / "results.json").write_text(json.dumps(asdict(results), indent=2) + "\n")
    with (folder / "figures.csv").open("w", encoding="utf-8", newline="") as file:
        table = csv.DictWriter(file, _COLUMNS)
        table.writeheader()
        for name, finding in results.studies.items():
            for figure in finding.figures:
                shares = astuple(figure.accuracy) + (astuple(figure.change) if figure.change else ())
                cells = (name, figure.series, escaped(shown(figure.level)), *(f"{x:z.4f}" for x in shares))
                table.writerow(dict(zip(_COLUMNS, cells, strict=False)))
    for name, finding in results.studies.items():
        if finding.figures:
            (folder / f"{name}.svg").write_text(to_svg(finding), encoding="utf-8")
