"""Find out whether a query uses a keyword, by asking Oxigraph's own parser.

No pattern can tell `sErViCeSILENT<...>` from the same letters in a variable, IRI, string or comment.
So the word is misspelt everywhere: names stay valid, and only a keyword breaks the query.
"""

import re
import string
from collections.abc import Mapping
from contextlib import suppress

from pyoxigraph import Store

from sparql.errors import QueryError


def refuse_service(text: str, prefixes: Mapping[str, str], base_iri: str | None) -> None:
    """Raise unless the query is free of SERVICE, which Oxigraph would follow to any address."""
    if "service" not in text.lower():
        return
    try:
        _parse(_misspell("service", text), prefixes, base_iri)
    except SyntaxError as error:
        try:  # GRAPH fits wherever SERVICE does, so a query that still fails has an ordinary syntax error
            _parse(re.sub(r"(?i)service(\s*silent)?", "GRAPH", text), prefixes, base_iri)
        except SyntaxError:
            raise error from None
        raise QueryError("SERVICE is refused: a query here reads the local store only.") from None


def names_its_dataset(text: str, prefixes: Mapping[str, str], base_iri: str | None) -> bool:
    """Whether a valid query has FROM or FROM NAMED. Call `refuse_service` first."""
    if "from" not in text.lower():
        return False
    try:
        _parse(_misspell("from", text), prefixes, base_iri)
    except SyntaxError:
        return True
    return False


def _misspell(word: str, text: str) -> str:
    # The new spelling must be absent from the query. Otherwise a prefix declared under it could make
    # a prefixed name of what, in the original, is a keyword.
    head, tail = word[:2], word[3:]
    lowered = text.lower()
    for letter in reversed(string.ascii_lowercase):
        if head + letter + tail not in lowered:
            break
    else:
        raise QueryError(f"The query holds every near spelling of {word.upper()}. Rename some of them.")
    return re.sub(
        f"({head})({word[2]})({tail})",
        lambda found: found[1] + (letter.upper() if found[2].isupper() else letter) + found[3],
        text,
        flags=re.IGNORECASE | re.ASCII,
    )


def _parse(text: str, prefixes: Mapping[str, str], base_iri: str | None) -> None:
    # pyoxigraph cannot parse without evaluating. Faults of evaluation are left to the real run.
    with suppress(RuntimeError):
        Store().query(text, prefixes=dict(prefixes), base_iri=base_iri)
