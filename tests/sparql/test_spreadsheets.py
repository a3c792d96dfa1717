import csv
from io import BytesIO, StringIO

from click.testing import CliRunner
from hypothesis import example, given
from hypothesis import strategies as st
from pyoxigraph import Literal, Store
from rdflib.query import Result

from linker import Linker
from linker.cli.main import main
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
def test_tsv_has_the_same_terms_and_no_formula(texts):
    body = answer(texts, "tsv")

    assert [str(term) for term in next(iter(Result.parse(BytesIO(body), format="tsv")))] == texts
    cells = body.decode().splitlines()[1].split("\t")
    assert not any(FORMULA.match(cell[1:-1]) for cell in cells if cell.startswith('"'))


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
