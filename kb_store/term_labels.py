"""Labels for the classes that a published KB knows only by a code. They are in ontologies/terms.toml."""

import tomllib
from functools import cache
from importlib.resources import files


def shipped_label(iri: str) -> str | None:
    return _labels().get(iri.partition("://")[2])


@cache
def _labels() -> dict[str, str]:
    namespaces = tomllib.loads(files("ontologies").joinpath("terms.toml").read_text(encoding="utf-8"))
    return {
        namespace + code: label for namespace, table in namespaces.items() for code, label in table.items()
    }
