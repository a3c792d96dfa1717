"""Checks made before parsing, against input that would crash or stall a parser."""

import json
import re
from itertools import accumulate
from xml.parsers import expat

from sparql.errors import InputError

MAX_NESTING = 64
MAX_JSON_LD_KEYS = 1000

# Closing quotes are optional and repeats possessive, so that unterminated input is scanned only once.
_JSON_BUT_BRACKETS = re.compile(r'(?:"(?:[^"\\]++|\\.)*+"?|[^"\[\]{}]++)++', re.DOTALL)
_TURTLE_TOKEN = re.compile(
    r"""
    (<<|>>)
    | <[^>]*+>?
    | \"\"\"(?:[^"\\]++|\\.|"(?!""))*+(?:\"\"\")?
    | '''(?:[^'\\]++|\\.|'(?!''))*+(?:''')?
    | "(?:[^"\\]++|\\.)*+"?
    | '(?:[^'\\]++|\\.)*+'?
    | \#[^\r\n]*+
    | \\.
    """,
    re.DOTALL | re.VERBOSE,
)
_DEPTH_CHANGE = {"[": 1, "{": 1, "<<": 1, "]": -1, "}": -1, ">>": -1, "": 0}


def _too_deep(place: str, what: str) -> InputError:
    return InputError(f"{place}: {what} nested more than {MAX_NESTING} deep. Flatten the input.")


def check_json(text: str, place: str) -> None:
    if text.count("{") + text.count("[") > MAX_NESTING:
        changes = map(_DEPTH_CHANGE.__getitem__, _JSON_BUT_BRACKETS.sub("", text))
        if max(accumulate(changes, initial=0)) > MAX_NESTING:
            raise _too_deep(place, "the JSON is")


def check_json_ld(text: str, place: str) -> int:
    """Return the number of its contexts.

    Oxigraph recurses along terms that a context defines by one another, and 30,000 overflow its stack.
    """
    check_json(text, place)
    contexts = 0

    def count_keys(pairs: list[tuple[str, object]]) -> None:
        nonlocal contexts
        for key, value in pairs:
            if key == "@context":
                contexts += len(value) if isinstance(value, list) else 1
        if len(pairs) > MAX_JSON_LD_KEYS:
            raise InputError(
                f"{place}: an object has more than {MAX_JSON_LD_KEYS} keys. Drop the terms that are not used."
            )

    try:
        json.loads(text, object_pairs_hook=count_keys, parse_int=len)
    except json.JSONDecodeError as error:
        raise InputError(
            f"{place}, line {error.lineno}: this is not valid JSON ({error.msg}, column {error.colno}). "
            "Mend it, or name the input's real format."
        ) from None
    return contexts


def check_turtle(text: str, place: str) -> None:
    if text.count("<<") > MAX_NESTING:
        changes = map(_DEPTH_CHANGE.__getitem__, _TURTLE_TOKEN.findall(text))
        if max(accumulate(changes, initial=0)) > MAX_NESTING:
            raise _too_deep(place, "triples in << >> are")


def check_xml(text: str, place: str) -> None:
    """Also finds what Oxigraph's parser lets pass, such as a file that is cut short."""
    parser = expat.ParserCreate()
    depth = 0

    def refuse_doctype(*_: object) -> None:
        raise InputError(
            f"{place}, line {parser.CurrentLineNumber}: a DOCTYPE is refused, because its entities can "
            "expand without bound. Remove it, and write the entities out."
        )

    def enter(*_: object) -> None:
        nonlocal depth
        depth += 1
        if depth > MAX_NESTING:
            raise _too_deep(f"{place}, line {parser.CurrentLineNumber}", "the elements are")

    def leave(*_: object) -> None:
        nonlocal depth
        depth -= 1

    parser.StartDoctypeDeclHandler = refuse_doctype
    parser.StartElementHandler = enter
    parser.EndElementHandler = leave
    try:
        parser.Parse(text, True)
    except expat.ExpatError as error:
        raise InputError(
            f"{place}, line {error.lineno}: this is not well-formed XML ({expat.ErrorString(error.code)}). "
            "Mend it, or name the input's real format."
        ) from None
