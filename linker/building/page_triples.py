"""A wiki's pages as N-Triples, in DBpedia's vocabulary."""

from collections.abc import Iterator

from pyoxigraph import Literal

from linker.documents.corpora.record import Page

_LABEL = "<http://www.w3.org/2000/01/rdf-schema#label>"
_COMMENT = "<http://www.w3.org/2000/01/rdf-schema#comment>"
_REDIRECTS = "<http://dbpedia.org/ontology/wikiPageRedirects>"
_DISAMBIGUATES = "<http://dbpedia.org/ontology/wikiPageDisambiguates>"
_LINKS_TO = "<http://dbpedia.org/ontology/wikiPageWikiLink>"


def label_triple(iri: str, label: str) -> str:
    return f"<{iri}> {_LABEL} {Literal(label)} .\n"


def page_triples(page: Page) -> Iterator[str]:
    yield label_triple(page.iri, page.title)
    if page.lead:
        yield f"<{page.iri}> {_COMMENT} {Literal(page.lead)} .\n"
    if page.redirect:
        yield f"<{page.iri}> {_REDIRECTS} <{page.redirect}> .\n"
    if page.senses is not None:
        # It is this predicate that keeps a page from being an entity, so one without senses names itself.
        yield from (f"<{page.iri}> {_DISAMBIGUATES} <{sense}> .\n" for sense in page.senses or [page.iri])
    yield from (f"<{page.iri}> {_LINKS_TO} <{target}> .\n" for target in page.links if target != page.iri)
