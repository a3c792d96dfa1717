import gzip
import io
import zipfile

import py7zr
import pytest

from kb_store.loading import repeats
from kb_store.progress import silent
from kb_store.sources import passed_over, source_files
from linker import InputError

ROW = "C1|ENG|P|L1|PF|S1|Y|A1||||DEMO|PT|D1|Quill fever|0|N||\n"


def line(name):
    return f'<urn:{name}> <urn:name> "{name}" .\n'


def packed(ending, members):
    out = io.BytesIO()
    with py7zr.SevenZipFile(out, "w") if ending == "7z" else zipfile.ZipFile(out, "w") as archive:
        for name, content in members.items():
            archive.writestr(*((content, name) if ending == "7z" else (name, content)))
    return out.getvalue()


@pytest.fixture(params=["zip", "7z"])
def archive(request, write):
    return lambda members: write(f"kb.{request.param}", packed(request.param, members))


def test_an_archive_is_one_graph_of_its_readable_members(archive, load):
    path = archive(
        {
            "README.txt": "Name\nOur KB",
            "names.csv": "name,entity\nx,urn:a",
            "empty.nt": "",
            "kb/a.ttl": line("a") + "broken\n" + line("b"),
            "META/MRCONSO.RRF.ab": ROW[20:],
            "kb/c.nt.gz": gzip.compress(line("c").encode()),
            "META/MRCONSO.RRF.aa": ROW[:20],
            "__MACOSX/._a.ttl": "junk",
            "facts.tsv": "\t<d>\t<p>\t<e>\n",
        }
    )

    loaded = load(path)

    assert {triple[0] for triple in loaded.triples} == {"a", "b", "c", "d", "C1"}
    assert len(list(loaded.store.named_graphs())) == 1
    assert loaded.bad_places == [f"{path.name}, kb/a.ttl, line 2"]
    with pytest.raises(InputError, match=rf"{path.name}, kb/a\.ttl, line 2"):
        load(path, strict=True)


def test_an_archive_of_tables_gives_them(archive, load):
    assert len(load(archive({"a.csv": "name\nPen", "b.tsv": "name\nInk"})).subjects) == 2


def test_repeats_add_up_over_members(archive, scratch):
    path = archive({"a.nt": line("a") * 2, "b.ttl": line("a")})

    assert list(repeats(path, "urn:name", scratch=scratch, progress=silent)) == [("urn:a", "a", 3)]


def test_only_one_member_is_unpacked_at_a_time(archive, load, scratch):
    counts = []

    load(
        archive({f"{name}.nt": line(name) for name in "abc"}),
        progress=lambda *_: counts.append(sum(file.is_file() for file in scratch.rglob("*"))),
    )

    assert max(counts) <= 1


@pytest.mark.parametrize("kept", [0, 10, 40, -30, -1])
def test_a_truncated_archive_is_an_error(archive, load, kept):
    path = archive({"a.nt": line("a") * 20})
    path.write_bytes(path.read_bytes()[:kept])

    with pytest.raises(InputError, match="cut short or damaged"):
        load(path)


def test_a_damaged_member_is_an_error(archive, load):
    path = archive({"a.nt": "".join(map(line, range(200)))})
    content = path.read_bytes()
    path.write_bytes(content[:100] + b"#" * 8 + content[108:])

    with pytest.raises(InputError, match="cut short or damaged"):
        load(path)


def test_an_empty_archive_is_valid_but_one_of_other_things_is_not(archive, load):
    assert load(archive({})).triples == load(archive({"a.nt": ""})).triples == set()
    with pytest.raises(InputError, match="archive holds no RDF file"):
        load(archive({"a.pdf": "%PDF"}))


def test_a_members_name_is_no_path(write, load, tmp_path):
    path = write("kb.zip", packed("zip", {"../../a.nt": line("a"), f"{tmp_path}/b.nt": line("b")}))

    assert load(path).subjects == {"urn:a", "urn:b"}
    assert [file for file in tmp_path.rglob("*") if file.is_file()] == [path]


@pytest.mark.parametrize("name", ["a.ttl", "a.obo", "a.csv", "a.tsv", "MRCONSO.RRF"])
def test_an_empty_file_is_valid(write, load, name):
    assert load(write(name, ""), strict=True).triples == set()


def test_tables_and_archives_beside_rdf_stay_out_of_the_kb_and_are_listed(write):
    kb = write("kb.nt", line("a"))
    write("abstracts.csv", "id,title,abstract\n1,Pens,We studied pens.")
    write("backup.zip", packed("zip", {"kb-2019.nt": line("b")}))
    write("old.xls", "x")

    assert source_files(kb.parent) == [kb]
    assert passed_over(kb.parent, [kb]) == ["abstracts.csv", "backup.zip", "old.xls"]


def test_rdf_xml_may_declare_its_namespace_after_many_others(write):
    others = "".join(f'xmlns:e{n}="http://example.org/vocabulary/{n}#" ' for n in range(500))
    kb = write("kb.xml", f'<rdf:RDF {others} xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#"/>')

    assert source_files(kb.parent) == [kb]


def test_what_programs_leave_in_a_folder_is_passed_over(write):
    for name in (".DS_Store", "Thumbs.db", "desktop.ini", "~$a.xlsx", ".~lock.a.csv#", "._kb.ttl", "kb.ttl~"):
        write(name, b"\0\1")
    write("package.json", '{"name": "kb"}')
    write("catalog-v001.xml", '<?xml version="1.0"?>\n<catalog xmlns="urn:catalog"><uri name="a"/></catalog>')
    wanted = [write("KB.TTL", line("a")), write("notepad.ttl.txt", line("b"))]

    assert source_files(wanted[0].parent) == wanted


def test_a_folder_gives_tables_and_archives_only_if_it_has_no_other_source(write):
    others = [write(name, "name\nPen") for name in ("a.csv", "b.tsv", "c.xlsx", "d.zip", "e.7z")]
    for name in ("notes.txt", "~$c.xlsx", "facts.ntx.gz", "train.jsonl"):
        write(name, "name\nPen")
    sources = [write("kb.nt", line("a")), write("yago.tsv", "\t<a>\t<p>\t<b>")]
    folder = sources[0].parent

    assert source_files(folder) == sources
    for source in sources:
        source.unlink()
    assert source_files(folder) == others


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("wiki.xml", '<mediawiki xmlns="http://www.mediawiki.org/xml/export-0.10/">'),
        ("bioc.xml", '<?xml version="1.0"?>\n<!DOCTYPE collection SYSTEM "BioC.dtd">\n<collection>'),
        ("bioc.json", '{"documents": [{"passages": [{"offset": 0, "infons": {}}]}]}'),
        ("pubtator.txt", "1|t|A title\n1|a|An abstract\n"),
    ],
)
def test_a_corpus_given_as_a_source_is_sent_to_its_option(write, name, content):
    path = write(name, content)

    for source in (path, path.parent):
        with pytest.raises(InputError, match="--corpus"):
            source_files(source)


@pytest.mark.parametrize(
    "folder",
    [
        *(f"bio/{name}" for name in ("mesh-rdf", "obo", "umls-rrf-icd10cm", "umls-rrf-scispacy", "uniprot")),
        *(f"general/{name}" for name in ("dbpedia-2015-10", "dbpedia-lookup", "yago")),
    ],
)
def test_published_samples_load_without_a_bad_line(shared_data, load, folder):
    assert len(load(shared_data / "samples" / folder, strict=True).store) > 0
