"""The public knowledge bases that can be fetched by name."""

import re
import tomllib
from dataclasses import dataclass, replace
from importlib.resources import files

from sparql.errors import InputError


@dataclass(frozen=True, slots=True)
class Publication:
    """An entry of ontologies/downloads.toml, which explains the fields."""

    title: str
    base: str = ""
    files: tuple[str, ...] = ()
    option: str = ""
    instructions: str = ""


def catalogue() -> dict[str, Publication]:
    entries = tomllib.loads(files("ontologies").joinpath("downloads.toml").read_text(encoding="utf-8"))
    return {
        name: Publication(**entry | {"files": tuple(entry.get("files", ()))})
        for name, entry in entries.items()
    }


def publication(name: str) -> Publication:
    known = catalogue()
    family, colon, identifier = name.lower().partition(":")
    entry = known.get(f"{family}:ID" if colon else family)
    if not entry or (colon and not re.fullmatch(r"[a-z]\w*", identifier, re.ASCII)):
        raise InputError(f"No knowledge base is called {name!r}. Choose one of {', '.join(known)}.")
    return replace(entry, files=tuple(file.format(id=identifier) for file in entry.files))
