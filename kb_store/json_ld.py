"""Remote JSON-LD contexts. None is fetched, and that of schema.org is known."""

import json
import re
from typing import Any

from sparql.errors import InputError

_SCHEMA_ORG = re.compile(r"https?://(www\.)?schema\.org(/|/docs/jsonldcontext\.json(ld)?)?")
# The published context has the http namespace, under whichever address it is asked for.
_SCHEMA_ORG_CONTEXT = {
    "@vocab": "http://schema.org/",
    "schema": "http://schema.org/",
    "id": "@id",
    "type": "@type",
}


def needs_remote_context(error: SyntaxError) -> bool:
    return "LoadDocumentCallback" in error.msg


def with_contexts_inlined(data: bytes, name: str) -> bytes:
    def inlined(context: object) -> object:
        if isinstance(context, list):
            return [inlined(part) for part in context]
        address = context.get("@import") if isinstance(context, dict) else context
        if not isinstance(address, str):
            return context
        if not _SCHEMA_ORG.fullmatch(address):
            raise InputError(
                f"{name}: the remote @context {address} is never fetched. "
                "Download it, and write it into the file in place of its address."
            )
        own = context if isinstance(context, dict) else {}
        return _SCHEMA_ORG_CONTEXT | {term: meaning for term, meaning in own.items() if term != "@import"}

    def visit(node: dict[str, Any]) -> dict[str, Any]:
        return node | {"@context": inlined(node["@context"])} if "@context" in node else node

    try:
        return json.dumps(json.loads(data.decode(), object_hook=visit)).encode()
    except ValueError as error:
        raise InputError(f"{name}: this is not valid JSON ({error}). Mend it there.") from None
