import pytest

from kb_store.layers import shipped_profiles
from linker import Linker

PREFIXES = {prefix: iri for profile in shipped_profiles() for prefix, iri in profile.prefixes.items()} | {
    "a": "http://a.example/",
    "b": "http://b.example/",
    "c": "http://c.example/",
    "dbr": "http://dbpedia.org/resource/",
    "mesh": "http://id.nlm.nih.gov/mesh/",
    "protein": "http://purl.uniprot.org/uniprot/",
    "taxon": "http://purl.uniprot.org/taxonomy/",
}


@pytest.fixture
def kb(tmp_path):
    """Write Turtle, with the usual prefixes, to a file of that name."""

    def write(name, triples):
        header = "".join(f"@prefix {prefix}: <{iri}> .\n" for prefix, iri in PREFIXES.items())
        (tmp_path / f"{name}.ttl").write_text(header + triples, encoding="utf-8")
        return tmp_path / f"{name}.ttl"

    return write


@pytest.fixture
def linker_of(tmp_path):
    return lambda *sources, **options: Linker.build(tmp_path / "linker", sources, **options)


def short(iri):
    known = (
        f"{prefix}:{iri.removeprefix(start)}" for prefix, start in PREFIXES.items() if iri.startswith(start)
    )
    return min(known, key=len, default=iri)


@pytest.fixture
def meant():
    """Link the part of a text that is in brackets, or all of it, and return the IRI with its prefix."""

    def link(linker, text, **options):
        start, end = (text.index("["), text.index("]") - 1) if "[" in text else (0, len(text))
        found = linker.link(text.replace("[", "").replace("]", ""), [(start, end)], **options)[0]
        return found.entity and short(found.entity)

    return link


@pytest.fixture
def targets():
    return lambda linker: sorted(map(short, linker.index.entities.iris))
