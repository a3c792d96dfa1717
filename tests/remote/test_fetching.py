import gzip
import hashlib
import random
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

from kb_store.catalogue import catalogue
from kb_store.fetching import fetch
from kb_store.sources import source_files
from sparql.errors import BusyError, DoserError, InputError, StorageError
from sparql.locks import locked

CONTENT = gzip.compress(random.Random(1).randbytes(5000))
NEWER = gzip.compress(random.Random(2).randbytes(5000))


@pytest.fixture
def publisher(mock):
    """It serves `files`, with ranges. Its other attributes switch faults on."""

    def answer(call):
        if call.path not in server.files:
            return 404, {}, b""
        body = server.files[call.path]
        tag = f'"{hashlib.md5(body).hexdigest()}"'
        status, headers = 200, {"ETag": tag} | server.headers
        if "Range" in call.headers and server.ranges and (call.headers["If-Range"] == tag or server.careless):
            start = int(re.search(r"\d+", call.headers["Range"])[0])
            if start >= len(body):
                return 416, {}, b""
            headers["Content-Range"] = f"bytes {start}-{len(body) - 1}/{len(body)}"
            status, body = 206, body[start:]
        return status, {"Content-Length": len(body)} | headers, body[: server.most]

    server = mock(answer)
    server.files, server.headers = {"/mesh.nt.gz": CONTENT}, {}
    server.ranges, server.careless, server.most = True, False, None
    return server


@pytest.fixture
def get(publisher, tmp_path):
    return lambda name="mesh": [file.read_bytes() for file in fetch(name, tmp_path, mirror=publisher.url)]


@pytest.fixture
def broken_off(publisher, get):
    publisher.most = 300
    with pytest.raises(DoserError, match="Run the same command to resume"):
        get()
    publisher.most = None
    publisher.calls.clear()


def test_the_printed_command_builds_a_linker(doser, publisher, tmp_path):
    label = '<http://shop.example/id/flu> <http://www.w3.org/2000/01/rdf-schema#label> "Quill fever" .\n'
    publisher.files["/mesh.nt.gz"] = gzip.compress(label.encode())

    fetched = doser("fetch", "mesh", "my kbs", "--mirror", publisher.url, cwd=tmp_path)

    assert fetched.stdout == "doser build mesh-linker 'my kbs'\n"
    assert re.search(r"Downloading mesh.nt.gz \(\d+ bytes\)", fetched.stderr)
    assert doser(*shlex.split(fetched.stdout)[1:], cwd=tmp_path).returncode == 0


def test_the_printed_command_leaves_out_other_files_and_knows_a_corpus(doser, publisher, tmp_path):
    publisher.files["/enwiki-latest-pages-articles.xml.bz2"] = b"pages"

    corpus = doser("fetch", "wikipedia", "--mirror", publisher.url, cwd=tmp_path)
    beside = doser("fetch", "mesh", "wikipedia", "--mirror", publisher.url, cwd=tmp_path)

    assert corpus.stdout.endswith(" --corpus wikipedia/enwiki-latest-pages-articles.xml.bz2\n")
    assert beside.stdout == "doser build mesh-linker wikipedia/mesh.nt.gz\n"


def test_the_list_and_the_docs_name_every_entry(doser):
    listed = [line.split()[0] for line in doser("fetch").stdout.splitlines()]
    page = (Path(__file__).parents[2] / "docs/fetching.md").read_text()

    assert listed == list(catalogue())
    assert [name for name in listed if f"`{name}`" not in page] == []


def test_help_imports_nothing_heavy():
    script = "import sys, linker.cli.main as m; m.main(['-h'], standalone_mode=False); print(*sys.modules)"

    words = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout.split()

    assert "fetch" in words
    assert not {"requests", "numpy", "SPARQLWrapper"} & set(words)


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("umls", "(?s)licence.*MRCONSO.RRF"),
        ("dbpeda", "Choose one of dbpedia"),
        ("obo:../up", "Choose one of"),
        ("obo:", "Choose one of"),
        ("obo:nosuch", "nosuch.owl: there is no such file"),
    ],
)
def test_what_cannot_be_fetched_is_explained(get, name, message):
    with pytest.raises(InputError, match=message):
        get(name)


def test_an_obo_ontology_goes_by_its_id(publisher, get):
    publisher.files["/mondo.owl"] = b"terms"

    assert get("obo:MONDO") == [b"terms"]


def test_swiss_prot_is_found_on_the_index_page(publisher, get):
    names = [
        "uniprotkb_reviewed_a_0",
        "uniprotkb_reviewed_b_0",
        "taxonomy",
        "diseases",
        "uniprotkb_unreviewed_0",
    ]
    publisher.files = {f"/{name}.rdf.xz": name.encode() for name in names}
    links = [*names, "uniprotkb_reviewed_%2F..%2Fup"]
    publisher.files["/"] = "".join(f'<a href="{name}.rdf.xz">uniprot..&gt;</a>' for name in links).encode()

    assert get("swissprot") == [name.encode() for name in names[:4]]


def test_a_break_is_resumed_at_once(publisher, get):
    publisher.most = 2000

    assert get() == [CONTENT]


def test_a_part_is_hidden_from_builds_and_resumed(broken_off, publisher, get, tmp_path):
    with pytest.raises(InputError):
        source_files(tmp_path)
    assert [path.name for path in tmp_path.iterdir()] == [".fetching"]

    assert get() == [CONTENT]
    assert publisher.calls[-1].headers["Range"] == "bytes=1495-"


def test_a_server_that_ignores_ranges(broken_off, publisher, get):
    publisher.ranges = False

    assert get() == [CONTENT]


@pytest.mark.parametrize("careless", [False, True])
@pytest.mark.parametrize("newer", [NEWER, b"shorter"], ids=["same size", "shorter"])
def test_a_file_that_changed_meanwhile_starts_anew(broken_off, publisher, get, careless, newer):
    publisher.files["/mesh.nt.gz"], publisher.careless = newer, careless

    assert get() == [newer]


def test_without_a_validator_nothing_is_resumed(publisher, get):
    publisher.headers, publisher.most = {"ETag": 'W/"weak"'}, 300

    with pytest.raises(DoserError):
        get()

    assert not any("Range" in call.headers for call in publisher.calls)


@pytest.mark.parametrize(
    ("name", "sent", "kept"),
    [
        ("mesh", CONTENT, CONTENT),
        ("mesh", gzip.compress(CONTENT), CONTENT),
        ("obo:go", gzip.compress(b"go"), b"go"),
    ],
    ids=["a .gz called encoded", "a .gz encoded again", "a plain file encoded"],
)
def test_content_encoding_does_not_alter_the_file(publisher, get, name, sent, kept):
    publisher.files = {"/mesh.nt.gz": sent, "/go.owl": sent}
    publisher.headers = {"Content-Encoding": "gzip"}

    assert get(name) == [kept]


def test_a_server_that_tells_no_size(publisher, get):
    publisher.headers = {"Content-Length": None}

    assert get() == [CONTENT]


def test_a_login_page_is_not_taken_for_the_file(publisher, get):
    publisher.headers = {"Content-Type": "text/html"}

    with pytest.raises(InputError, match="HTML page"):
        get()


def test_what_is_there_is_not_downloaded_again(publisher, get, tmp_path):
    get()
    publisher.calls.clear()
    assert (get(), publisher.calls) == ([CONTENT], [])

    shutil.rmtree(tmp_path / ".fetching")
    assert (get(), [call.method for call in publisher.calls]) == ([CONTENT], ["HEAD"])


def test_another_file_of_that_name_is_left_alone(get, tmp_path):
    (tmp_path / "mesh.nt.gz").write_text("mine")

    with pytest.raises(InputError, match="is in the way"):
        get()

    assert (tmp_path / "mesh.nt.gz").read_text() == "mine"


def test_a_full_disk_is_found_before_the_download(publisher, get, monkeypatch):
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=1000))

    with pytest.raises(StorageError, match=r"needs 5\.0 kB, but only 1\.0 kB"):
        get()

    assert [call.method for call in publisher.calls] == ["HEAD"]


def test_one_fetch_writes_to_a_folder_at_a_time(get, tmp_path):
    (tmp_path / ".fetching").mkdir()

    with locked(tmp_path / ".fetching"), pytest.raises(BusyError):
        get()
