"""The slips in a profile. Each raises a ValueError that says where it is."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from pyoxigraph import NamedNode, Store

from kb_store.identifiers import is_iri
from sparql.errors import QueryError
from sparql.keywords import refuse_service

MAX_OPERATORS = 1000
"""Oxigraph's parser recurses, and a pattern with many more can overflow its stack."""
_ROLE_KEYS: dict[str, type] = {"predicates": list, "local_names": list, "patterns": dict}
_OTHER_KEYS: dict[str, dict[str, type]] = {
    "excluded": _ROLE_KEYS | {"iris": list},
    "kb": {"name": str, "vocabulary": list, "entities": list, "named_entities": list},
    "readable": {"iri": str, "roles": list},
}


def check_layout(tables: dict[str, Any], roles: Sequence[str]) -> None:
    keys = dict.fromkeys(roles, _ROLE_KEYS) | _OTHER_KEYS
    for name, table in tables.items():
        if name not in (*keys, "prefixes"):
            raise ValueError(f"[{name}] is not kb, prefixes, readable or one of the roles {', '.join(roles)}")
        if not isinstance(table, dict):
            raise ValueError(f"{name} must be a table, [{name}]")
        kinds = dict.fromkeys(table, str) if name == "prefixes" else keys[name]
        for key, value in table.items():
            if key not in kinds:
                raise ValueError(f"{key!r} in [{name}] is none of {', '.join(kinds)}")
            parts = value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()
            if not isinstance(value, kinds[key]) or not all(isinstance(part, str) for part in parts):
                wanted: dict[type, str] = {
                    str: "a string",
                    list: "a list of strings",
                    dict: "a table of strings",
                }
                raise ValueError(f"{key!r} in [{name}] must be {wanted[kinds[key]]}")


def check_names(tables: dict[str, Any], prefixes: Mapping[str, str]) -> None:
    """A name with a mistyped prefix would match nothing, unnoticed."""
    for prefix, iri in prefixes.items():
        try:
            NamedNode(iri)
        except ValueError:
            raise ValueError(f"{prefix!r} in [prefixes] must be an IRI such as http://example.org/") from None
    for role, table in tables.items():
        for key in ("predicates", "vocabulary", "entities", "named_entities"):
            for name in map(str.strip, table.get(key, ())):
                prefix, colon, _ = name.partition(":")
                if not (is_iri(name) or name.startswith("<") or (colon and prefix in prefixes)):
                    raise ValueError(
                        f"{name!r} in [{role}] has no known prefix. Add one to [prefixes], or write <IRI>"
                    )


def check_query(what: str, query: str) -> None:
    if sum(map(query.count, "{([+*|&!")) > MAX_OPERATORS:
        raise ValueError(f"{what} has over {MAX_OPERATORS:,} brackets and operators. Split it")
    try:
        refuse_service(query, {}, None)
        Store().query(query)
    except (SyntaxError, RuntimeError) as error:
        cause = (
            "a prefix is not in [prefixes]"
            if "Prefix not found" in str(error)
            else "check its brackets and dots"
        )
        raise ValueError(f"{what} is not valid SPARQL: {cause}") from error
    except QueryError:
        raise ValueError(f"{what} has SERVICE, and a profile reads only the sources. Remove it") from None


def compiled(expression: str) -> re.Pattern[str]:
    try:
        return re.compile(expression)
    except (re.error, OverflowError) as error:
        raise ValueError(f"{expression!r} is not a regular expression ({error})") from error
