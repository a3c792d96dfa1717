"""The files that the manual's examples name, as a user of the sample KB would have them."""

import io

import openpyxl

from linker import read_documents, to_graph
from tests.docs import published
from tests.docs.pages import ROOT, examples

_TOWNS = [["City", "State"], ["Paris", "Texas"], ["Waco", "Texas"], ["Dallas", "Texas"]]
_NOTE = "We drove from Dallas to Paris, Texas, and caught quill fever."


def write_files(folder, sample):
    articles = ROOT / "ontologies/sample/documents.jsonl"
    nif = to_graph(list(sample.link_all(read_documents(articles)))).serialize(format="turtle")
    lines = articles.read_text().splitlines(keepends=True)
    cells = "".join(f"<tr><td>{city}<td>{state}" for city, state in _TOWNS[1:])
    contents = {
        "kb.ttl": (ROOT / "ontologies/sample/kb.ttl").read_bytes(),
        "more/products.ttl products.ttl": published.rdf(':quill rdfs:label "Brindle Quill" .'),
        "aliases.tsv": "name\tentity\nBig D\thttp://example.org/kb/Dallas\n",
        "terms.xlsx": _workbook([["id", "name"], ["1", "Writing tool"]]),
        "train.jsonl": "".join(lines[::2]),
        "gold.jsonl": "".join(lines[1::2]),
        "abstracts.csv": f'id,title,abstract\n1,A road trip,"{_NOTE}"\n',
        "texas.rq": next(text for language, text in examples("docs/sparql.md") if language == "sparql"),
        "news.jsonl articles.jsonl articles.jsonl.gz": articles.read_bytes(),
        "gold.ttl corpus.ttl document.ttl": nif,
        "notes.txt texts/note.txt": _NOTE,
        "towns.csv": "".join(",".join(row) + "\n" for row in _TOWNS),
        "towns.tsv.gz": "".join("\t".join(row) + "\n" for row in _TOWNS),
        "towns.xlsx report.xlsx": _workbook(_TOWNS),
        "page.html": f"<table><tr><th>City<th>State{cells}</table>",
    } | published.downloaded()
    for names, content in contents.items():
        for name in names.split():
            (folder / name).parent.mkdir(exist_ok=True)
            (folder / name).write_bytes(published.packed(name, content))


def _workbook(rows):
    book, file = openpyxl.Workbook(), io.BytesIO()
    for row in rows:
        book.active.append(row)
    book.save(file)
    return file.getvalue()
