"""What the readers of corpora yield."""

from collections.abc import Iterable
from dataclasses import dataclass

from linker.documents.model import Document, Mention
from sparql.errors import InputError

Ids = tuple[str, ...] | None
"""As `Mention.entities`: empty is NIL, and None is no annotation."""


@dataclass(frozen=True, slots=True)
class Page:
    """A wiki's page. Unless it is a redirect or a disambiguation page, it describes an entity."""

    iri: str
    title: str
    lead: str = ""
    links: tuple[str, ...] = ()
    redirect: str | None = None
    senses: tuple[str, ...] | None = None
    """The pages among which a disambiguation page chooses."""


@dataclass(frozen=True, slots=True)
class Record:
    document: Document | None
    names: tuple[tuple[str, str], ...] = ()
    """(name, id) pairs that are no span of the text: "breast cancer" in "breast and ovarian cancer"."""
    page: Page | None = None


def mentions_of(spans: Iterable[tuple[int, int, Ids]]) -> tuple[Mention, ...]:
    """Return one mention for each span, in order, with all the ids that the span was given."""
    merged: dict[tuple[int, int], Ids] = {}
    for start, end, ids in spans:
        before = merged.get((start, end))
        merged[start, end] = before if ids is None else tuple(dict.fromkeys((*(before or ()), *ids)))
    return tuple(Mention(start, end, entities=merged[start, end]) for start, end in sorted(merged))


def reads_as(found: str, stated: str) -> bool:
    """Only letters and digits count: the NCBI Disease corpus drops quotes from the text but not the rows."""
    return found == stated or list(filter(str.isalnum, found)) == list(filter(str.isalnum, stated))


def wrong_offsets(place: str, stated: str, found: str, span: str) -> InputError:
    return InputError(
        f"{place}: the annotation is of {stated!r}, but the text at {span} is {found[:80]!r}. "
        "Correct the offsets: they count characters from 0, through the whole document."
    )
