"""The parser's errors in few words. Its own list every character that could have come next."""

import re
from collections.abc import Collection

from sparql.errors import QueryError
from sparql.tokens import undeclared_prefixes

_UPDATE = re.compile(r"(?im)(^|>)[ \t]*(INSERT|DELETE|LOAD|CLEAR|DROP|CREATE|ADD|MOVE|COPY|WITH)\b")
_PLACED = re.compile(r"error at (\d+):(\d+): expected (?:one of )?(.*)", re.DOTALL)
_RULE = re.compile(r"(?:^|, )([A-Z][\w*]*(?: [\w*()'-]+){2,})")
"""Among the tokens that it expected, the parser names in words any rule that was broken."""
_QUOTED_CHARACTERS = 40


def explained(error: SyntaxError | UnicodeError, text: str, prefixes: Collection[str]) -> QueryError:
    invalid = "The query is not valid SPARQL"
    if _UPDATE.search(text):
        invalid = "Updates are refused, and this is not a valid query"
    if not (placed := _PLACED.match(str(error))):
        return QueryError(f"{invalid}: {error}")
    line, column, expected = int(placed[1]), int(placed[2]), placed[3]
    if "Prefix not found" in expected:
        for prefix in undeclared_prefixes(text, prefixes):
            return QueryError(
                f"The prefix {prefix}: is not declared. Start the query with PREFIX {prefix}: <its IRI>, "
                "or write the whole IRI between < and >."
            )
    before = text.split("\n")[line - 1][: column - 1][-_QUOTED_CHARACTERS:].strip()
    place = f"line {line}, column {column}" + (f", at or before the end of {before!r}" if before else "")
    rules = "".join(f" {rule}." for rule in _RULE.findall(expected) if rule != "Prefix not found")
    return QueryError(f"{invalid}: {place}.{rules}")
