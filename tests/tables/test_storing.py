import io
import re
import shutil
from pathlib import Path

import pyshacl
import pytest
import rdflib
from pyoxigraph import parse

from linker import Linker, to_graph, write_documents
from linker.documents.formats import NIF_SYNTAXES

ROOT = Path(__file__).parents[2]
KB = "http://example.org/kb/"
TOWNS = [["City", "State"], ["Dallas", "Texas"], ["Waco", "Texas"], ["Qwxz", None]]


@pytest.fixture
def linker(sample_dir, tmp_path):
    return Linker.open(shutil.copytree(sample_dir, tmp_path / "linker"))


@pytest.mark.filterwarnings("ignore::DeprecationWarning:rdflib")
def test_the_rdf_of_a_table_has_the_shapes_and_only_defined_terms(sample):
    graph = to_graph(sample.link_table(TOWNS, [0, 1], explain=True))
    defined = set(rdflib.Graph().parse(ROOT / "ontologies/doser.ttl").subjects())
    ours = {term for triple in graph for term in triple if term.startswith("urn:doser:vocabulary#")}

    conforms, _, report = pyshacl.validate(graph, shacl_graph=str(ROOT / "ontologies/shapes.ttl"))

    assert conforms, report
    assert rdflib.URIRef("urn:doser:vocabulary#predicate") in ours <= defined
    assert all(subject.startswith("urn:doser:table:") for subject in graph.subjects())


@pytest.mark.parametrize("syntax", NIF_SYNTAXES)
def test_every_syntax_holds_tables_and_documents_together(sample, syntax):
    table, out = sample.link_table(TOWNS, 0), io.BytesIO()
    results = [table, sample.link("Einstein left Ulm."), table]

    write_documents(results, syntax, out)

    assert len(list(parse(out.getvalue(), NIF_SYNTAXES[syntax]))) == len(to_graph(results))


def test_stored_cells_are_queried_and_exported_like_mentions(linker):
    linker.results.add([linker.link_table(TOWNS, "City"), linker.link("Einstein left Ulm.")])
    out = io.BytesIO()
    linker.results.export(out)

    rows = linker.results.query(
        "SELECT ?text ?row { ?m nif:anchorOf ?text ; nif:referenceContext [] ; itsrdf:taIdentRef ?e . "
        "?e a <http://example.org/ontology/City> OPTIONAL { ?m doser:row ?row } }"
    ).rows()

    assert {row["text"]: row.get("row") for row in rows} == {"Dallas": 1, "Waco": 2, "Ulm": None}
    assert b"#cell=3,1&char=0,4" in out.getvalue()


def test_a_table_is_known_by_its_name_and_its_cells(linker, doser, tmp_path):
    def store(text):
        (tmp_path / "t.csv").write_text(text)
        return doser("link", linker.directory, tmp_path / "t.csv", "--store").stderr.splitlines()[-1]

    outcomes = [store("City\nUlm\n"), store("City\nUlm\n"), store("City\nWaco\n")]

    assert outcomes == ["Tables: 1 stored", "Tables: 1 unchanged", "Tables: 1 stored"]
    assert len(linker.results.query("SELECT ?t { ?t a csvw:Table ; doser:tableName 't' }").rows()) == 2


def test_new_links_replace_the_old_in_every_part_of_a_long_table(linker, monkeypatch):
    monkeypatch.setattr("linker.documents.storing._CELLS_PER_PART", 2)

    receipts = linker.results.add(linker.link_table(TOWNS, columns) for columns in ([0, 1], 1, 1))

    assert [receipt.outcome for receipt in receipts] == ["stored", "updated", "unchanged"]
    assert linker.results.query("SELECT ?text { [] nif:anchorOf ?text }").rows() == [{"text": "Texas"}] * 2


def test_the_examples_of_the_page_on_tables_run(linker):
    page = (ROOT / "docs/tables.md").read_text()
    exec(re.findall(r"```python\n(.*?)```", page, re.DOTALL)[0], {})
    linker.results.add(linker.link_table(TOWNS, "City"))

    assert linker.results.query(re.findall(r"```sparql\n(.*?)```", page, re.DOTALL)[0]).rows()
