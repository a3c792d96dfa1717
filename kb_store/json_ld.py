"""JSON-LD contexts. None is fetched, and that of schema.org is known."""

import json
import re
from typing import Any

from kb_store.nesting import MAX_NESTING, check_json, too_deep
from sparql.errors import InputError

_SCHEMA_ORG = re.compile(r"https?://(www\.)?schema\.org(/|/docs/jsonldcontext\.json(ld)?)?")
# The published context has the http namespace, under whichever address it is asked for.
_SCHEMA_ORG_CONTEXT = {
    "@vocab": "http://schema.org/",
    "schema": "http://schema.org/",
    "id": "@id",
    "type": "@type",
}
_DEFINING = ("@id", "@type", "@reverse", "@index")


def needs_remote_context(error: SyntaxError) -> bool:
    return "LoadDocumentCallback" in error.msg


def self_contained(text: str, name: str) -> str:
    """Return the JSON-LD with its known remote contexts written out, once it is safe to parse."""
    check_json(text, name)
    is_changed = False

    def visit(node: dict[str, Any]) -> dict[str, Any]:
        nonlocal is_changed
        if "@context" in node:
            context = _inlined(node["@context"], name)
            is_changed |= context != node["@context"]
            node["@context"] = context
        return node

    try:
        document = json.loads(text, object_pairs_hook=lambda pairs: visit(_without_twins(pairs, name)))
    except ValueError as error:
        raise InputError(f"{name}: this is not valid JSON ({error}). Mend it there.") from None
    return json.dumps(document) if is_changed else text


def _without_twins(pairs: list[tuple[str, Any]], name: str) -> dict[str, Any]:
    node = dict(pairs)
    if len(node) < len(pairs) and sum(key == "@context" for key, _ in pairs) > 1:
        raise InputError(f"{name}: an object has @context twice. Put both into one list.")
    return node


def _inlined(context: object, name: str) -> object:
    if isinstance(context, list):
        return [_inlined(part, name) for part in context]
    own = context if isinstance(context, dict) else {}
    _check_terms(own, name)
    address = own.get("@import", context)
    if not isinstance(address, str):
        return context
    if not _SCHEMA_ORG.fullmatch(address):
        raise InputError(
            f"{name}: the remote @context {address} is never fetched. "
            "Download it, and write it into the file in place of its address."
        )
    return _SCHEMA_ORG_CONTEXT | {term: meaning for term, meaning in own.items() if term != "@import"}


def _check_terms(context: dict[str, Any], name: str) -> None:
    """Oxigraph recurses along terms that are defined by one another, and 5,000 can overflow its stack."""

    def used_by(term: str) -> set[str]:
        meaning = context[term]
        words = [term, *(map(meaning.get, _DEFINING) if isinstance(meaning, dict) else [meaning])]
        parts = {part for word in words if isinstance(word, str) for part in (word, word.partition(":")[0])}
        return {part for part in parts if part != term and part in context}

    uses = {term: used for term in context if (used := used_by(term))}
    for _ in range(MAX_NESTING):
        uses = {term: used for term, used in uses.items() if not uses.keys().isdisjoint(used)}
        if not uses:
            return
    raise too_deep(name, f"the definitions of terms such as {min(uses)!r} in a @context are")
