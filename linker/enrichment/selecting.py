"""Turning the user's SELECT into a pattern over ?s and ?text, which can be read in pages."""

import re
from dataclasses import dataclass
from itertools import accumulate

from sparql.errors import InputError

_TOKEN = re.compile(
    r"""(?P<space>\s+|\#[^\r\n]*)
    | \"\"\"(?:[^"\\]|\\.|"(?!""))*+\"\"\" | '''(?:[^'\\]|\\.|'(?!''))*+'''
    | "(?:[^"\\]|\\.)*+" | '(?:[^'\\]|\\.)*+' | <[^<>"{}|^`\x00-\x20]*>
    | [?$]\w+ | (?:[\w:%-]|\\.|\.(?=[\w:]))+ | .""",
    re.VERBOSE | re.DOTALL,
)
_EXAMPLE = "SELECT ?article ?text WHERE { ?article <http://schema.org/text> ?text }"


@dataclass(frozen=True, slots=True)
class Selection:
    prologue: str
    dataset: str
    """The FROM clauses, which may not stay in a subquery."""
    head: str
    """Up to and with the brace that opens the pattern."""
    rest: str
    can_narrow: bool
    """Whether ?s can be bound within the pattern, which spares the store a scan for each page."""

    def pattern(self, nodes: str = "") -> str:
        if self.can_narrow:
            return f"{{ {self.head} {nodes} {self.rest} }}"
        return f"{nodes} {{ {self.head} {self.rest} }}"


def selection(query: str) -> Selection:
    """Only the outline of the query is looked at. The store judges its syntax."""
    tokens = [" " if found["space"] else found[0] for found in _TOKEN.finditer(query)]
    places = [place for place, token in enumerate(tokens) if token != " "]
    words = [tokens[place].upper() for place in places]
    if "SELECT" not in words or "{" not in words or words.index("{") < words.index("SELECT"):
        raise InputError(f"The query for the texts is not a SELECT. Write it like: {_EXAMPLE}")
    depths = list(accumulate((word == "(") - (word == ")") for word in words))
    select = words.index("SELECT")
    brace = next((n for n in range(select, len(words)) if words[n] == "{" and not depths[n]), select)
    where = brace - (words[brace - 1] == "WHERE")
    dataset = next((n for n in range(select, where) if words[n] == "FROM"), where)
    projected = [
        tokens[places[n]][1:]
        for n in range(select, dataset)
        if _is_variable(words[n]) and (not depths[n] or (depths[n] == 1 and words[n - 1] == "AS"))
    ]
    if len(projected) != 2:
        raise InputError(
            f"The query must select two variables by name, the resource and then its text. "
            f"Write it like: {_EXAMPLE}"
        )
    names = dict(zip(projected, ("?s", "?text"), strict=True))
    tokens = [
        names.get(token[1:], f"?user_{token[1:]}") if _is_variable(token) else token for token in tokens
    ]
    is_assigned = any(words[n - 1] == "AS" and tokens[places[n]] == "?s" for n in range(len(words)))
    return Selection(
        prologue="".join(tokens[: places[select]]),
        dataset="".join(tokens[places[dataset] : places[where]]),
        head="".join(tokens[places[select] : places[dataset]]) + " WHERE {",
        rest="".join(tokens[places[brace] + 1 :]),
        can_narrow=not is_assigned and not {"LIMIT", "OFFSET", "SELECT"} & set(words[brace:]),
    )


def _is_variable(token: str) -> bool:
    return len(token) > 1 and token[0] in "?$"
