"""The little that DoSeR knows of English grammar. Other languages lose nothing by it."""

import tomllib
from functools import cache
from importlib.resources import files
from typing import Any


@cache
def english() -> dict[str, Any]:
    return tomllib.loads(files("ontologies").joinpath("languages/en.toml").read_text(encoding="utf-8"))
