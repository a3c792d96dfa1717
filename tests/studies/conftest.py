import json

import pytest

from linker import Document, Linker, Mention

ID = "http://shop.example/id/"
TOWNS = [
    f"{start}{end}"
    for start in ("Ash", "Birch", "Elm", "Oak")
    for end in ("ford", "ton", "wick", "by", "ham")
]
SENSES = {"north": "snow and reindeer", "south": "palms and beaches"}


def sentence(town, region, opening):
    text = f"{opening} {town}, with its {SENSES[region]}."
    start = text.index(town)
    return Document(text, (Mention(start, start + len(town), entities=(f"{ID}{town}-{region}",)),))


@pytest.fixture(scope="session")
def towns(tmp_path_factory, prefixes):
    """Each name has two senses. The corpus teaches which is meant, and so do the descriptions."""
    folder = tmp_path_factory.mktemp("towns")
    (folder / "kb.ttl").write_text(
        prefixes
        + "".join(
            f':{town}-{region} rdfs:label "{town}" ; rdfs:comment "Known for {words}." ; ex:in :{region} . '
            for town in TOWNS
            for region, words in SENSES.items()
        )
    )
    write(
        folder / "corpus.jsonl",
        [document for day in ("Monday", "Friday") for document in visits(f"On {day},")],
    )
    write(folder / "gold.jsonl", visits("We saw"))
    Linker.build(folder / "linker", folder / "kb.ttl", corpus=folder / "corpus.jsonl")
    return folder


def visits(opening):
    return [sentence(town, list(SENSES)[number % 2], opening) for number, town in enumerate(TOWNS)]


def write(path, documents):
    rows = (
        {
            "text": d.text,
            "mentions": [{"start": m.start, "end": m.end, "entities": m.entities} for m in d.mentions],
        }
        for d in documents
    )
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
