import csv
from io import BytesIO, StringIO

from click.testing import CliRunner
from hypothesis import example, given
from hypothesis import strategies as st
from pyoxigraph import Literal, QueryResultsFormat, Store, parse_query_results
from rdflib.query import Result

from linker import Linker
from linker.cli.main import main
from linker.web.app import create_app
from sparql.limits import DEFAULT_LIMITS
from sparql.query import Query
from sparql.serialising import serialised
from sparql.spreadsheets import FORMULA, inert_csv

TEXTS = st.lists(st.text("=+-@ 1a,'\"\\\t\né", min_size=1, max_size=6), min_size=1, max_size=4)


def answer(texts, format):
    row = " ".join(f"({Literal(text)} AS ?v{number})" for number, text in enumerate(texts))
    query = Query(f"SELECT {row} {{}}", format)
    return serialised(Store().query(query.text), query, DEFAULT_LIMITS).body


@given(TEXTS)
@example(['=HYPERLINK("x")', "-'\\\"", " @a"])
def test_tsv_is_exact_to_both_parsers(texts):
    body = answer(texts, "tsv")

    assert [str(term) for term in next(iter(Result.parse(BytesIO(body), format="tsv")))] == texts
    assert [term.value for term in next(parse_query_results(body, QueryResultsFormat.TSV))] == texts


@given(TEXTS)
def test_csv_is_exact_until_it_is_made_inert(texts):
    def cells(body):
        return list(csv.reader(StringIO(body.decode(), newline="")))[1]

    body = answer(texts, "csv")

    assert cells(body) == texts
    assert cells(inert_csv(body)) == ["'" + text if FORMULA.match(text) else text for text in texts]


def test_the_command_writes_csv_for_a_spreadsheet_from_a_query_that_notepad_saved(build):
    linker = build(':ulm rdfs:label "=1+1" ; ex:height -5 .')
    query = (
        "\ufeffSELECT ?a ?b {\r\n ?s rdfs:label ?a ; ?p ?b FILTER isNumeric(?b) OPTIONAL { ?s obo:x ?c } }"
    )

    done = CliRunner().invoke(main, ["query", str(linker.directory), "-", "--format", "csv"], input=query)

    assert done.stdout == "a,b\n'=1+1,-5\n"
    assert Linker.open(linker.directory).results.query(query, format="csv").body == b"a,b\r\n=1+1,-5\r\n"


def test_the_outputs_ending_names_the_format(build, tmp_path):
    linker, file = build(':ulm rdfs:label "Ulm" .'), tmp_path / "names.CSV"

    CliRunner().invoke(
        main, ["query", str(linker.directory), "SELECT ?a { ?s rdfs:label ?a }", "-o", str(file)]
    )

    assert file.read_bytes() == b"a\r\nUlm\r\n"


def test_the_endpoint_makes_csv_inert_on_request(build):
    linker = build(':ulm rdfs:label "Ulm" .')

    def csv_for(**more):
        asked = {"query": 'SELECT ("=1+1" AS ?a) {}'} | more
        return (
            create_app(linker)
            .test_client()
            .get("/sparql", query_string=asked, headers={"Accept": "text/csv"})
        )

    assert [csv_for().text, csv_for(spreadsheet="true").text] == ["a\r\n=1+1\r\n", "a\r\n'=1+1\r\n"]
