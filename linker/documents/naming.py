"""IRIs for texts, spans and NIL. All are derived from the input, so they are the same on every run."""

import hashlib
import re
import uuid
from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from urllib.parse import quote, unquote

from pyoxigraph import NamedNode

from kb_store.iris import mended_iri
from linker.documents.model import Document
from sparql.errors import InputError

DOCUMENT_NAMESPACE = "urn:doser:document:"
ANNOTATOR_NAMESPACE = "urn:doser:annotator:"
USER = "user"
"""The annotator of corrections."""
NIL_NAMESPACE = "http://aksw.org/notInWiki/"

_NIL_MARK = re.compile("/notInWiki/|/unknown_entity/")
_OFFSETS_FROM_ZERO = re.compile(r"(?:char=0,[0-9]*|offset_0_[0-9]+)\Z")
_OFFSETS = re.compile(r"(?:char=([0-9]{1,18}),|offset_([0-9]{1,18})_)([0-9]{1,18})\Z")
_UNRESERVED = re.compile(r"[A-Za-z0-9_.~-]*")
_FILE_PREFIX = re.compile(f"{DOCUMENT_NAMESPACE}([^:#]*):[0-9a-f]{{24}}#")
_NOT_IN_EVERY_SYNTAX = re.compile(r"[\x00-\x1f\ud800-\udfff\ufffe\uffff]")
_DESCRIPTORS = (Path("/dev"), Path("/dev/fd"))
_HASHED_SURROUNDINGS = 10
_READABLE_CHARACTERS = 20


def digest(data: bytes) -> str:
    return hashlib.blake2b(data, digest_size=12).hexdigest()


def escape(name: str) -> str:
    return name if _UNRESERVED.fullmatch(name) else quote(name, safe="", errors="surrogatepass")


def is_absolute_iri(name: str) -> bool:
    if ":" not in name:  # as in most ids, and an exception is slow
        return False
    try:
        NamedNode(name)
    except ValueError:
        return False
    return True


def inside(iri: str) -> str:
    """The prefix for parts of what `iri` names. An IRI may hold only one `#`."""
    return iri + ("&" if "#" in iri else "#")


def without_offsets(context: str) -> str:
    """A context's IRI without a trailing `char=0,N` or `offset_0_N`, which only tells the text's length."""
    return _OFFSETS_FROM_ZERO.sub("", context)


def offsets_in(iri: str) -> tuple[int, int] | None:
    found = _OFFSETS.search(iri)
    return (int(found[1] or found[2]), int(found[3])) if found else None


@lru_cache(maxsize=4096)
def entity_node(name: str) -> NamedNode:
    """The node for an entity or class. Callers and dirty dumps both supply names that are not IRIs."""
    with suppress(ValueError):
        return NamedNode(name)
    mended = mended_iri(name)
    return NamedNode(mended if is_absolute_iri(mended) else "urn:doser:entity:" + escape(name))


def nil_node(surface: str) -> NamedNode:
    return NamedNode(NIL_NAMESPACE + escape(surface))


def is_nil(iri: str) -> bool:
    return _NIL_MARK.search(iri) is not None


def annotator_node(method: str) -> NamedNode:
    return NamedNode(ANNOTATOR_NAMESPACE + escape(method))


def _context_hash(text: str, start: int, end: int) -> str:
    """NIF's hash of a string in its surroundings, which survives edits elsewhere in the text."""
    reach = 0 if end - start == len(text) else _HASHED_SURROUNDINGS
    message = f"{text[max(start - reach, 0) : start]}({text[start:end]}){text[end : end + reach]}"
    checksum = hashlib.md5(message.encode(), usedforsecurity=False).hexdigest()
    return f"hash_{reach}_{end - start}_{checksum}_{escape(text[start:end][:_READABLE_CHARACTERS])}"


@lru_cache(maxsize=1)
def _text_uuid(text: str) -> uuid.UUID:
    return uuid.uuid5(uuid.NAMESPACE_URL, DOCUMENT_NAMESPACE + digest(text.encode()))


URI_SCHEMES: dict[str, Callable[[str, int, int], str]] = {
    "RFC5147String": lambda text, start, end: f"char={start},{end}",
    "OffsetBasedString": lambda text, start, end: f"offset_{start}_{end}",
    "ContextHashBasedString": _context_hash,
    "CStringInst": lambda text, start, end: str(uuid.uuid5(_text_uuid(text), f"{start},{end}")),
}
"""How each NIF URI scheme ends the IRI of a stretch of a text."""


def prefix_and_scheme(document: Document) -> tuple[str, str]:
    """How the strings of a document are named: after the caller's context, a prefix, the id or the text."""
    if document.nif is not None:
        context, key = document.nif.context.value, document.nif.key
        if key == context:
            return inside(context), "RFC5147String"
        return key, "RFC5147String" if context.startswith("char=", len(key)) else "OffsetBasedString"
    return document.iri_prefix or _prefix_from_id(document), document.iri_scheme


def key_of(document: Document) -> str:
    """The document's identity: another text stored under the same key supersedes this one."""
    if document.nif is not None:
        return document.nif.key
    return without_offsets(context_of(document))


def context_of(document: Document) -> str:
    if document.nif is not None:
        return document.nif.context.value
    prefix, scheme = prefix_and_scheme(document)
    return prefix + URI_SCHEMES[scheme](document.text, 0, len(document.text))


def _prefix_from_id(document: Document) -> str:
    name = document.id or digest(document.text.encode())
    if not is_absolute_iri(name):
        return f"{DOCUMENT_NAMESPACE}{escape(name)}#"
    stem = without_offsets(name)
    return stem if stem != name or stem.endswith("#") else inside(name)


def file_prefix(file_name: str, text: str) -> str:
    """The digest tells apart files of one name, without giving away the folders that they are in."""
    return f"{DOCUMENT_NAMESPACE}{escape(file_name)}:{digest(text.encode())}#"


def file_key(name: str, path: Path) -> str | None:
    """As `file_prefix`, but the same after an edit. A pipe's path does not tell what came through it."""
    if not path.is_file() or path.parent in _DESCRIPTORS:
        return None
    return f"{DOCUMENT_NAMESPACE}{escape(name)}:{digest(bytes(path.resolve()))}#"


def shown_id(document: Document) -> str | None:
    """What joins its NIF to the caller's records. A file's id is its path, of which only the name is told."""
    if document.nif is not None or not document.id:
        return None
    of_file = _FILE_PREFIX.fullmatch(document.iri_prefix or "")
    name = unquote(of_file[1]) if of_file else document.id
    return _NOT_IN_EVERY_SYNTAX.sub(lambda found: ascii(found[0])[1:-1], name)


def text_document(text: str, *, prefix: str | None = None, scheme: str = "RFC5147String") -> Document:
    """A plain text, named as the NIF web API's `prefix` and `urischeme` parameters ask."""
    if scheme not in URI_SCHEMES:
        raise InputError(f"The URI scheme {scheme!r} is unknown. Use one of: {', '.join(URI_SCHEMES)}.")
    if prefix and not (is_absolute_iri(prefix) and is_absolute_iri(prefix + "char=0,1")):
        raise InputError(
            f"The prefix {prefix!r} is not the start of an absolute IRI. "
            "Use one such as http://example.org/document#"
        )
    return Document(text, iri_prefix=prefix or None, iri_scheme=scheme)
