"""Percent-encoding what an IRI cannot hold (RFC 3987, section 2.2)."""

import re
from urllib.parse import quote

_BEYOND_ASCII = r"\xa0-\ud7ff\uf900-\ufdcf\ufdf0-\uffef\U000e1000-\U000efffd" + "".join(
    rf"\U{plane:04x}0000-\U{plane:04x}fffd" for plane in range(1, 14)
)
_IN_A_PATH = rf"!$&-;=@-Z_a-z~{_BEYOND_ASCII}"
_NOT_IN_A_PATH = re.compile(f"[^{_IN_A_PATH}]")
# Brackets may only stand around a host's address.
_NOT_IN_AN_IRI = re.compile(f"[^{_IN_A_PATH}#%?]|%(?![0-9A-Fa-f]{{2}})")


def as_path(text: str) -> str:
    """Write a name at the end of an IRI, with the escapes that DBpedia has."""
    return _NOT_IN_A_PATH.sub(_encoded, text)


def mended_iri(address: str) -> str:
    """Its escapes, its query and its first # stay."""
    start, mark, fragment = _NOT_IN_AN_IRI.sub(_encoded, address).partition("#")
    return start + mark + fragment.replace("#", "%23")


def _encoded(found: re.Match[str]) -> str:
    return quote(found[0], errors="replace")
