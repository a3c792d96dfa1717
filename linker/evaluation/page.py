"""A report as one HTML file that loads nothing."""

from jinja2 import Environment, PackageLoader, StrictUndefined

from linker.evaluation import wording
from linker.evaluation.report import Report


def to_html(report: Report) -> str:
    templates = Environment(
        loader=PackageLoader("linker.evaluation"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    return templates.get_template("report.html").render(report=report, wording=wording)
