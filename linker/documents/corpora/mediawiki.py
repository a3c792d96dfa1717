"""MediaWiki's XML dumps: articles, redirects and disambiguation pages."""

import re
import warnings
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass
from typing import BinaryIO, Self
from urllib.parse import quote

from mwparserfromhell.parser import ParserError

from kb_store.identifiers import OWN_IDS, capitalised, page_iri, without_qualifier
from linker.documents.corpora.record import Page, Record, mentions_of
from linker.documents.corpora.safe_xml import guarded
from linker.documents.corpora.wikitext import Namespaces, Prose
from linker.documents.model import Document
from linker.documents.unread import Unread
from sparql.errors import InputError

# Python warns of the escapes in its docstrings as it first compiles them, which no user can mend.
with warnings.catch_warnings(action="ignore"):
    import mwxml

_ARTICLES, _FILES, _CATEGORIES = 0, 6, 14
_REDIRECT = re.compile(r"\s*#REDIRECT\s*:?\s*\[\[([^\[\]|]+)", re.IGNORECASE)
_DISAMBIGUATION_TEMPLATE = re.compile(
    r"(.+ )?disambiguation( cleanup)?|disambig|disamb|dab|hndis|geodis|numberdis|begriffsklärung|homonymie"
    r"|desambiguación|desambiguação|disambigua|dp|ujednoznacznienie|неоднозначность|aimai",
    re.IGNORECASE,
)


@dataclass(frozen=True, slots=True)
class _Site:
    base: str
    capitalises: bool
    namespaces: Namespaces

    @classmethod
    def of(cls, info: mwxml.SiteInfo) -> Self:
        names = {space.name.lower(): space.id for space in info.namespaces or () if space.name}
        embedded = {name for name, number in names.items() if number in (_FILES, _CATEGORIES)}
        # <base> is the main page's URL.
        base = re.match(r"https?://[^/\s]+/(?:wiki/|.*?[?&]title=|.*?index\.php/|\S*/)?", info.base or "")
        return cls(
            base[0] if base else f"{OWN_IDS}{quote(info.dbname or info.name or 'wiki', safe='')}:",
            info.case != "case-sensitive",
            Namespaces(frozenset({"file", "image", "category", *embedded}), frozenset({"media", *names})),
        )

    def iri(self, title: str) -> str:
        return page_iri(self.base, capitalised(title) if self.capitalises else title)


def split(file: BinaryIO, name: str) -> Iterator[Unread]:
    place = name
    with guarded(file, name) as xml:
        try:
            dump = mwxml.Dump.from_file(xml)
            site = _Site.of(dump.site_info)
            for page in dump.pages:
                place = f"{name}, in or after the page {page.title!r}"
                if page.namespace == _ARTICLES:
                    for latest in deque(page, maxlen=1):
                        if latest.model in (None, "wikitext"):
                            arguments = site, page.title, page.redirect, latest.text or ""
                            yield Unread(
                                f"{name}, page {page.title!r}", len(arguments[-1]), _record, arguments
                            )
        # mwxml asserts what it expects.
        except (mwxml.errors.MalformedXML, AssertionError, AttributeError, TypeError, ValueError) as error:
            fault = str(error) or "an element is not the one expected"
            raise InputError(
                f"{place}: this is not a valid MediaWiki dump ({fault}). Export or download it again."
            ) from None


def _record(site: _Site, title: str, redirect: str | None, wikitext: str) -> Record:
    iri = page_iri(site.base, title)
    # Older dumps mark a redirect only in its text.
    if redirect := redirect or (found[1] if (found := _REDIRECT.match(wikitext)) else None):
        target = Prose(site.namespaces).article(redirect)
        return Record(
            None, page=Page(iri, title, redirect=site.iri(target)) if target else Page(iri, title, senses=())
        )
    try:
        prose = Prose.of(wikitext, site.namespaces)
    except ParserError, RecursionError:  # anyone can edit a page, and one must not cost the whole dump
        return Record(None, page=Page(iri, title))
    text = prose.text
    if "__DISAMBIG__" in wikitext or any(map(_DISAMBIGUATION_TEMPLATE.fullmatch, prose.templates)):
        senses = dict.fromkeys(map(site.iri, _senses(title, text, prose)))
        return Record(None, page=Page(iri, title, senses=tuple(each for each in senses if each != iri)))
    spans = [(start, end, (site.iri(target),)) for start, end, target in prose.anchors]
    links = dict.fromkeys([*(ids[0] for _, _, ids in spans), *map(site.iri, prose.unseen_links)])
    page = Page(iri, title, text[: prose.lead_end].strip(), tuple(links))
    return Record(Document(text, mentions_of(spans), iri) if text else None, page=page)


def _senses(title: str, text: str, prose: Prose) -> Iterator[str]:
    """Yield the links that have the page's name in them, or that open a line and are then explained."""
    name = without_qualifier(title).casefold()
    for start, end, target in prose.anchors:
        opens_entry = text[start - 1 : start] in ("", "\n") and text[end : end + 1] not in ("", "\n")
        initials = "".join(word[0] for word in target.split() if word[0].isupper()).casefold()
        if opens_entry or name in target.casefold() or name == initials:
            yield target
