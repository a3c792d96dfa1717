"""What JSON-LD from a caller must keep to, beyond its nesting."""

import json

from kb_store.nesting import check_json
from sparql.errors import InputError

MAX_JSON_LD_KEYS = 1000


def check_json_ld(text: str, place: str) -> int:
    """Return the number of its contexts.

    Oxigraph recurses along terms that a context defines by one another, and 5,000 can overflow its stack.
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
