"""How the key of a stored document tells the resource that it is about."""

import re

from linker.documents.naming import inside

_TEXT_MARK = "doser-text="
_AFTER_RESOURCE = re.compile(rf"(?:[#&]{_TEXT_MARK}[0-9]+&|[#&])\Z")


def text_key(resource: str, number: int) -> str:
    """The key of one of the texts that were read in place about a resource."""
    return f"{inside(resource)}{_TEXT_MARK}{number}&"


def is_text_key(iri: str) -> bool:
    """Also true of the NIF strings under such a key."""
    return _TEXT_MARK in iri


def resource_of(key: str) -> str:
    return _AFTER_RESOURCE.sub("", key)
