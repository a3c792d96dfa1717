"""How large a document may be for linking. What is stored or only trained on is read at any size."""

import reprlib

from linker.documents.model import Document
from sparql.errors import TooLargeError

MAX_TEXT_LENGTH = 20_000_000
MAX_MENTIONS = 500_000
MAX_MENTION_LENGTH = 10_000
MAX_CANDIDATES = 10_000
MAX_RANKED = 2_000_000
MAX_NAME_LENGTH = 2000
"""Of an id, an IRI prefix or a table's name, which NIF repeats in every triple."""
MAX_NAMED = 100 * MAX_MENTIONS
"""The length of that name times the number of mentions."""
LONGEST_RANKING = 100
"""Hardly a mention has more candidates, whatever `top` allows."""


def check_limit(count: int, limit: int, what: str, units: str, mend: str) -> None:
    if count > limit:
        raise TooLargeError(f"{what} has {count:,} {units}, and the limit is {limit:,}. {mend}.")


def check_name(name: str | None) -> None:
    if name and len(name) > MAX_NAME_LENGTH:
        check_limit(len(name), MAX_NAME_LENGTH, f"The name {reprlib.repr(name)}", "characters", "Shorten it")


def check_document(document: Document) -> None:
    check_name(document.id)
    check_name(document.iri_prefix)
    what, mentions = _called(document), document.mentions or ()
    check_limit(len(document.text), MAX_TEXT_LENGTH, what, "characters", "Split it into several documents")
    check_answers(document, len(mentions))
    for mention in mentions:
        length, candidates = mention.end - mention.start, len(mention.candidates or ())
        if length > MAX_MENTION_LENGTH or candidates > MAX_CANDIDATES:
            span = f"{what}: the span {mention.start}..{mention.end}"
            check_limit(length, MAX_MENTION_LENGTH, span, "characters", "Mark only the name")
            check_limit(candidates, MAX_CANDIDATES, span, "candidates", "Give fewer, or restrict by type")
    check_spanned(spanned(document), what)


def check_answers(document: Document, mentions: int, top: int = 0) -> None:
    """For mentions that are given or found. `top` is the length of their rankings, if those are asked for."""
    ranked = mentions * min(top, LONGEST_RANKING)
    what = _called(document)
    check_limit(mentions, MAX_MENTIONS, what, "mentions", "Split it into several documents")
    check_limit(ranked, MAX_RANKED, what, "candidates to explain", "Split it, or lower `top`")
    check_named(mentions * name_length(document), what)


def name_length(document: Document) -> int:
    return len(document.iri_prefix or document.id or "")


def check_named(characters: int, what: str) -> None:
    check_limit(characters, MAX_NAMED, what, "characters in its mentions' IRIs", "Use a shorter id or prefix")


def spanned(document: Document) -> int:
    """Each answer repeats its span's text, so overlapping spans make a short text cost like a long one."""
    return sum(mention.end - mention.start for mention in document.mentions or ())


def check_spanned(characters: int, what: str) -> None:
    check_limit(characters, MAX_TEXT_LENGTH, what, "characters in its spans", "Give fewer that overlap")


def _called(document: Document) -> str:
    return "The document" if document.id is None else f"The document {document.id!r}"
