"""A rough reading of a query, for what pyoxigraph does not tell: its nesting, FROM clauses and prefixes.

Without a parser, `?a<?b&&?c>1` seems to hold an IRI. So nothing here may decide whether a query is safe.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

_TOKEN = re.compile(
    r"""
      (?P<comment> \#[^\r\n]*+ )
    | (?P<long>"{3}|'{3}) (?: [^"'\\]++ | \\. | (?!(?P=long))["'] )*+ (?P=long)?
    | " (?: [^"\\]++ | \\. )*+ "?  |  ' (?: [^'\\]++ | \\. )*+ '?
    | <<  |  < [^<>"{}|^`\x00-\x20]*+ >  |  >>
    | [?$]? (?: [\w:%.\-]++ | [^\x00-\x7f] | \\. )++
    | \S
    """,
    re.VERBOSE | re.DOTALL,
)
_STEPS = dict.fromkeys(("{", "(", "[", "<<"), 1) | dict.fromkeys(("}", ")", "]", ">>"), -1)
_PREFIXED = re.compile(r"\.?([\w.-]*):")
_FORM = re.compile(r"(?i)(SELECT|ASK|CONSTRUCT|DESCRIBE)\w*")


@dataclass(frozen=True, slots=True)
class DatasetClauses:
    prologue: str
    """The query's BASE and PREFIX declarations."""
    default_graphs: list[str]
    """As they are written."""
    named_graphs: list[str]
    rest: str
    """The query without the clauses."""


def depths(text: str) -> Iterator[int]:
    """Yield how many brackets are open after each bracket."""
    depth = 0
    for token in _tokens(text):
        if step := _STEPS.get(token[0]):
            depth += step
            yield depth


def dataset_clauses(text: str) -> DatasetClauses:
    prologue, done, pieces = None, 0, []
    graphs: dict[bool, list[str]] = {False: [], True: []}
    tokens = _tokens(text)
    for token in tokens:
        if prologue is None and _FORM.fullmatch(token[0]):
            prologue = text[: token.start()]
        elif token[0].upper() == "FROM":
            name = next(tokens, token)
            if is_named := name[0].upper() == "NAMED":
                name = next(tokens, name)
            graphs[is_named].append(name[0])
            pieces.append(text[done : token.start()])
            done = name.end()
    return DatasetClauses(prologue or "", graphs[False], graphs[True], " ".join([*pieces, text[done:]]))


def undeclared_prefixes(text: str, predeclared: Iterable[str]) -> Iterator[str]:
    declared, previous = {"_", *predeclared}, ""
    for token in _tokens(text):
        if name := _PREFIXED.match(token[0]):
            if previous.upper() == "PREFIX":
                declared.add(name[1])
            elif name[1] not in declared:
                yield name[1]
        previous = token[0]


def _tokens(text: str) -> Iterator[re.Match[str]]:
    return (token for token in _TOKEN.finditer(text) if not token["comment"])
