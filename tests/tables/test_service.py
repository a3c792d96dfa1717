import io
import runpy
import shutil
from pathlib import Path

import openpyxl
import pytest
import requests

serving = runpy.run_path(str(Path(__file__).parents[1] / "web/conftest.py"))["serving"]
KB = "http://example.org/kb/"
TOWNS = "City;State\nDallas;Texas\nWaco;Texas\n"
CSV = {"Content-Type": "text/csv"}


@pytest.fixture(scope="module")
def server(sample_dir, tmp_path_factory):
    directory = shutil.copytree(sample_dir, tmp_path_factory.mktemp("served") / "linker")
    with serving(directory, "--workers", "1") as served:
        yield served


@pytest.fixture
def post(server):
    with requests.Session() as session:
        session.trust_env = False
        yield lambda query="", **options: session.post(f"{server.url}/table?{query}", timeout=60, **options)


def test_a_table_is_answered_in_kind_and_stored_only_on_request(server, post):
    reply = post("columns=City", data=TOWNS, headers=CSV)

    assert reply.headers["Content-Type"].startswith("text/csv")
    assert f"Waco;Texas;{KB}Waco;Waco;" in reply.text
    assert not server.ask("?cell doser:row 2")
    assert post("store=true&name=towns", data=TOWNS, headers=CSV).headers["Doser-Storage"] == "stored=1"
    assert server.ask(f"[] doser:row 2 ; itsrdf:taIdentRef <{KB}Waco> ; doser:table/doser:tableName 'towns'")


def test_json_has_cells_columns_and_relations(post):
    answer = post("columns=0,1&explain=true", data=TOWNS, headers=CSV | {"Accept": "application/json"}).json()

    assert len(answer["cells"]) == 4
    assert answer["cells"][0]["ranking"]
    assert answer["columns"][0]["type"].endswith("City")
    assert answer["relations"][0]["predicate"].endswith("locatedIn")


@pytest.mark.parametrize(
    ("form", "sign"), [("jsonl", '"row": 2'), ("turtle", "doser:row 2"), ("html", "<th>City IRI</th>")]
)
def test_a_parameter_names_the_answer(post, form, sign):
    assert sign in post(f"outformat={form}", data=TOWNS, headers=CSV).text


def test_an_uploaded_workbook_comes_back(post):
    workbook, content = openpyxl.Workbook(), io.BytesIO()
    workbook.active.append(["Ulm"])
    workbook.save(content)

    reply = post(
        files={"file": ("towns.xlsx", content.getvalue())}, data={"header": "none", "method": "prior"}
    )

    assert openpyxl.load_workbook(io.BytesIO(reply.content)).active["B1"].value == KB + "Ulm"


@pytest.mark.parametrize(
    ("query", "headers", "status", "message"),
    [
        ("colums=0", CSV, 400, "'colums' is unknown"),
        ("columns=Town", CSV, 400, "no column 'Town'"),
        ("min-confidence=2", CSV, 400, "from 0 to 1"),
        ("informat=xlsx", CSV, 400, "cannot be read"),
        ("", {"Content-Type": "text/plain"}, 415, "text/csv"),
        ("", {"Content-Type": "application/x-www-form-urlencoded"}, 415, "curl"),
        ("", CSV | {"Accept": "image/png"}, 406, "application/json"),
    ],
)
def test_a_fault_is_named(post, query, headers, status, message):
    reply = post(query, data=TOWNS, headers=headers)

    assert (reply.status_code, message in reply.text) == (status, True)
