"""The parameters of /nif, from the URL or a form, each checked as it is read."""

import math
import re
import reprlib
from collections.abc import Collection

from flask import request

from linker.documents.decoding import decode
from sparql.errors import InputError
from sparql.parameters import request_parameters

MULTIPART = "multipart/form-data"
LONG_NAMES = {"i": "input", "f": "informat", "t": "intype", "o": "outformat", "u": "urischeme", "p": "prefix"}
_OF_METHODS = ("matcher", "matcher-over", "context-words", "weighting", "name-query", "tau")
KNOWN = (*LONG_NAMES.values(), "method", "min-confidence", "type", "source", "explain", "store", *_OF_METHODS)
# A bare `?explain` has the empty value.
TRUTH = {"true": True, "1": True, "": True, "false": False, "0": False}


class NifParameters:
    def __init__(self) -> None:
        given = list(request_parameters().items(multi=True))
        if request.method == "POST" and request.mimetype == MULTIPART:
            given += request.form.items(multi=True)
            given += [
                (name, decode(file.read(), f"the file in {name!r}"))
                for name, file in request.files.items(multi=True)
            ]
        self._values: dict[str, list[str]] = {}
        for name, value in given:
            self._values.setdefault(LONG_NAMES.get(name, name), []).append(value)

    def refuse_unknown(self, known: Collection[str] = KNOWN) -> None:
        """A misspelt `store=false` or `type` must not pass unnoticed."""
        for name in self._values:
            if name not in known:
                raise InputError(f"The parameter {reprlib.repr(name)} is unknown. Use: {', '.join(known)}.")

    def all(self, name: str) -> tuple[str, ...]:
        return tuple(dict.fromkeys(self._values.get(name, ())))

    def one(self, name: str) -> str | None:
        values = self.all(name)
        if len(values) > 1:
            raise InputError(f"The parameter `{name}` has {len(values)} different values. Give one.")
        return values[0] if values else None

    def choice(self, name: str, choices: Collection[str]) -> str | None:
        value = self.one(name)
        if value is not None and value.lower() not in choices:
            known = ", ".join(filter(None, choices))
            raise InputError(f"The parameter `{name}` cannot be {reprlib.repr(value)}. Use one of: {known}.")
        return None if value is None else value.lower()

    def flag(self, name: str, *, default: bool) -> bool:
        value = self.choice(name, TRUTH)
        return default if value is None else TRUTH[value]

    def whole_number(self, name: str) -> int | None:
        value = self.one(name)
        if value is not None and not re.fullmatch("[0-9]{1,9}", value):
            raise InputError(f"The parameter `{name}` cannot be {reprlib.repr(value)}. Use a whole number.")
        return None if value is None else int(value)

    def probability(self, name: str) -> float | None:
        value = self.one(name)
        if value is None:
            return None
        try:
            number = float(value)
        except ValueError:
            number = math.nan
        if not 0 <= number <= 1:
            raise InputError(
                f"The parameter `{name}` cannot be {reprlib.repr(value)}. Use a number from 0 to 1."
            )
        return number
