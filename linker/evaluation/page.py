"""A report as one HTML file that loads nothing."""

from jinja2 import Environment, PackageLoader, StrictUndefined

from linker.evaluation import wording
from linker.evaluation.report import Report


def to_html(report: Report) -> str:
    return (
        templates_of("linker.evaluation").get_template("report.html").render(report=report, wording=wording)
    )


def templates_of(package: str) -> Environment:
    return Environment(
        loader=PackageLoader(package),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
