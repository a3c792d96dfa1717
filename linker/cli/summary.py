"""A build's summary, for a terminal."""

from collections.abc import Sequence

from linker.building.manifest import Summary

_ROLES_SHOWN = (
    *("label", "alias", "related", "title", "anchor", "description", "qualifier", "type", "popularity"),
    *("relation", "identity", "redirect", "disambiguation", "excluded"),
)
_PREDICATES_SHOWN = 6
_KBS_SHOWN = 12
_WIDTH = 19
_NEXT_LINE = "\n" + " " * (_WIDTH + 2)


def described(summary: Summary) -> str:
    rows = {
        kind.replace("_", " "): _NEXT_LINE.join(_input(summary, *file) for file in files.items())
        for kind, files in summary.inputs.items()
        if files
    }
    if summary.passed_over:
        rows["not read"] = f"{_some(summary.passed_over, _KBS_SHOWN)}. To read one, give it by its own path"
    rows |= {
        "triples": f"{summary.triples:,}",
        "entities": f"{summary.entities:,}, of which {summary.described:,} have a description",
        "by KB": _some([f"{kb} ({count:,})" for kb, count in summary.kbs.items()], _KBS_SHOWN),
    }
    if summary.merged:
        rows["merged"] = f"{summary.merged:,} are answered under the IRI of a twin"
    if summary.other_entities:
        rows["no targets"] = f"{summary.other_entities:,} are only in optional sources, or no named entities"
    rows["names"] = (
        f"{summary.names:,}"
        + (f", and {summary.anchors:,} anchor texts" if summary.anchors else "")
        + (f", and {summary.listed_names:,} from tables" if summary.listed_names else "")
    )
    rows["edges"] = f"{summary.edges:,}, with {summary.hidden_nodes:,} hidden nodes"
    if summary.schema_classes:
        examples = ", ".join(summary.schema_examples)
        rows["schema classes"] = (
            f"{summary.schema_classes:,} are types and no link targets, such as {examples}"
        )
    if summary.named_blank_nodes:
        rows["blank nodes"] = f"{summary.named_blank_nodes:,} have a name but no IRI, and are no link targets"
    if summary.documents:
        rows["corpus"] = f"{summary.documents:,} documents, {summary.annotations:,} annotations"
    if summary.corrections:
        rows["corrections"] = f"{summary.corrections:,} were learned from"
    if summary.unknown_iris:
        examples = ", ".join(summary.unknown_examples)
        rows["not in the KB"] = f"{summary.unknown_iris:,} annotations or names, such as {examples}"
    for role in _ROLES_SHOWN:
        if played := [f"{name} ({count:,})" for name, count in summary.roles.get(role, {}).items()]:
            rows[f"as {role}"] = _some(played, _PREDICATES_SHOWN)
    rows["lines skipped"] = _NEXT_LINE.join([f"{summary.skipped_lines:,}", *summary.skipped_examples])
    return "\n".join(f"  {heading:{_WIDTH}}{value}" for heading, value in rows.items())


def _input(summary: Summary, name: str, change: str) -> str:
    line = f"{name} ({change}{', optional' if name in summary.optional else ''})"
    if name in summary.profiles:
        line += f", profile {' + '.join(summary.profiles[name]) or 'generic'}"
    return line


def _some(items: Sequence[str], most: int) -> str:
    return ", ".join(items[:most]) + (f" and {len(items) - most:,} more" if len(items) > most else "")
