import io
from pathlib import Path

import pytest

from linker.documents.model import Link, LinkedDocument
from linker.documents.reading import parse_documents
from linker.documents.writing import write_documents

PREAMBLE = (
    "@prefix nif: <http://persistence.uni-leipzig.org/nlp2rdf/ontologies/nif-core#> . "
    "@prefix itsrdf: <http://www.w3.org/2005/11/its/rdf#> . "
    "@prefix owl: <http://www.w3.org/2002/07/owl#> . "
    "@prefix xsd: <http://www.w3.org/2001/XMLSchema#> . "
    "@prefix kb: <http://kb.example/> . "
    "@base <http://d.example/> . "
)


@pytest.fixture(scope="session")
def nif():
    """Reads Turtle with the usual prefixes, which take up no line."""
    return lambda turtle: parse_documents((PREAMBLE + turtle).encode(), "turtle", name="in.ttl")


@pytest.fixture(scope="session")
def linked():
    """Links the given mentions, and the spans said to be found, all to one entity."""

    def link(document, *found, entity="http://kb.example/Ulm", confidence=0.75, **details):
        spans = found or [(mention.start, mention.end) for mention in document.mentions or ()]
        links = (Link(a, b, document.text[a:b], entity, confidence, **details) for a, b in spans)
        return LinkedDocument(document, tuple(links), "prior")

    return link


@pytest.fixture(scope="session")
def written():
    def write(results, output_format="nif"):
        out = io.BytesIO()
        write_documents(results, output_format, out)
        return out.getvalue()

    return write


@pytest.fixture(scope="session")
def nif_samples():
    folder = Path(__file__).parents[3] / "shared/data/samples/general/nif"
    if not folder.is_dir():
        pytest.skip("the third-party NIF samples are not beside this checkout, in ../shared")
    return folder
