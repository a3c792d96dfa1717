import gzip
from xml.sax.saxutils import escape, quoteattr

import pytest

from kb_store.progress import silent
from linker import Linker
from linker.building.arrivals import examined
from linker.building.implied import implied_sources
from linker.building.kept import keep_corpora
from linker.building.stages import Stages
from linker.documents.reading import read_corpus


@pytest.fixture(scope="session")
def write(tmp_path_factory):
    def write(content, name="corpus.txt"):
        path, data = tmp_path_factory.mktemp("corpus") / name, content.encode()
        path.write_bytes(gzip.compress(data) if name.endswith(".gz") else data)
        return path

    return write


@pytest.fixture(scope="session")
def read(write):
    return lambda *file: list(read_corpus(write(*file)))


@pytest.fixture(scope="session")
def gold():
    """A record's (surface, ids) pairs."""
    return lambda record: [
        (record.document.text[m.start : m.end], m.entities) for m in record.document.mentions
    ]


@pytest.fixture(scope="session")
def dump():
    """A MediaWiki dump of {title: wikitext}."""

    def page(number, title, text):
        redirect = f"<redirect title={quoteattr(text[2:])}/>" if text.startswith("->") else ""
        return (
            f"<page><title>{escape(title)}</title><ns>{14 if title.startswith('Kategorie:') else 0}</ns>"
            f"<id>{number}</id>{redirect}<revision><id>1</id><text>Old [[draft]]</text></revision>"
            f"<revision><id>2</id><text>{escape(text)}</text></revision></page>"
        )

    return lambda pages, base="https://en.wikipedia.org/wiki/Main_Page": (
        f'<mediawiki xmlns="http://www.mediawiki.org/xml/export-0.10/"><siteinfo><base>{base}</base>'
        '<case>first-letter</case><namespaces><namespace key="0"/><namespace key="2">Benutzer</namespace>'
        '<namespace key="14">Kategorie</namespace></namespaces></siteinfo>'
        + "".join(page(number, *pair) for number, pair in enumerate(pages.items(), start=1))
        + "</mediawiki>"
    )


@pytest.fixture
def implied(tmp_path):
    def implied(*corpora, alone=True):
        stages = Stages(tmp_path / "kept")
        kept = keep_corpora(stages, [examined(path, tmp_path) for path in corpora], silent)
        return implied_sources(stages, kept, alone=alone)

    return implied


@pytest.fixture
def build_implied(tmp_path, implied):
    return lambda *corpora: Linker.build(
        tmp_path / "linker", [path for _, path in implied(*corpora)], corpus=list(corpora)
    )
