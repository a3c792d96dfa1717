"""The methods by name. This module imports nothing, so that `doser --help` can list them."""

from sparql.errors import InputError

METHODS = ("auto", "doser", "doser-w2v", "prior")


def check_method(name: str) -> None:
    if name not in METHODS:
        raise InputError(f"The method {name!r} is unknown. Use one of: {', '.join(METHODS)}.")
